package ar

import (
	"slices"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// decline returns a noun or an adjective in the number, gender and case of the word at
// a place, without clitics, or "" if one of them is in doubt.
func (t *thesaurus) decline(synonym lang.Synonym, pos string, p place) string {
	word, plural := synonym.Lemma, p.row.class == "broken" || p.row.class == "plural"
	feminine := strings.Contains(p.row.name, ".f") && !strings.HasSuffix(p.Lemma, "ة")
	switch {
	case p.row.fused != "", strings.HasSuffix(p.row.name, ".construct"), strings.HasSuffix(p.row.name, ".long"):
		return ""
	case feminine && pos == "ADJ":
		if word = feminineOf(word); plural && word != "" {
			return strings.TrimSuffix(word, "ة") + "ات"
		}
	case plural:
		word = synonym.Form
	case feminine, p.row.name == "singular" && key(p.Segments[p.base]) != key(p.Lemma):
		return "" // The table has no feminine of a noun, or of an irregular adjective.
	}
	switch {
	case word == "":
		return ""
	case p.row.class == "dual":
		return dualOf(word, p)
	case plural && word == synonym.Lemma+"ون":
		return soundPlural(synonym.Lemma, p)
	case p.enclitic != "":
		return beforePronoun(word)
	case strings.Contains(p.proclitics, "ال+"):
		return word
	}
	return t.indefinite(word, plural, p)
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
	if stem, ok := strings.CutSuffix(word, "يء"); ok {
		word = stem + "يئ"
	}
	return word + ending
}

func isElative(word string) bool {
	letters := []rune(word)
	return len(letters) == 4 && letters[0] == 'أ' && letters[2] != 'ي' && letters[2] != 'ا' && letters[3] != 'ة' || word == "أبيض"
}

func dualOf(word string, p place) string {
	if strings.HasSuffix(word, "ى") || strings.HasSuffix(word, "ا") || endsInHamza(word) {
		return ""
	}
	return beforePronoun(word) + p.Form[len(p.Form)-2*letterBytes:]
}

// soundPlural takes its case from a sound plural at the place, or from a preposition.
func soundPlural(stem string, p place) string {
	switch {
	case p.row.name == "plural.m":
		return stem + p.Form[len(p.Form)-2*letterBytes:]
	case p.enclitic == "" && strings.Contains(p.proclitics, "ال+") && p.followsPreposition():
		return stem + "ين"
	}
	return ""
}

// beforePronoun returns "" for a word whose spelling there depends on its case.
func beforePronoun(word string) string {
	if stem, ok := strings.CutSuffix(word, "ة"); ok {
		return stem + "ت"
	}
	if stem, ok := strings.CutSuffix(word, "ى"); ok {
		return stem + "ا"
	}
	if endsInHamza(word) || word == "أب" || word == "أخ" {
		return ""
	}
	return word
}

func endsInHamza(word string) bool {
	return strings.HasSuffix(word, "ء") || strings.HasSuffix(word, "أ")
}

// indefinite adds the alef of the accusative where the word at a place has one. If that
// word never shows its case and this one does, only a preposition or an idafa can tell.
func (t *thesaurus) indefinite(word string, plural bool, p place) string {
	accusative := strings.HasSuffix(p.row.name, ".accusative")
	construct := !accusative && p.POS == "NOUN" && p.next().POS == "NOUN" && p.next().Segments[0] == "ال+"
	showsCase := p.row.name == "plural.m" && strings.HasSuffix(p.Form, "ون") ||
		p.row.class != "plural" && takesAlef(p.Segments[p.base], plural)
	switch {
	case construct || !takesAlef(word, plural):
		return word
	case accusative && strings.ContainsRune(p.sentence.Written(p.index), 'ً'):
		return withEnding(word, "ًا")
	case accusative:
		return withEnding(word, "ا")
	case !showsCase && !p.followsPreposition():
		return ""
	case slices.ContainsFunc(t.stems[word], func(s *stem) bool { return t.spell(s, "singular.short", noEnclitic) != "" }):
		return strings.TrimSuffix(word, "ي") + "ٍ" // عالٍ
	}
	return word
}

// takesAlef reports whether a word's indefinite accusative is written with an alef.
func takesAlef(word string, plural bool) bool {
	letters := []rune(word)
	switch {
	case slices.ContainsFunc([]string{"ة", "ى", "ا", "اء", "أ"}, func(ending string) bool { return strings.HasSuffix(word, ending) }):
		return false
	case plural: // Neither a sound feminine nor one of the patterns مفاعل and مفاعيل does.
		return !strings.HasSuffix(word, "ات") && (len(letters) < 5 || letters[2] != 'ا')
	}
	return !isElative(word)
}

func (p place) followsPreposition() bool {
	if strings.ContainsAny(strings.TrimSuffix(p.proclitics, "ال+"), "بلك") {
		return true
	}
	return p.previous().POS == "ADP" && p.previous().Detail.(*detail).enclitic == ""
}
