package identify

import (
	"slices"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

const (
	// settledLead is the lead of a text's own language at which a sentence is read no further.
	settledLead = 4.0
	// foreignLead marks a sentence as foreign by itself. In a bilingual text, bilingualLead does.
	foreignLead   = 4.5
	bilingualLead = 0.5
	// A text is bilingual if bilingualShare of its sentences lean to one other language,
	// with leads that add up to bilingualTotal.
	bilingualShare = 0.2
	bilingualTotal = 4.0
)

// leaning sums up the sentences that are likelier to have a label than to be in the text's language.
type leaning struct {
	sentences, foreign int
	total              float32
}

// sentenceJudge compares sentences with their text's language.
type sentenceJudge struct {
	evidence
	language *lang.Language
	// usual is the label of the language as it is usually written.
	usual int
}

// Foreign returns the indexes of the sentences that are not in a text's language.
func (m *Model) Foreign(sentences []string, language *lang.Language) ([]int, error) {
	j := &sentenceJudge{evidence: evidence{Model: m}, language: language, usual: m.own(&scores{}, language)}
	if j.usual < 0 {
		return nil, nil
	}
	var foreign, doubtful []int
	var leanings [maxLabels]leaning
	for i, sentence := range sentences {
		if err := j.judge(sentence); err != nil {
			return nil, err
		}
		rival, lead := j.rival()
		switch {
		case lead >= foreignLead:
			foreign = append(foreign, i)
			leanings[rival].foreign++
		case lead >= bilingualLead:
			doubtful = append(doubtful, i)
		default:
			continue
		}
		j.lean(&leanings)
	}
	second := j.secondLanguage(&leanings, len(sentences))
	if second < 0 {
		return foreign, nil
	}
	for _, i := range doubtful {
		if err := j.judge(sentences[i]); err != nil {
			return nil, err
		}
		if j.leadInBilingual(second) >= bilingualLead {
			foreign = append(foreign, i)
		}
	}
	slices.Sort(foreign)
	return foreign, nil
}

func (j *sentenceJudge) judge(sentence string) error {
	j.seen = j.seen[:0]
	return j.read(sentence, func() bool {
		_, lead := j.rival()
		return lead < -settledLead
	})
}

// isRival is false for the labels of the text's language, unless they are garbled.
func (j *sentenceJudge) isRival(label int) bool {
	l := &j.labels[label]
	return l.fault != unmarked && (l.language != j.language || l.fault != "")
}

// rival returns the likeliest label of another language, and its lead.
func (j *sentenceJudge) rival() (rival int, lead float32) {
	own := j.usual
	for i := range j.labels {
		switch {
		case j.isRival(i):
			if j.lead(&j.scores, i, rival) > 0 {
				rival = i
			}
		case j.labels[i].language == j.language && j.lead(&j.scores, i, own) > 0:
			own = i
		}
	}
	return rival, j.lead(&j.scores, rival, own)
}

// leadInBilingual is a label's lead where it is as common as the text's language.
func (j *sentenceJudge) leadInBilingual(label int) float32 {
	return min(j.scores.of(label)-j.scores.of(j.own(&j.scores, j.language)), 4*foreignLead)
}

func (j *sentenceJudge) lean(leanings *[maxLabels]leaning) {
	for label := range j.labels {
		if lead := j.leadInBilingual(label); lead >= bilingualLead && j.isRival(label) {
			leanings[label].sentences++
			leanings[label].total += lead - j.labels[label].rarity
		}
	}
}

// secondLanguage returns the other label of a bilingual text, or -1. Names and sounds lean
// to some language by chance, so one that the scorer does not know needs whole sentences.
func (j *sentenceJudge) secondLanguage(leanings *[maxLabels]leaning, sentences int) int {
	second := 0
	for label, l := range leanings {
		if l.total > leanings[second].total {
			second = label
		}
	}
	l, known := leanings[second], j.labels[second].language != nil && j.labels[second].fault == ""
	if l.sentences < 2 || float64(l.sentences) < bilingualShare*float64(sentences) || l.total < bilingualTotal || !known && l.foreign < 2 {
		return -1
	}
	return second
}
