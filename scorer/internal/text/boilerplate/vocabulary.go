package boilerplate

import (
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/text"
)

// Vocabulary lists a language's phrases of each kind, with commas between. Case and
// Arabic diacritics do not count.
type Vocabulary struct {
	Phrases map[Kind]string
	// And is the conjunction, in a language that writes it as part of the next word.
	And string
}

// Kind is a set of the parts that a phrase can play. No phrase marks a line alone: the
// rest of the line, and often its place, must fit too.
type Kind uint32

// The kinds.
const (
	// Role labels a credit: "Illustrations".
	Role Kind = 1 << iota
	// Work labels a credit, but may also head prose: "Story".
	Work
	// Detail labels an entry of a catalogue: "Language".
	Detail
	// Joiner may stand in a label, or between names: "and", "original".
	Joiner
	// Byline stands before a name with no colon: "by".
	Byline
	// NameStart begins a person's name.
	NameStart
	// Source begins a line that says where a text comes from: "adapted from".
	Source
	// Citation stands anywhere in such a line: "folktale", "Press".
	Citation
	// Notice begins a legal formula: "all rights reserved".
	Notice
	// Imprint stands before a publisher's name, a place or a number: "printed in".
	Imprint
	// Restriction claims a right or forbids, as every rights notice does. Legal is another
	// term of one, and Self its name for the text: "this book".
	Restriction
	Legal
	Self
	// Contact labels an address or a telephone number, and Invitation stands around a
	// web address: "visit us at".
	Contact
	Invitation
	// Narrative is in no notice and no name: "she", "said". Grammar is in no name: "is".
	Narrative
	Grammar
	// Preposition and Time show that words are no name, where no colon says so: "على", "Monday".
	Preposition
	Time
	// Conjunction has no capital between names: "and".
	Conjunction
	// Person is a Role that can also speak in a play: "Author".
	Person
	// Everyday marks a Notice, a Byline or a NotesHeading that prose uses too, and that
	// therefore needs more evidence: "we use cookies".
	Everyday
	// Numbered stands before a number that is no note's mark: "step".
	Numbered
	// NotesHeading, SourcesHeading and IndexHeading head those sections.
	NotesHeading
	SourcesHeading
	IndexHeading
	// Page stands before a page's number.
	Page
	// Placeholder begins an editor's mark in square brackets: "Illustration".
	Placeholder

	// continued marks the first words of a longer phrase.
	continued
)

func (k Kind) is(kinds Kind) bool { return k&kinds != 0 }

// phrases has the kinds of each phrase, by its folded words with a space after each.
type phrases map[string]Kind

func (p phrases) add(v Vocabulary) {
	var key []byte
	for kind, list := range v.Phrases {
		for phrase := range strings.SplitSeq(list, ",") {
			key = fold(key[:0], v.And)
			conjunction := len(key)
			for word := range text.Words(phrase) {
				if len(key) > conjunction {
					p[string(key)] |= continued
					p[string(key[conjunction:])] |= continued
				}
				key = append(fold(key, word.Of(phrase)), ' ')
			}
			p[string(key)] |= kind
			p[string(key[conjunction:])] |= kind
		}
	}
}

// fold appends a word, with every alef as the bare one.
func fold(folded []byte, word string) []byte {
	start := len(folded)
	folded = text.Fold(folded, word)
	for rest := folded[start:]; len(rest) > 1 && rest[0] >= "ا"[0]; rest = rest[2:] {
		switch string(rest[:2]) {
		case "أ", "إ", "آ":
			copy(rest, "ا")
		}
	}
	return folded
}
