package ar

import (
	"fmt"
	"slices"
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
	proclitics *proclitics
	// key is that of the base.
	base, key, enclitic string
	// The base must take one of after.
	after cliticSet
}

func (c *cliticised) fits(row *inflection) bool {
	return row.takes&c.proclitics.kinds == c.proclitics.kinds && row.takes&c.after != 0
}

type clitic struct {
	spelling string
	kind     cliticSet
}

// proclitics is a run of them. Every possible run is built once, in a tree.
type proclitics struct {
	// segments are as in D3Tok, and joined has them end to end: و+ب+ال+.
	segments []string
	joined   string
	// hash is that of the segments with spaces between.
	hash uint32
	// kinds must all be taken by the base.
	kinds cliticSet
	last  clitic
	// longer lists the runs that add a clitic of each slot to this one.
	longer [procliticSlots][]*proclitics
	// withoutWaw is the run without its leading و, or nil if it has none.
	withoutWaw *proclitics
}

// A word has at most one proclitic of each slot, in their order.
const (
	procliticSlots = 4
	articleSlot    = procliticSlots - 1
)

// newProclitics returns the run of some clitics, which may go on from a slot.
func newProclitics(slot int, clitics ...clitic) *proclitics {
	slots := [procliticSlots][]clitic{
		{{"أ", particle}},
		{{"و", 0}, {"ف", 0}},
		{{"ب", preposition}, {"ك", preposition}, {"ل", preposition}, {"ل", particle}, {"س", future}},
		{{"ال", article}},
	}
	p := &proclitics{}
	for _, c := range clitics {
		p.segments, p.kinds, p.last = append(p.segments, c.spelling+"+"), p.kinds|c.kind, c
	}
	p.joined, p.hash = strings.Join(p.segments, ""), hashOf(strings.Join(p.segments, " "))
	if strings.HasPrefix(p.joined, "و+") {
		p.withoutWaw = newProclitics(procliticSlots, clitics[1:]...)
	}
	for ; slot < procliticSlots; slot++ {
		for _, c := range slots[slot] {
			p.longer[slot] = append(p.longer[slot], newProclitics(slot+1, append(slices.Clip(clitics), c)...))
		}
	}
	return p
}

// cliticSplits lists the ways to take clitics off a word, reusing the memory of splits.
func (l *lexicon) cliticSplits(splits []cliticised, word string) []cliticised {
	splits = append(splits[:0], cliticised{proclitics: l.noProclitics, base: word, key: key(word), after: noEnclitic})
	for slot := range articleSlot {
		splits = cutProclitic(splits, slot)
	}
	for _, split := range splits {
		// After ل the article loses its alef, and before a third ل its lam too.
		if p := split.proclitics; p.kinds == preposition && p.last.spelling == "ل" && strings.HasPrefix(split.base, "ل") {
			for _, lost := range [...]string{"ا", "ال"} {
				splits = append(splits, cliticised{proclitics: p, base: lost + split.base, key: lost + split.key, after: noEnclitic})
			}
		}
	}
	return cutEnclitic(cutProclitic(splits, articleSlot))
}

// cutProclitic adds to splits those that go on with a clitic of a slot.
func cutProclitic(splits []cliticised, slot int) []cliticised {
	for _, split := range splits {
		for _, longer := range split.proclitics.longer[slot] {
			if size := len(longer.last.spelling); len(split.base) > size && split.base[:size] == longer.last.spelling {
				splits = append(splits, cliticised{proclitics: longer, base: split.base[size:], key: split.key[size:], after: noEnclitic})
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
	word := splits[0].base
	endings := slices.DeleteFunc(pronouns[:], func(c clitic) bool { return !strings.HasSuffix(word, c.spelling) })
	for _, split := range splits {
		for _, c := range endings {
			if base, ok := strings.CutSuffix(split.base, c.spelling); ok && base != "" && split.proclitics.kinds&article == 0 {
				splits = append(splits, cliticised{split.proclitics, base, split.key[:len(base)], c.spelling, c.kind})
			}
		}
	}
	return splits
}
