package lang

import "strings"

// Sentence is an analysed sentence. It is not changed once it is returned.
type Sentence struct {
	// Text is the sentence as it was given to the analyzer.
	Text string
	// Offset is where Text begins in the sentence as it was written, which may have more around it.
	Offset int
	Tokens []Token
	// Heads gives each token's head in the dependency tree, counted from 1 with
	// 0 for the root. It is nil in a language that is not parsed.
	Heads []int32
}

// Token is a word, a number or a mark, at half-open byte offsets into its
// sentence's Text.
type Token struct {
	Start, End int
	*Analysis
}

// Analysis is what a token was found to be. Tokens may share one.
type Analysis struct {
	// Form is the normalised spelling.
	Form  string
	Lemma string
	// POS is a Universal Dependencies tag.
	POS string
	// Word is set for a token that holds a letter.
	Word bool
	// Guessed is set if the analyzer does not know the word, and has guessed its lemma and tag.
	Guessed bool
	// Known is set for a word that the document says its reader knows.
	Known bool
	// Segments lists clitics and base, in a language that joins them.
	Segments []string
	// Detail is for the language's own variants, features and counts.
	Detail any
	// IDs is set if many tokens share the analysis. A changed copy must not keep it.
	IDs *IDCache
}

// AsWritten returns a token's analysis in the light of the vowel marks that its writer
// typed. It is only for showing: levels come from the token's own, which ignores them.
func (s *Sentence) AsWritten(token Token) *Analysis {
	if detail, ok := token.Detail.(interface{ WithMarks(Token, string) *Analysis }); ok {
		return detail.WithMarks(token, s.Text)
	}
	return token.Analysis
}

// Base returns the form without its clitics.
func (a *Analysis) Base() string {
	for _, segment := range a.Segments {
		if !strings.Contains(segment, "+") {
			return segment
		}
	}
	return a.Form
}

// Words counts the tokens that are words.
func (s *Sentence) Words() int {
	words := 0
	for _, token := range s.Tokens {
		if token.Word {
			words++
		}
	}
	return words
}
