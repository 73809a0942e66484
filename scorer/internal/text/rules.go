package text

// Rules are the habits of a language that bear on where its sentences end. Their
// words are written as [Fold] gives them.
type Rules struct {
	// Titles are abbreviations that something always follows, so their full stop
	// never ends a sentence: "dr", "tp". They are written without the stop.
	Titles []string
	// Abbreviations are those that may also stand last, such as "etc". Their
	// stop ends a sentence only before a capital.
	Abbreviations []string
	// Numbered are abbreviations only before a number: "no", "tr".
	Numbered []string
	// BeforeLetter are words after which a capital is a letter of the alphabet, and no
	// initial: "an", "vitamin".
	BeforeLetter []string
	// Starters have a capital only at the start of a sentence: "she", "the". They
	// tell "in the U.S. She" from "the U.S. Army".
	Starters []string
	// Speech are the verbs, of one word or two, that name a quotation's speaker.
	Speech []string
	// SpeakerWords is the most words that stand between a quotation and such a verb.
	SpeakerWords int
	// CapitalAfterSpeech is set if the first of those has a capital even where it is no name.
	CapitalAfterSpeech bool
}
