package text

// Rules are the habits of a language that bear on where its sentences end.
type Rules struct {
	// Titles are abbreviations that something always follows, so their full stop
	// never ends a sentence: "dr", "tp". They are in lower case, without the stop.
	Titles []string
	// Abbreviations are those that may also stand last, such as "etc". Their
	// stop ends a sentence only before a capital.
	Abbreviations []string
	// Numbered are abbreviations only before a number: "no", "tr".
	Numbered []string
}
