package boilerplate

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/readlevel/readlevel/scorer/internal/text"
)

// token is a phrase of the vocabulary, another word, or a web address.
type token struct {
	text.Span
	kind Kind
	// first is its first letter.
	first   rune
	address bool
	// keyEnd is where its folded form ends in the line's keys.
	keyEnd int
}

// line is a line or a sentence, cut into tokens.
type line struct {
	text   string
	tokens []token
	// kinds has the kinds of all its tokens.
	kinds      Kind
	hasAddress bool
	keys       []byte
}

// read cuts a text into tokens. It keeps the line's buffers.
func (l *line) read(source string, known phrases) {
	l.text, l.tokens, l.keys, l.kinds, l.hasAddress = source, l.tokens[:0], l.keys[:0], 0, false
	for word := text.NextWord(source, 0); word.Start < word.End; word = text.NextWord(source, word.End) {
		t := token{Span: word}
		if t.first, _ = utf8.DecodeRuneInString(source[word.Start:]); t.first < utf8.RuneSelf {
			word.End += addressRest(source[word.Start:], word.End-word.Start)
			t.End, t.address = word.End, word.End > t.End
		}
		if !t.address {
			l.keys = fold(l.keys, word.Of(source))
		}
		l.keys, l.hasAddress = append(l.keys, ' '), l.hasAddress || t.address
		t.keyEnd = len(l.keys)
		l.tokens = append(l.tokens, t)
	}
	l.joinPhrases(known)
}

// addressRest returns how many more bytes belong to a web address that begins with a word.
func addressRest(source string, word int) int {
	if word+1 >= len(source) || source[word] == ' ' || source[word+1] == ' ' || source[word] == ':' && source[word+1] != '/' {
		return 0
	}
	end := strings.IndexFunc(source, unicode.IsSpace)
	if end < 0 {
		end = len(source)
	}
	if end < word || !text.IsAddress(source[:end]) {
		return 0
	}
	return end - word
}

// joinPhrases makes one token of each longest phrase.
func (l *line) joinPhrases(known phrases) {
	words, keyStart := l.tokens, 0
	l.tokens = l.tokens[:0]
	for i := 0; i < len(words); i++ {
		t := words[i]
		for j, kind := i, continued; j < len(words) && kind.is(continued); j++ {
			if kind = known[string(l.keys[keyStart:words[j].keyEnd])]; kind&^continued != 0 {
				t.End, t.keyEnd, t.kind, i = words[j].End, words[j].keyEnd, kind&^continued, j
			}
		}
		l.tokens, l.kinds, keyStart = append(l.tokens, t), l.kinds|t.kind, t.keyEnd
	}
}

// before returns what stands between a token, or the line's end, and the token before.
func (l *line) before(i int) string {
	start, end := 0, len(l.text)
	if i > 0 {
		start = l.tokens[i-1].End
	}
	if i < len(l.tokens) {
		end = l.tokens[i].Start
	}
	return l.text[start:end]
}

// after returns the line from the end of a token.
func (l *line) after(i int) string { return l.text[l.tokens[i].End:] }

// stopped reports whether the line ends as a sentence does.
func (l *line) stopped() bool {
	tail, _, _ := strings.Cut(l.before(len(l.tokens)), "[") // A note's mark may follow.
	return text.EndsSentence(tail)
}

// exclaims reports whether the line asks or cries, as no credit does.
func (l *line) exclaims() bool {
	for i := range l.tokens {
		if strings.ContainsAny(l.before(i+1), "?!؟") {
			return true
		}
	}
	return false
}

func (l *line) count(kind Kind) (n int) {
	for _, t := range l.tokens {
		if t.kind.is(kind) {
			n++
		}
	}
	return n
}

// wording counts the kinds of words in a part of a line, which tell names from clauses.
type wording struct {
	// capitals counts the words that have one, and those that cite or label. small counts
	// other words in lower case, and caseless those of a script without capitals.
	capitals, small, caseless int
	// longestRun is the most caseless words that no mark or known phrase parts.
	longestRun int
	// clause is set by a word that no name has.
	clause, digits bool
}

func (l *line) wording(from, to int) wording {
	var w wording
	run := 0
	for i := from; i < to; i++ {
		t, gap := l.tokens[i], l.before(i)
		w.digits = w.digits || i > 0 && hasDigit(gap)
		if t.kind != 0 || strings.TrimSpace(gap) != "" {
			run = 0
		}
		switch capital := unicode.IsUpper(t.first); {
		case t.kind.is(Narrative|Grammar) && !t.kind.is(Joiner) && (!capital || i == from && (i+1 == to || !unicode.IsUpper(l.tokens[i+1].first))):
			w.clause = true
		case t.kind.is(Joiner | Byline):
		case capital, t.address, t.kind.is(Citation | Imprint | Source), t.kind.is(Role|Work|Detail) && strings.HasPrefix(l.after(i), ":"):
			w.capitals++
		case unicode.IsLower(t.first):
			w.small++
		default:
			w.caseless, run = w.caseless+1, run+1
			w.longestRun = max(w.longestRun, run)
		}
	}
	w.digits = w.digits || hasDigit(l.before(to))
	return w
}

// isNames reports whether the words are mostly names, or where there are no capitals, could be.
func (w wording) isNames() bool {
	return !w.clause && w.words() > 0 && w.capitals >= 2*w.small && w.longestRun <= 6
}

func (w wording) words() int { return w.capitals + w.small + w.caseless }

func hasDigit(s string) bool { return strings.ContainsFunc(s, unicode.IsDigit) }

func digits(s string) (n int) {
	for _, r := range s {
		if unicode.IsDigit(r) {
			n++
		}
	}
	return n
}
