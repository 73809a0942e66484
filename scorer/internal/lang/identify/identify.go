// Package identify tells which of the scorer's languages a text is in, or that it
// is in none of them, and which of its sentences are in another.
//
// A linear model over character n-grams scores each word for each label: a language,
// or a way of garbling one. Scores are base-10 logarithms, so a lead of 1 is odds
// of ten to one.
//
// It may import schema, bundle, text and lang, and no language's own package.
package identify

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/text"
)

const (
	// otherRarity says how much rarer a text is in a language that has no level bundle.
	otherRarity = 1.5
	// enoughLead decides a text's language, and plainLead overrules its sender.
	enoughLead = 1.0
	plainLead  = 3.0
	// A sample's sentence is read no further once settledWords give a language settledPerWord each.
	settledWords, settledPerWord = 4, 1.5
	// A text in several languages is taken for the one that its sender names if sentences
	// in that hold statedShare of it, and else for the first that holds mainShare.
	statedShare = 0.2
	mainShare   = 0.35
	// A word that needs no mark leans a little to the unmarked label too. Words that have lost
	// their marks lean further, by lostMarksLead or more on average.
	lostMarksLead = 0.7
)

// tally is the evidence of a whole sample.
type tally struct {
	*Model
	scores       scores
	words, bytes int
	// owned counts the bytes of the sentences that evidently have each label. A sentence
	// that mixes languages counts in part.
	owned [maxLabels]float64
	// weight adds up the weights of the different words, and ownedWeight those in such sentences.
	weight      float32
	ownedWeight [maxLabels]float32
}

// Language returns the language of a [text.Sample]. Where stated, the sender's word for
// it, is not nil, that stands unless it is plainly wrong. An error that lies in the
// text is a [*schema.Error].
func (m *Model) Language(sample []string, stated *lang.Language) (*lang.Language, error) {
	t, err := m.tally(sample)
	if err != nil {
		return nil, err
	}
	if stated != nil {
		return stated, t.confirm(stated)
	}
	return t.choose()
}

func (m *Model) tally(sample []string) (*tally, error) {
	t, e := &tally{Model: m}, &evidence{Model: m}
	settled := func() bool {
		if e.words < settledWords {
			return false
		}
		best, lead := m.best(&e.scores)
		return lead >= settledPerWord*float32(e.words) && m.labels[best].language != nil && m.labels[best].fault == ""
	}
	for _, each := range sample {
		for sentence := range strings.FieldsFuncSeq(each, func(r rune) bool { return r == '\n' }) {
			for len(sentence) > 0 {
				end := roughEnd(sentence)
				if err := e.read(sentence[:end], settled); err != nil {
					return nil, err
				}
				t.add(e, len(strings.TrimFunc(sentence[:end], func(r rune) bool { return !unicode.IsLetter(r) })))
				sentence = sentence[end:]
			}
		}
	}
	t.allowPlainWords()
	return t, nil
}

// allowPlainWords gives the unmarked label's place to the language as it is usually written,
// if the words are ones that need no marks, as a primer's are.
func (t *tally) allowPlainWords() {
	best, _ := t.best(&t.scores)
	if t.labels[best].fault != unmarked {
		return
	}
	language, weight := t.labels[best].language, t.weight
	for i, l := range t.labels {
		if l.language != language {
			weight -= t.ownedWeight[i]
		}
	}
	if own := t.own(&t.scores, language); own >= 0 && t.scores.of(best)-t.scores.of(own) < lostMarksLead*weight {
		t.scores.values[own] += t.lead(&t.scores, best, own)
		t.scores.written[best] = false
	}
}

// roughEnd returns where a line's first sentence ends, as far as that can be told
// before its language is known.
func roughEnd(line string) int {
	previous := rune(0)
	for at, r := range line {
		if r == ' ' && strings.ContainsRune(".!?؟۔", previous) {
			return at
		}
		previous = r
	}
	return len(line)
}

func (t *tally) add(e *evidence, bytes int) {
	for i := range t.labels {
		t.scores.values[i] += e.scores.values[i] - e.repeated[i]
		t.scores.written[i] = t.scores.written[i] || e.scores.written[i]
	}
	t.words, t.bytes, t.weight = t.words+e.words, t.bytes+bytes, t.weight+e.fresh
	if best, lead := t.best(&e.scores); lead >= enoughLead {
		t.ownedWeight[best] += e.fresh
		t.owned[best] += float64(bytes) * min(1, float64(lead)/float64(max(1, e.words-e.lone)))
	}
}

// best returns the likeliest label, and its lead over those of other languages.
func (m *Model) best(s *scores) (best int, lead float32) {
	for i := range m.labels {
		if m.lead(s, i, best) > 0 {
			best = i
		}
	}
	lead = 1e9
	for i, l := range m.labels {
		if l.language != m.labels[best].language {
			lead = min(lead, m.lead(s, best, i))
		}
	}
	return best, lead
}

// lead returns how much likelier one label is than another.
func (m *Model) lead(s *scores, one, other int) float32 {
	return s.of(one) - s.of(other) - m.labels[one].rarity + m.labels[other].rarity
}

// own returns the likeliest label of a language that has no fault, or -1 if the model
// does not know the language.
func (m *Model) own(s *scores, language *lang.Language) int {
	own := -1
	for i, l := range m.labels {
		if l.language == language && l.fault == "" && (own < 0 || m.lead(s, i, own) > 0) {
			own = i
		}
	}
	return own
}

func (t *tally) holds(language *lang.Language, share float64) bool {
	owned := 0.0
	for i, l := range t.labels {
		if l.language == language && l.fault == "" {
			owned += t.owned[i]
		}
	}
	return owned > 0 && owned >= share*float64(t.bytes)
}

func (t *tally) confirm(stated *lang.Language) error {
	own := t.own(&t.scores, stated)
	best, _ := t.best(&t.scores)
	if own < 0 {
		return nil
	}
	needed, share := float32(plainLead), statedShare
	if t.labels[best].fault != "" && t.labels[best].language == stated {
		needed, share = enoughLead, 1-mainShare // Some of a garbled text's words are whole.
	}
	if t.lead(&t.scores, best, own) < needed || t.holds(stated, share) {
		return nil
	}
	return t.fault(t.labels[best], stated)
}

func (t *tally) choose() (*lang.Language, error) {
	best, lead := t.best(&t.scores)
	label := t.labels[best]
	mixed := slices.IndexFunc(t.languages, func(l *lang.Language) bool { return t.holds(l, mainShare) })
	switch {
	case mixed >= 0 && label.fault == "" && t.words > 1:
		return t.languages[mixed], nil
	case lead < enoughLead, label.language == nil && lead < plainLead, t.words == 1 && lead < plainLead*firstWordWeight-0.5:
		return nil, schema.Errorf(schema.UnknownLanguage, `the language of the text cannot be told; give it in "language" as one of %s`, t.codes())
	}
	return label.language, t.fault(label, nil)
}

// fault returns why a text with a label cannot be levelled, or nil if it can.
func (m *Model) fault(l label, stated *lang.Language) error {
	switch {
	case l.language == nil && stated != nil:
		return schema.Errorf(schema.UnsupportedLanguage,
			"the text is not %s, and there is no model for its language; the languages are %s", stated.Name, m.codes())
	case l.language == nil:
		return schema.Errorf(schema.UnsupportedLanguage,
			"the text is in a language that there is no model for; the languages are %s", m.codes())
	case l.fault == unmarked:
		return schema.Errorf(schema.MissingToneMarks,
			"the text is %s typed without tone marks, so its words cannot be told apart; send it with its marks", l.language.Name)
	case l.fault != "":
		return text.Garbled(fmt.Sprintf("it is %s in the encoding %s that was read as Western European text", l.language.Name, l.fault),
			fmt.Sprintf("convert its source from %s to UTF-8", l.fault))
	case stated != nil && l.language != stated:
		return schema.Errorf(schema.InvalidValue,
			`the text is %s, not %s; change "language" or "model", or leave them out`, l.language.Name, stated.Name)
	}
	return nil
}

func (m *Model) codes() string {
	var all []string
	for _, l := range m.languages {
		all = append(all, l.Code)
	}
	return strings.Join(all, ", ")
}
