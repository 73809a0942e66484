package en

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/tagger"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

const lemmasFile = "lemmas.tsv.gz"

// lemmas gives the lemma of each inflected form in the treebank, by form and
// universal tag.
type lemmas map[[2]string]string

// endings lists, for each inflected tag, what a lemma may have in place of an
// ending. The first that fits is the guess for a word that the lexicon lacks.
var endings = map[string][][2]string{
	"NNS": {{"ies", "y"}, {"sses", "ss"}, {"shes", "sh"}, {"xes", "x"}, {"s", ""}, {"ches", "ch"}, {"oes", "o"}, {"ves", "f"}, {"ves", "fe"}, {"men", "man"}},
	"VBZ": {{"ies", "y"}, {"sses", "ss"}, {"shes", "sh"}, {"xes", "x"}, {"s", ""}, {"ches", "ch"}, {"zzes", "zz"}},
	"VBD": {{"ied", "y"}, {"ed", ""}, {"ed", "e"}},
	"VBN": {{"ied", "y"}, {"ed", ""}, {"ed", "e"}},
	"VBG": {{"ing", ""}, {"ing", "e"}},
	"JJR": {{"ier", "y"}, {"iest", "y"}, {"er", ""}, {"er", "e"}, {"est", ""}, {"est", "e"}},
}

func readLemmas(b *bundle.Bundle) (lemmas, error) {
	lines, err := b.ReadLines(lemmasFile)
	if err != nil {
		return nil, err
	}
	table := make(lemmas, len(lines))
	for i, line := range lines {
		values := strings.Split(line, "\t")
		if len(values) != 3 {
			return nil, b.FileError(lemmasFile, fmt.Errorf("line %d needs a form, a tag and a lemma, with tabs between", i+1))
		}
		table[[2]string{values[0], values[1]}] = values[2]
	}
	return table, nil
}

// annotate gives a tagged word its lemma and its syllables. A word counts as
// being as common as its lemma, and a compound as its rarest part.
func (l lemmas) annotate(token lang.Token, words tagger.Lexicon) {
	detail := tagger.DetailOf(token)
	for part := range strings.FieldsFuncSeq(token.Form, tagger.SeparatesSyllables) {
		detail.Syllables += int32(countSyllables(part))
	}
	token.Lemma = l.lemma(token, words)
	if token.Lemma == token.Form && detail.Rank > 0 {
		return
	}
	var rarest tagger.Entry
	for part := range strings.SplitSeq(token.Lemma, "-") {
		entry := words.Of(part)
		if entry.Rank == 0 {
			return
		}
		if entry.Rank > rarest.Rank {
			rarest = entry
		}
	}
	if !detail.Among(rarest.Rank) {
		detail.Entry = rarest
	}
}

func (l lemmas) lemma(token lang.Token, words tagger.Lexicon) string {
	if lemma, ok := l[[2]string{token.Form, token.POS}]; ok {
		return lemma
	}
	last := strings.LastIndexByte(token.Form, '-') + 1
	return token.Form[:last] + uninflect(strings.TrimSuffix(token.Form[last:], "'s"), tagger.DetailOf(token).Tag, words)
}

// uninflect returns the commonest word that an ending of the tag leads back to.
func uninflect(form, tag string, words tagger.Lexicon) string {
	lemma, best := form, float32(-1)
	consider := func(candidate string) {
		if zipf := words.Of(candidate).Zipf; zipf > best {
			lemma, best = candidate, zipf
		}
	}
	for _, ending := range endings[tag] {
		stem, ok := strings.CutSuffix(form, ending[0])
		if !ok || len(stem) < 2 {
			continue
		}
		// A short stem that took no second consonant has lost an e: hoped, not hopped.
		if ending[1] == "" && ending[0] != "s" && isShortSyllable(stem) && words.Of(stem+"e").Rank > 0 {
			continue
		}
		consider(stem + ending[1])
		if last := len(stem) - 1; ending[1] == "" && ending[0] != "s" && best == 0 && stem[last] == stem[last-1] {
			consider(stem[:last])
		}
	}
	if best == 0 && strings.HasPrefix(tag, "VB") && tag != "VBZ" {
		return respell(lemma)
	}
	return lemma
}

var (
	// lostE matches the end of a stem that no verb has without an e: "wiggl", "sneez", "pounc".
	lostE = regexp.MustCompile(`([^aeioulrw]l|[cuv]|[^tz]z|[^s]s|[dr]g|[^aeo]at)$`)
	// doubledEnd matches a consonant that is only doubled before an ending.
	doubledEnd = regexp.MustCompile(`(bb|dd|gg|mm|nn|pp|rr|tt)$`)
)

// respell returns the likeliest spelling of a verb that the lexicon lacks, from what is left without its ending.
func respell(stem string) string {
	switch {
	case doubledEnd.MatchString(stem):
		return stem[:len(stem)-1]
	case lostE.MatchString(stem), isShortSyllable(stem):
		return stem + "e"
	}
	return stem
}

// isShortSyllable reports whether a stem has one vowel, just before its last letter.
func isShortSyllable(stem string) bool {
	return strings.IndexAny(stem, "aeiou") == len(stem)-2 && !strings.ContainsAny(stem[len(stem)-1:], "aeiouwxy")
}
