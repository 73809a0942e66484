package boilerplate

import (
	"slices"
	"strings"
	"unicode"

	"github.com/readlevel/readlevel/schema"
)

const (
	labelKinds = Role | Work | Detail | Contact | Imprint | Source
	// shortWord is the bytes below which a word alone on its line cites nothing.
	shortWord = 9
	quotes    = `"“”«»`
)

// label returns how many tokens the line's label has, and their kinds.
func (l *line) label() (size int, kinds Kind) {
	for i, t := range l.tokens {
		if !t.kind.is(labelKinds|Joiner|Byline) || i > 0 && (l.endsLabel(i-1) || hasDigit(l.before(i))) {
			break
		}
		size, kinds = i+1, kinds|t.kind
	}
	return size, kinds
}

// endsLabel reports whether a colon or a dash follows a token.
func (l *line) endsLabel(i int) bool {
	gap := l.before(i + 1)
	return strings.ContainsAny(gap, ":：|–—") || strings.Contains(gap, " -") || strings.Contains(gap, "/") && unicode.Is(unicode.Arabic, l.tokens[i].first)
}

// labelled judges a line such as "Illustrations: Ada Obi".
func (l *line) labelled() verdict {
	size, kinds := l.label()
	if size == 0 || !kinds.is(labelKinds|Byline) || !l.endsLabel(size-1) {
		return verdict{}
	}
	value, stopped := l.wording(size, len(l.tokens)), l.stopped()
	// A speaker's line has its stop, and only capitals can show that it is names after all.
	names := value.isNames() && (!stopped || value.caseless == 0 && value.capitals > value.small*4)
	short := !value.clause && value.words() <= 8
	switch {
	case kinds.is(Contact) && (value.digits || l.hasAddress) && !value.clause && (!stopped || value.small+value.caseless == 0 || strings.ContainsAny(l.text, ",،")):
		return verdict{schema.SkippedAddress, anywhere}
	case kinds.is(Imprint) && (names || short && value.digits):
		return verdict{schema.SkippedImprint, anywhere}
	case kinds.is(Role|Source) && (names || !value.clause && !stopped && value.words() > 0 && value.words() <= 30 && (value.digits || unicode.IsUpper(l.tokens[size].first))):
		return verdict{schema.SkippedCredits, anywhere}
	case kinds.is(Role|Source|Imprint) && short && (!stopped || value.small <= 1 && value.words() > 1 || value.digits), !kinds.is(labelKinds) && names:
		return verdict{schema.SkippedCredits, atEdge}
	case kinds.is(Work) && names && value.capitals > 1 && !l.tokens[size].kind.is(Joiner):
		return verdict{schema.SkippedCredits, atEdge | afterFirst}
	case kinds.is(Work) && (names || short && !stopped && value.capitals > 0):
		return verdict{schema.SkippedCredits, atEdge}
	case kinds.is(Detail) && (names || short && !stopped):
		return verdict{schema.SkippedImprint, atEdge}
	case kinds.is(Role|Work|Source|Imprint) && !value.clause && (!stopped && (value.small <= 1 || !kinds.is(Work)) || value.small == 0 && value.caseless <= 4):
		return verdict{schema.SkippedCredits, beside}
	}
	return verdict{}
}

// byline judges a line such as "Written by Ada Obi", which has no colon.
func (l *line) byline() verdict {
	size, kinds := l.label()
	for size > 0 && !l.tokens[size-1].kind.is(Byline) {
		size--
	}
	if size == 0 {
		return verdict{}
	}
	if size == len(l.tokens) {
		return verdict{schema.SkippedCredits, when(kinds.is(Role) && !l.stopped(), atEdge)} // The name is on the next line.
	}
	name, first, bare := l.wording(size, len(l.tokens)), l.tokens[size], !kinds.is(Role|Work)
	switch {
	case !name.isNames() || name.small > 0 && l.stopped(), bare && first.kind.is(Time):
		return verdict{}
	case name.caseless == 0 && l.stopped() && !name.digits && size+2 < len(l.tokens) && l.before(size+1) == ", " && !l.kinds.is(Conjunction|Citation):
		return verdict{schema.SkippedCredits, beside} // It may open a sentence: "Drawn by Hunger, Fox Came."
	case name.caseless == 0 && !bare:
		return verdict{schema.SkippedCredits, anywhere}
	case name.caseless == 0 && name.capitals > 1 && name.small == 0 && !first.kind.is(Joiner):
		return verdict{schema.SkippedCredits, atEdge | when(!l.stopped(), anywhere)}
	case name.caseless == 0:
		return verdict{schema.SkippedCredits, when(!l.stopped() && !first.kind.is(Joiner), atEdge)}
	case first.kind.is(NameStart):
		return verdict{schema.SkippedCredits, anywhere}
	case l.stopped() || name.caseless < 2 || strings.HasPrefix(first.Of(l.text), "ال") || l.hasPreposition(size):
		return verdict{}
	}
	return verdict{schema.SkippedCredits, atEdge | atStart}
}

// bracketed judges a line such as "(Adapted from Aesop)".
func (l *line) bracketed() verdict {
	if !strings.ContainsAny(l.before(0), "([") || !strings.ContainsAny(l.before(len(l.tokens)), ")]") || strings.ContainsAny(l.before(0), ")]") {
		return verdict{}
	}
	w, stopped := l.wording(0, len(l.tokens)), strings.Contains(l.before(len(l.tokens)), ".)")
	sourced := l.tokens[0].kind.is(Source|Byline) && len(l.tokens) > 1
	cites := sourced && (l.kinds.is(Citation) || w.capitals > 1 || w.digits) || l.tokens[0].kind.is(Citation) || l.tokens[len(l.tokens)-1].kind.is(Citation)
	switch {
	case cites && (!stopped && (w.digits || !w.clause || sourced && w.capitals > 2) || w.isNames() && w.caseless == 0),
		l.kinds.is(Citation|Imprint) && w.digits && !stopped:
		return verdict{schema.SkippedCredits, anywhere}
	case stopped || w.clause && (!sourced || l.tokens[0].kind.is(Joiner|Byline)):
		return verdict{}
	case l.isBareName(w):
		return verdict{schema.SkippedCredits, anywhere}
	case sourced, w.isNames() && (w.caseless == 0 && !l.tokens[0].kind.is(Joiner) || w.caseless > 1 && w.caseless <= 4 && !isVerb(l.tokens[0].first) && !strings.ContainsAny(l.text, "،,-–/")):
		return verdict{schema.SkippedCredits, closing}
	}
	return verdict{}
}

// isBareName reports whether the line, given its wording, is a name of several words and no
// more. A line in capitals throughout shows no name.
func (l *line) isBareName(w wording) bool {
	return w.capitals > 1 && w.small+w.caseless == 0 && !l.tokens[0].kind.is(Joiner) && strings.ContainsFunc(l.text, unicode.IsLower)
}

// isVerb reports whether an Arabic word begins as the verb of a stage direction does.
func isVerb(first rune) bool { return first == 'ي' || first == 'ت' }

// hasPreposition reports whether one stands between two words, from a token on.
func (l *line) hasPreposition(from int) bool {
	return from+2 < len(l.tokens) && slices.ContainsFunc(l.tokens[from+1:len(l.tokens)-1], func(t token) bool { return t.kind.is(Preposition) })
}

// signature judges a line after a text that names its author or its source: "— Aesop".
func (l *line) signature() verdict {
	first, last := l.tokens[0], l.tokens[len(l.tokens)-1]
	dashed := strings.ContainsAny(l.before(0), "—–―~")
	if strings.ContainsAny(l.before(len(l.tokens)), "-—–~") { // Between dashes stands a name, or "The End".
		dashed = strings.ContainsAny(l.before(0), "-—–~") && len(l.tokens) > 1 && !first.kind.is(Joiner)
	}
	if !dashed && !first.kind.is(Source|NameStart|Citation) && !last.kind.is(Citation) && !l.kinds.is(Imprint) || len(l.tokens) > 30 ||
		len(l.tokens) == 1 && !dashed && len(l.text) < shortWord && !strings.Contains(l.text, " ") {
		return verdict{}
	}
	w, stopped := l.wording(0, len(l.tokens)), l.stopped()
	cites := first.kind.is(Source) && len(l.tokens) > 1 && (l.tokens[1].kind.is(Citation|NameStart) || unicode.IsUpper(l.tokens[1].first)) ||
		first.kind.is(Citation) && w.capitals > 2 && w.small == 0 ||
		last.kind.is(Citation) && (w.isNames() && w.caseless == 0 || strings.ContainsAny(l.before(len(l.tokens)-1), "(،,-–")) ||
		l.kinds.is(Imprint) && w.digits && strings.ContainsAny(l.text, ",،")
	namesPublisher := slices.ContainsFunc(l.tokens[1:], func(t token) bool { return t.kind.is(Citation) && t.kind.is(Imprint) })
	switch {
	case w.clause || stopped && (!cites || w.small > 1 || w.caseless > 0 && !w.digits && !last.kind.is(Citation) || w.capitals < 3 && w.small > 0):
		return verdict{}
	case first.kind.is(Source) && w.capitals == 2 && w.small > 0 && !w.digits && l.kinds.is(Preposition) && !l.kinds.is(Citation) && !strings.ContainsAny(l.text, quotes):
		return verdict{} // "Theo" also means "follow", and then the line says where to.
	case w.caseless > 0 && w.isNames() && (first.kind.is(Source) || namesPublisher || dashed && w.caseless > 1 && w.caseless <= 3 && !l.hasPreposition(0)),
		cites && (w.capitals >= w.small || w.digits || strings.ContainsAny(l.before(1), quotes)),
		w.isNames() && w.small+w.caseless == 0 && (dashed || first.kind.is(NameStart) && w.capitals > 1):
		return verdict{schema.SkippedCredits, closing | when(cites && first.kind.is(Source), atEdge)}
	}
	return verdict{}
}

// filler judges a line that could be part of an imprint, such as a city or a firm's name.
func (l *line) filler() verdict {
	if len(l.tokens) > 12 {
		return verdict{}
	}
	w := l.wording(0, len(l.tokens))
	labelled := slices.ContainsFunc(l.tokens[:min(len(l.tokens)-1, 4)], func(t token) bool { return strings.HasPrefix(l.text[t.End:], ":") })
	switch {
	case w.clause || l.stopped() && w.small+w.caseless > 0:
		return verdict{}
	case w.digits && !l.isNumbered() && w.capitals >= w.small, labelled && !l.stopped() && w.capitals > w.small,
		l.isBareName(w) && !l.stopped():
		return verdict{schema.SkippedImprint, enclosed}
	}
	return verdict{}
}

// isNumbered reports whether a short number begins the line, as it does an item of a list.
func (l *line) isNumbered() bool {
	return strings.ContainsAny(l.before(0), ".)-") && hasDigit(l.before(0))
}
