package boilerplate

import (
	"slices"
	"strings"
	"unicode"

	"github.com/readlevel/readlevel/schema"
)

// notice judges a sentence about rights. A story that mentions them has a narrator, a
// speaker or quotation marks, or does not begin with the formula.
func (l *line) notice() verdict {
	legal, formula := l.count(Restriction|Legal|Notice), l.formula()
	if formula < 0 && legal == 0 || l.narrates() || strings.ContainsAny(l.before(0), quotes) {
		return verdict{}
	}
	prefix, dense := l.wording(0, max(formula, 0)), 5*legal >= len(l.tokens)
	switch {
	case l.isEveryday():
		return verdict{schema.SkippedImprint, when(formula >= 0, besideImprint)}
	case formula >= 0 && (prefix.words() == 0 && !prefix.clause || prefix.isNames()):
		return verdict{schema.SkippedImprint, atStart | atEnd | beside | when(legal > 1 || !l.explains(formula), anywhere)}
	case !l.kinds.is(Restriction | Notice), strings.ContainsAny(l.text, quotes) && !l.kinds.is(Self):
		return verdict{}
	case l.kinds.is(Self) && (legal >= 2 && 8*legal >= len(l.tokens) || l.kinds.is(Notice)), dense && legal >= 3 && l.kinds.is(Notice):
		return verdict{schema.SkippedImprint, anywhere}
	case dense && legal >= 3:
		return verdict{schema.SkippedImprint, atEnd | besideImprint}
	case dense && legal >= 2, l.kinds.is(Self | Notice):
		return verdict{schema.SkippedImprint, besideImprint}
	}
	return verdict{}
}

// isEveryday reports whether all that is legal in the line is one phrase, which goes on as
// prose does: "We use cookies to make the crust."
func (l *line) isEveryday() bool {
	at := slices.IndexFunc(l.tokens, func(t token) bool { return t.kind.is(Notice) && t.kind.is(Everyday) })
	if at < 0 || l.count(Notice|Restriction|Legal|Self|Imprint) > 1 || l.hasAddress || strings.ContainsAny(l.text, "©Ⓒⓒ") {
		return false
	}
	rest := l.wording(at+1, len(l.tokens))
	return rest.clause || rest.words() > 0 && !rest.digits && (rest.caseless > 0 || !rest.isNames())
}

// explains reports whether a sentence goes on from its formula at some length, and names no
// owner, year or work, as a lesson about rights does.
func (l *line) explains(formula int) bool {
	if formula >= len(l.tokens) || !l.tokens[formula].kind.is(Notice) || l.kinds.is(Self) {
		return false
	}
	rest := l.wording(formula+1, len(l.tokens))
	return l.stopped() && rest.small >= 5 && rest.capitals == 0 && !hasDigit(l.text)
}

// narrates reports whether the line has a word of a story, other than as part of a name.
func (l *line) narrates() bool {
	return l.kinds.is(Narrative) && slices.ContainsFunc(l.tokens, func(t token) bool {
		return t.kind.is(Narrative) && (!unicode.IsUpper(t.first) || t.Start == l.tokens[0].Start || t.End-t.Start == 1)
	})
}

// formula returns the token at which a copyright sign or a legal formula begins a clause, or -1.
func (l *line) formula() int {
	signed := strings.ContainsAny(l.text, "©Ⓒⓒ") || strings.Contains(l.text, "(c) 20") || strings.Contains(l.text, "(C) 20")
	if !signed && !l.kinds.is(Notice) {
		return -1
	}
	for i, t := range l.tokens {
		gap := l.before(i)
		if t.kind.is(Notice) && (i == 0 || strings.ContainsAny(gap, ",،.;؛|-–—·•(©") || hasDigit(gap)) && !strings.ContainsAny(gap, quotes) {
			return i
		}
		if i == 0 && signed && strings.ContainsAny(gap, "©Ⓒⓒ(") && (!unicode.IsLower(t.first) || hasDigit(l.text)) && !l.wording(0, min(3, len(l.tokens))).clause {
			return 0
		}
		if next := l.before(i + 1); strings.ContainsAny(next, "©Ⓒⓒ") && (hasDigit(next) || t.kind.is(Imprint|Legal|Role|Work) || i+1 < len(l.tokens) && unicode.IsUpper(l.tokens[i+1].first)) {
			if size, _ := l.label(); size > i || t.kind.is(Imprint|Legal) && i < 3 {
				return 0
			}
			return i + 1
		}
	}
	return -1
}

// imprint judges a line such as "Printed in Lagos" or "ISBN 978-0-00-000000-2".
func (l *line) imprint() verdict {
	size, kinds := l.label()
	if !kinds.is(Imprint) && (!l.tokens[0].kind.is(Self) || !l.kinds.is(Imprint)) {
		return verdict{}
	}
	w, stopped := l.wording(max(size, 1), len(l.tokens)), l.stopped()
	switch numbered := w.digits; {
	case w.clause || !l.tokens[0].kind.is(Imprint|Self|Role|Work|Detail) && !numbered:
		return verdict{}
	case w.caseless == 0 && w.small == 0 && (w.capitals > 0 || numbered), numbered && (!stopped && w.words() <= 24 || w.small <= 1 && w.caseless <= 2):
		return verdict{schema.SkippedImprint, anywhere}
	case !stopped && w.capitals >= w.small && w.longestRun <= 5:
		return verdict{schema.SkippedImprint, atEdge}
	case w.words() <= 24 && numbered && w.small <= w.capitals+1:
		return verdict{schema.SkippedImprint, besideImprint}
	}
	return verdict{}
}

// address judges a line that gives an address or a telephone number, and little else.
func (l *line) address() verdict {
	if !l.hasAddress && !l.kinds.is(Contact) {
		return verdict{}
	}
	var others, names int
	numbered := false
	for i, t := range l.tokens {
		switch {
		case t.kind.is(Contact) && (digits(l.before(i+1)) >= 6 || t.End-t.Start > 1 && strings.ContainsAny(t.Of(l.text), ".") && hasDigit(l.before(i+1))):
			numbered = true
		case t.address, t.kind.is(Contact | Invitation | Joiner | Source | Byline):
		case t.kind.is(Narrative | Grammar):
			return verdict{}
		case unicode.IsUpper(t.first) && (i > 0 || !l.stopped()):
			names++
		default:
			others++
		}
	}
	last := len(l.tokens) - 1
	labelled := l.tokens[last].address && last > 0 && l.endsLabel(last-1)
	stopped := l.stopped() || l.tokens[last].address && strings.HasSuffix(l.text, ".")
	switch {
	case !l.hasAddress && !numbered:
		return verdict{}
	case others == 0 && (names == 0 || !stopped), !stopped && (labelled && others <= 4 || numbered && others <= 12):
		return verdict{schema.SkippedAddress, anywhere}
	case others <= 3 && (!stopped || l.kinds.is(Invitation)):
		return verdict{schema.SkippedAddress, beside | when(!stopped, closing)}
	}
	return verdict{}
}

// pageNumber judges a line such as "Page 12 of 32".
func (l *line) pageNumber() verdict {
	numbered := l.tokens[0].kind.is(Page) && hasDigit(l.before(1)) && (len(l.tokens) == 1 || len(l.tokens) == 2 && hasDigit(l.before(2)))
	return verdict{schema.SkippedIndex, when(numbered, anywhere)}
}
