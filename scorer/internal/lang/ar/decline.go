package ar

import (
	"slices"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// nounCase is as much of a nominal's case as its spelling or its neighbours show.
type nounCase uint8

const (
	unknownCase nounCase = iota
	nominative
	accusative
	genitive
	notNominative // معلمين
	notAccusative // كتاب, which lacks the alef of كتابا
)

// state is what a nominal's ending depends on, beside its case.
type state uint8

const (
	indefinite state = iota
	definite
	construct
	withEnclitic
)

// nominalPhrase returns a noun or an adjective, or a phrase with one as its head, in the
// number, gender, case and state of the word at a place. It is "" if one is in doubt.
func (t *thesaurus) nominalPhrase(synonym lang.Synonym, pos string, p place) string {
	plural, changesGender := strings.CutPrefix(synonym.Form, otherGender)
	if p.row.fused != "" || strings.HasSuffix(p.row.name, ".long") || changesGender && !p.governsNoAgreement() {
		return ""
	}
	if pos == "ADJ" && p.standsAsNoun() {
		return ""
	}
	head, rest, _ := strings.Cut(synonym.Lemma, " ")
	pluralHead, pluralRest, _ := strings.Cut(plural, " ")
	c, s := p.likelyCase(), p.state()
	var first, second string
	switch {
	case rest == "":
		first = t.decline(head, plural, pos, p, c, s)
	case s == construct, s == withEnclitic && (strings.HasPrefix(rest, "ال") || t.isComplement(rest)):
		return ""
	case head == "غير":
		first, second = head, p.article()+t.decline(rest, pluralRest, pos, p, genitive, s)
	case t.isComplement(rest):
		first, second = t.decline(head, pluralHead, pos, p, c, s), rest
	case strings.HasPrefix(rest, "ال") && pos == "ADJ": // كثير الكلام
		first, second = t.decline(head, pluralHead, pos, p, c, construct), rest
	case strings.HasPrefix(rest, "ال"): // صانع الأحذية
		first, second = t.decline(head, pluralHead, pos, p, c, construct), p.article()+strings.TrimPrefix(rest, "ال")
	case p.row.class == "singular" && !p.isInflectedFeminine(): // بيت صغير
		first, second = t.decline(head, "", pos, p, c, s), t.attribute(rest, false, p, c)
	case p.isPlural():
		first, second = t.decline(head, pluralHead, pos, p, c, s), t.attribute(pluralRest, true, p, c)
	}
	if first == "" || rest != "" && strings.TrimPrefix(second, "ال") == "" {
		return ""
	}
	proclitics := p.proclitics
	if head == "غير" || pos == "NOUN" && strings.HasPrefix(rest, "ال") {
		proclitics = strings.TrimSuffix(proclitics, "ال+")
	}
	return strings.TrimSpace(withProclitics(proclitics, first) + p.enclitic + " " + second)
}

// isComplement reports whether the rest of a phrase is an adverb or begins with a preposition.
func (t *thesaurus) isComplement(rest string) bool {
	return strings.Contains(rest, " ") || rest == "جدا" || rest == "قليلا" || t.stems[strings.TrimSuffix(rest, "ة")] == nil && !strings.HasPrefix(rest, "ال")
}

// attribute returns an adjective as it follows the noun at a place.
func (t *thesaurus) attribute(adjective string, plural bool, p place, c nounCase) string {
	if p.isDefinite() || adjective == "" {
		return "ال" + adjective
	}
	return t.withCase(adjective, plural, p, c)
}

// decline returns one word without clitics, or "".
func (t *thesaurus) decline(word, pluralForm, pos string, p place, c nounCase, s state) string {
	sound := pluralForm == strings.TrimSuffix(word, "ي")+"ون" || pluralForm == word+"ون"
	switch {
	case p.isInflectedFeminine() && (pos == "ADJ" || sound):
		if word = feminineOf(word); p.isPlural() && word != "" {
			word = strings.TrimSuffix(word, "ة") + "ات"
		}
	case p.isPlural() && sound:
		return soundPlural(strings.TrimSuffix(pluralForm, "ون"), p, c, s)
	case p.isPlural():
		word = pluralForm
	case p.isInflectedFeminine(), p.row.name == "singular" && key(p.Base()) != key(p.Lemma):
		return "" // The table has no feminine of such a noun, or of an irregular adjective.
	}
	switch {
	case word == "", p.row.class == "dual" && pos == "NOUN" && pluralForm == "": // What is not counted has no dual.
		return ""
	case p.row.class == "dual":
		return dualOf(word, c, s)
	case s == withEnclitic:
		return beforePronoun(word, c, p.enclitic)
	case s == indefinite:
		return t.withCase(word, p.isPlural(), p, c)
	}
	return word
}

// feminineOf returns "" for an adjective such as أحمر or أكبر, which takes no ة.
func feminineOf(adjective string) string {
	switch {
	case adjective == "عجوز", strings.HasSuffix(adjective, "ة"):
		return adjective
	case isElative(adjective), strings.HasSuffix(adjective, "ى"):
		return ""
	}
	return withEnding(adjective, "ة")
}

// withEnding seats a hamza that follows ي: مضيء, مضيئة.
func withEnding(word, ending string) string {
	if stem, ok := strings.CutSuffix(word, "يء"); ok && ending != "" {
		word = stem + "يئ"
	}
	return word + ending
}

func isElative(word string) bool {
	letters := []rune(word)
	return len(letters) == 4 && letters[0] == 'أ' && letters[2] != 'ي' && letters[2] != 'ا' && letters[3] != 'ة' || word == "أبيض"
}

func dualOf(word string, c nounCase, s state) string {
	if strings.HasSuffix(word, "ى") || strings.HasSuffix(word, "ا") || endsInHamza(word) {
		return ""
	}
	word = beforePronoun(word, c, "")
	if c == nominative {
		return withNun(word+"ا", s)
	}
	return withNun(word+"ي", s)
}

func soundPlural(stem string, p place, c nounCase, s state) string {
	switch {
	case c == unknownCase, c == notAccusative, p.enclitic == "ي":
		return ""
	case c == nominative:
		return withNun(withEnding(stem, "و"), s)
	}
	return withNun(withEnding(stem, "ي"), s)
}

// withNun ends a dual or a sound plural, which loses its ن before a genitive.
func withNun(word string, s state) string {
	if s == construct || s == withEnclitic {
		return word
	}
	return word + "ن"
}

// beforePronoun returns "" for a word whose spelling there depends on a case that is in doubt.
func beforePronoun(word string, c nounCase, pronoun string) string {
	if stem, ok := strings.CutSuffix(word, "ة"); ok {
		return stem + "ت"
	}
	if stem, ok := strings.CutSuffix(word, "ى"); ok {
		return stem + "ا"
	}
	if stem, ok := strings.CutSuffix(word, "اء"); ok {
		if pronoun == "ي" {
			c = genitive
		}
		if seat, known := map[nounCase]string{nominative: "اؤ", accusative: "اء", genitive: "ائ"}[c]; known {
			return stem + seat
		}
	}
	if endsInHamza(word) || word == "أب" || word == "أخ" || pronoun == "ي" && strings.HasSuffix(word, "ي") {
		return ""
	}
	return word
}

func endsInHamza(word string) bool {
	return strings.HasSuffix(word, "ء") || strings.HasSuffix(word, "أ")
}

// withCase returns an indefinite word with the alef of the accusative if it needs one.
func (t *thesaurus) withCase(word string, plural bool, p place, c nounCase) string {
	switch {
	case !takesAlef(word, plural):
		if plural && c != accusative && strings.HasSuffix(word, "ي") {
			return strings.TrimSuffix(word, "ي") + "ٍ" // معانٍ
		}
		return word
	case c == accusative && p.hasMark('ً'):
		return withEnding(word, "ًا")
	case c == accusative:
		return withEnding(word, "ا")
	case c == unknownCase, c == notNominative:
		return ""
	case t.isDefective(word):
		return strings.TrimSuffix(word, "ي") + "ٍ" // عالٍ
	}
	return word
}

// isDefective tells عالي, which loses its ي, from بني and رأي.
func (t *thesaurus) isDefective(word string) bool {
	endsIn := func(ending string) bool {
		return slices.ContainsFunc(t.stems[word], func(s *stem) bool { return strings.HasSuffix(t.entries[s.entry].vocalised, ending) })
	}
	return endsIn("ِي") && !endsIn("يّ")
}

// takesAlef reports whether a word's indefinite accusative is written with an alef.
func takesAlef(word string, plural bool) bool {
	letters := []rune(word)
	switch {
	case slices.ContainsFunc([]string{"ة", "ى", "ا", "اء", "أ"}, func(ending string) bool { return strings.HasSuffix(word, ending) }):
		return false
	case plural: // Neither a sound feminine nor one of the patterns مفاعل and مفاعيل does.
		return !strings.HasSuffix(word, "ات") && (len(letters) < 5 || letters[2] != 'ا') && (len(letters) < 4 || letters[1] != 'آ')
	}
	return !isElative(word)
}

func (p place) isPlural() bool { return p.row.class == "broken" || p.row.class == "plural" }

// isInflectedFeminine is true of معلمة as a form of معلم, and false of a lemma such as مدرسة.
func (p place) isInflectedFeminine() bool {
	return strings.Contains(p.row.name, ".f") && !strings.HasSuffix(p.Lemma, "ة") &&
		(p.POS == "ADJ" || !p.isPlural() || strings.HasPrefix(p.Lemma, "م")) // اقتراحات is no feminine.
}

// standsAsNoun is true of what the analyzer takes for an adjective in بفطنة, or in كفيفه for كفيفة.
func (p place) standsAsNoun() bool {
	return !isElative(p.Lemma) && (p.enclitic != "" || p.followsPreposition() && !p.isPlural() && (!p.hasArticle() || p.isInflectedFeminine()))
}

func (p place) article() string {
	if p.hasArticle() {
		return "ال"
	}
	return ""
}

func (p place) state() state {
	switch {
	case p.enclitic != "":
		return withEnclitic
	case p.hasArticle():
		return definite
	case p.isConstruct():
		return construct
	}
	return indefinite
}

// isConstruct reports whether a word heads an idafa.
func (p place) isConstruct() bool {
	next := p.next()
	if p.isDefinite() || strings.HasSuffix(p.row.name, ".accusative") || p.hasMark('ً') || next.isJoined() {
		return false
	}
	return strings.HasSuffix(p.row.name, ".construct") || next.POS == "NOUN" && next.hasArticle() ||
		p.POS == "NOUN" && (next.POS == "NOUN" && next.shownCase() != accusative || next.POS == "PROPN" || next.POS == "DET" || next.isDemonstrative() || next.hasArticle() && next.isNominal())
}

// shownCase returns what a word's own spelling says of its case.
func (p place) shownCase() nounCase {
	switch {
	case !p.isNominal():
	case strings.HasSuffix(p.row.name, ".accusative"), p.hasMark('ً'):
		return accusative
	case p.row.class == "dual", strings.HasPrefix(p.row.name, "plural.m"):
		if strings.HasSuffix(strings.TrimSuffix(p.row.ending, "ن"), "ي") {
			return notNominative
		}
		return nominative
	case !p.isDefinite() && p.row.class != "plural" && takesAlef(p.Base(), p.isPlural()) && !p.headsDefinite():
		return notAccusative
	}
	return unknownCase
}

// headsDefinite reports whether a definite word follows with no conjunction or preposition.
func (p place) headsDefinite() bool {
	next := p.next()
	return !next.isJoined() && (next.isNominal() && next.isDefinite() || next.POS == "PROPN" || next.POS == "DET" || next.isDemonstrative())
}

// likelyCase adds what the words before show. An adjective has the case of its noun, and
// so has a noun that و joins to it.
func (p place) likelyCase() nounCase {
	const longestChain = 4
	shown := p.shownCase()
	if shown == nominative || shown == accusative {
		return shown
	}
	for range longestChain {
		before := p.previous()
		switch c := p.shownCase(); {
		case p.followsPreposition(), p.POS == "NOUN" && !p.isJoined() && before.POS == "NOUN" && before.isConstruct():
			return genitive
		case shown == notAccusative:
			return shown
		case c == accusative, c == nominative && shown == unknownCase:
			return c
		case before.POS == "VERB" && !p.isJoined() && (shown == notNominative || !before.mayPrecedeSubject() && !before.is("كان", "أصبح", "صار", "ليس")):
			return accusative
		case !before.isNominal() || p.conjunction() == "" && (p.POS != "ADJ" || p.isDefinite() != before.isDefinite()):
			return shown
		}
		p = before
	}
	return shown
}

func (p place) followsPreposition() bool {
	if strings.ContainsAny(strings.TrimSuffix(p.proclitics, "ال+"), "بلك") {
		return true
	}
	return p.previous().POS == "ADP" && p.previous().enclitic == ""
}

// governsNoAgreement reports whether a noun's gender shows in no other word. Things in the
// plural agree alike in both genders, except with a number.
func (p place) governsNoAgreement() bool {
	const longestIdafa, pronounReach = 3, 4
	if before := p.previous(); before.POS == "NUM" || before.is("أحد", "إحدى") || before.isDemonstrative() && !p.isPlural() {
		return false
	}
	if c := p.likelyCase(); p.isPlural() || c != genitive && c != accusative {
		return p.isPlural() // Otherwise it may be the subject of a verb.
	}
	last := p
	for last.index < p.index+longestIdafa && (last.isConstruct() || last != p && last.isDemonstrative()) {
		last = last.next()
	}
	after := last.next()
	describes := after.isNominal() && after.isDefinite() == (last.isDefinite() || last.POS == "PROPN") ||
		after.POS == "VERB" && !last.isDefinite() || after.isDemonstrative()
	return (!describes || after.isJoined()) && !last.within(1, pronounReach, func(near place) bool {
		return near.Form == "التي" || near.Form == "الذي" || near.is("هو", "هي") ||
			near.enclitic != p.enclitic && (near.enclitic == "ها" && p.isFeminine() || near.enclitic == "ه" && !p.isFeminine())
	})
}
