package ar

import (
	"fmt"
	"strings"
)

// cliticSet is a set of kinds of clitic: those that an inflection takes, or those
// that a word has.
type cliticSet uint8

const (
	preposition cliticSet = 1 << iota // ب, ل or ك before a nominal
	article
	future
	particle   // أ of a question; ل of purpose, command or emphasis
	noEnclitic // an inflection without it needs a pronoun
	possessive // ي and the pronouns that it shares with object
	object     // ني and the same
)

// hostingLetters spells the kinds, in order, in the table of paradigms.
const hostingLetters = "pafl-sv"

func parseHosting(letters string) (cliticSet, error) {
	var set cliticSet
	for _, r := range letters {
		i := strings.IndexRune(hostingLetters, r)
		if i < 0 {
			return 0, fmt.Errorf("%q is no kind of clitic", r)
		}
		set |= 1 << i
	}
	return set, nil
}

// cliticised is one way to cut a word into proclitics, a base and an enclitic.
type cliticised struct {
	// proclitics are as in D3Tok, with spaces: "و+ ب+ ال+".
	proclitics, base, enclitic string
	// before must all be taken by the base, and one of after.
	before, after cliticSet
}

func (c cliticised) fits(row *inflection) bool {
	return row.takes&c.before == c.before && row.takes&c.after != 0
}

type clitic struct {
	spelling string
	kind     cliticSet
}

// cliticSplits lists the ways to take clitics off a word.
func cliticSplits(word string) []cliticised {
	splits := append(make([]cliticised, 0, 8), cliticised{base: word, after: noEnclitic})
	splits = cutProclitic(splits, clitic{"أ", particle})
	splits = cutProclitic(splits, clitic{"و", 0}, clitic{"ف", 0})
	splits = cutProclitic(splits, clitic{"ب", preposition}, clitic{"ك", preposition}, clitic{"ل", preposition},
		clitic{"ل", particle}, clitic{"س", future})
	for _, split := range splits {
		// After ل the article loses its alef, and before a third ل its lam too.
		if split.before == preposition && strings.HasSuffix(split.proclitics, "ل+") && strings.HasPrefix(split.base, "ل") {
			for _, lost := range [...]string{"ا", "ال"} {
				restored := split
				restored.base = lost + split.base
				splits = append(splits, restored)
			}
		}
	}
	return cutEnclitic(cutProclitic(splits, clitic{"ال", article}))
}

// cutProclitic adds to splits those that go on with one of the clitics.
func cutProclitic(splits []cliticised, clitics ...clitic) []cliticised {
	for _, split := range splits {
		for _, c := range clitics {
			if base, ok := strings.CutPrefix(split.base, c.spelling); ok && base != "" {
				proclitics := strings.TrimPrefix(split.proclitics+" "+c.spelling+"+", " ")
				splits = append(splits, cliticised{proclitics: proclitics, base: base, before: split.before | c.kind, after: noEnclitic})
			}
		}
	}
	return splits
}

func cutEnclitic(splits []cliticised) []cliticised {
	const both = possessive | object
	pronouns := [...]clitic{
		{"ي", possessive}, {"ني", object}, {"نا", both},
		{"ك", both}, {"كما", both}, {"كم", both}, {"كن", both},
		{"ه", both}, {"ها", both}, {"هما", both}, {"هم", both}, {"هن", both},
	}
	for _, split := range splits {
		for _, c := range pronouns {
			if base, ok := strings.CutSuffix(split.base, c.spelling); ok && base != "" && split.before&article == 0 {
				splits = append(splits, cliticised{split.proclitics, base, c.spelling, split.before, c.kind})
			}
		}
	}
	return splits
}
