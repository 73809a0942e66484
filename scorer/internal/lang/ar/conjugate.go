package ar

import (
	"cmp"
	"slices"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// verbPhrase conjugates a synonym's first word. A last word that is a preposition takes the object.
func (t *thesaurus) verbPhrase(synonym lang.Synonym, p place) string {
	verb, rest, _ := strings.Cut(synonym.Lemma, " ")
	imperfect, _, _ := strings.Cut(synonym.Form, " ")
	last, next := rest[strings.LastIndexByte(rest, ' ')+1:], p.next()
	joins := last == "ب" || last == "ل"
	governs := joins || slices.Contains([]string{"في", "من", "عن", "على", "إلى", "مع"}, last)
	// Nothing may come between a verb and its subject.
	beforeSubject := p.mayPrecedeSubject() && !next.isJoined() && (next.isNominal() && next.shownCase() != accusative || next.POS == "PROPN" || next.POS == "DET" || next.isDemonstrative())
	after := noEnclitic
	switch {
	case rest == "" && p.enclitic != "":
		after = object
	case rest == "":
	case p.enclitic != "" && !governs, p.enclitic == "" && (joins || beforeSubject), p.enclitic == "" && governs && !next.opensObject():
		return ""
	}
	base := t.conjugate(verb, imperfect, after, p)
	switch {
	case base == "":
		return ""
	case rest == "":
		return withProclitics(p.proclitics, withEnding(base, p.enclitic))
	}
	return withProclitics(p.proclitics, base) + " " + withPronoun(rest, p.enclitic)
}

// opensObject reports whether a preposition could stand before a word, with no change to its spelling.
func (p place) opensObject() bool {
	return (p.POS == "NOUN" || p.POS == "PROPN" || p.POS == "DET" || p.isDemonstrative()) && !p.isJoined() && p.shownCase() != accusative
}

// mayPrecedeSubject reports whether a verb's subject may be the word after it.
func (p place) mayPrecedeSubject() bool {
	if !strings.Contains(p.row.name, ".3ms") && !strings.Contains(p.row.name, ".3fs") {
		return false
	}
	before := p.previous()
	follows := before.POS == "PRON" || p.row.class == "imperfect" && (before.POS == "VERB" || before.POS == "PROPN" || before.isNominal())
	return !follows || p.conjunction() != ""
}

// conjugate returns a verb in the form of the word at a place, without clitics, or "" if
// that form is in doubt. The imperfect tells verbs of one spelling apart.
func (t *thesaurus) conjugate(lemma, imperfect string, after cliticSet, p place) string {
	at := slices.IndexFunc(t.stems[lemma], func(s *stem) bool { return t.spell(s, "imperfect.3ms", noEnclitic) == imperfect })
	if at < 0 || p.isPassive() {
		return ""
	}
	// The lexicon may hold two imperfects of one entry, such as يَقِف and يوقِف.
	chosen, found := t.stems[lemma][at], ""
	stems := slices.DeleteFunc(slices.Clone(t.stems[lemma]), func(s *stem) bool {
		return s.entry != chosen.entry || s != chosen && t.spell(s, "imperfect.3ms", noEnclitic) != "" ||
			after == object && strings.HasSuffix(s.origin, " intransitive")
	})
	for _, name := range t.readings(p) {
		plain := t.spellAny(stems, listedAs(name), after)
		spelling := cmp.Or(t.spellAny(stems, name, after), plain)
		if strings.HasSuffix(name, ".short") && plain != "" && len(spelling) > len(plain) {
			spelling = plain // لم يهتم is commoner than لم يهتمم.
		}
		if spelling == "" || found != "" && found != spelling {
			return ""
		}
		found = spelling
	}
	return found
}

// typedBase returns a verb's letters without its clitics, with the marks that its writer
// gave them. It is nil for a word without marks.
func (p place) typedBase() []glyph {
	word := typedLetters(p.sentence.Tokens[p.index], p.sentence.Text)
	start := len(strings.ReplaceAll(p.proclitics, "+", "")) / letterBytes
	end := len(word) - len(p.enclitic)/letterBytes
	if end-start < 2 {
		return nil
	}
	return word[start:end]
}

// isPassive reports whether a verb's letters or its typed marks show a passive.
func (p place) isPassive() bool {
	if strings.HasSuffix(p.row.name, ".passive") {
		return true
	}
	base, lemma := p.typedBase(), []rune(p.Lemma)
	if base == nil || base[0].vowel != damma {
		return false
	}
	switch p.row.class {
	case "perfect": // مُنِحَ, but not the hollow قُلْتُ.
		return len(lemma) != 3 || lemma[1] != 'ا'
	case "imperfect": // يُشَيَّدُ, but not يُغَنِّي, whose last radical is in its ending.
		beforeLastRadical := len(base) - len(p.row.ending)/letterBytes - 2
		return beforeLastRadical > 0 && base[beforeLastRadical].vowel == fatha && !strings.HasSuffix(p.Lemma, "ى")
	}
	return false
}

// listedAs returns the inflection that a sound verb spells as it does another. The lexicon
// lists each spelling once, under the name that this returns.
func listedAs(name string) string {
	if name == "perfect.1s" {
		return "perfect.3fs"
	}
	return strings.TrimSuffix(name, ".short")
}

func (t *thesaurus) spellAny(stems []*stem, name string, after cliticSet) string {
	for _, s := range stems {
		if spelling := t.spell(s, name, after); spelling != "" {
			return spelling
		}
	}
	return ""
}

// spell returns a stem in an inflection, or "" if the stem's paradigm lacks that.
func (t *thesaurus) spell(s *stem, name string, after cliticSet) string {
	for _, row := range t.rows[s.paradigm] {
		if row.name == name && row.takes&after != 0 {
			return withEnding(row.prefix+s.spelling, row.ending)
		}
	}
	return ""
}

// readings lists the inflections that a verb may be in. Without vowels كتبت is "she wrote"
// or "I wrote", which a weak verb spells differently, so only the context can choose.
func (t *thesaurus) readings(p place) (names []string) {
	after := noEnclitic
	if p.enclitic != "" {
		after = object
	}
	stems := slices.DeleteFunc(slices.Clone(t.stems[p.Lemma]), func(s *stem) bool { return &t.entries[s.entry] != p.entry })
	for _, s := range stems {
		for _, row := range t.rows[s.paradigm] {
			// The analyzer often takes a perfect for a command, so that needs both to agree.
			if (row.class == p.row.class || p.row.class == "imperative") && row.takes&after != 0 && row.prefix == p.row.prefix && !strings.HasSuffix(row.name, ".passive") &&
				s.spelling+row.freeEnding == strings.TrimPrefix(p.Segments[p.base], row.prefix) {
				names = append(names, row.name)
			}
		}
	}
	for _, name := range names {
		for _, alike := range []string{name + ".short", "perfect.1s"} {
			if listedAs(alike) == name && (alike == "perfect.1s" || strings.HasPrefix(name, "imperfect")) && t.spellAny(stems, alike, after) == "" {
				names = append(names, alike)
			}
		}
	}
	// After لا, a verb that begins with ت may be a prohibition.
	if before := p.previous(); !before.is("لا") || !strings.HasPrefix(p.row.prefix, "ت") {
		names = prefer(names, func(name string) bool { return strings.HasSuffix(name, ".short") == before.is("لم") })
	}
	names = prefer(names, func(name string) bool { return !strings.HasSuffix(name, "fp") })
	if slices.Contains(names, "perfect.1s") {
		person := p.personOfPerfect()
		names = prefer(names, func(name string) bool { return name == person })
	}
	return names
}

// prefer returns the names that pass a test, or all if none does.
func prefer(names []string, test func(string) bool) []string {
	if slices.ContainsFunc(names, test) {
		return slices.DeleteFunc(names, func(name string) bool { return !test(name) })
	}
	return names
}

// personOfPerfect chooses between "she" and "I" or "you" for a perfect in ت. It returns ""
// if the words nearby show both or neither.
func (p place) personOfPerfect() string {
	const she, speaker, reach = "perfect.3fs", "perfect.1s", 10
	if base := p.typedBase(); base != nil {
		switch stemEnd, ending := base[len(base)-2], base[len(base)-1]; {
		case ending.vowel == damma, stemEnd.vowel == sukun:
			return speaker
		case ending.vowel == sukun, stemEnd.vowel == fatha && ending.vowel == kasra && !ending.shadda:
			return she
		}
	}
	before, after := p.previous(), p.next()
	switch {
	case before.is("أنا", "أنت"), before.is("أن", "إن", "لكن", "لأن") && before.showsSpeaker():
		return speaker
	case before.Form == "هي", before.is("أن", "إن", "لكن", "لأن") && before.enclitic == "ها",
		p.enclitic == "ني", p.enclitic != "" && after.isFeminine():
		return she
	}
	switch feminine, speaks := p.within(-reach, reach, place.showsShe), p.within(-reach, reach/2, place.showsSpeaker); {
	case feminine && !speaks:
		return she
	case !feminine && p.within(-reach, reach, func(near place) bool { return near.row.name == speaker || near.is("أنا") }):
		return speaker
	}
	return ""
}

// isFeminine knows the commonest feminine nouns that have no ة.
func (p place) isFeminine() bool {
	return p.POS == "NOUN" && (strings.HasSuffix(p.Base(), "ة") || p.row.name == "plural.f" ||
		p.is("أم", "بنت", "أخت", "عروس", "شمس", "أرض", "سماء", "نار", "ريح", "حرب", "دار", "عين", "يد", "نفس", "روح"))
}

// showsShe reports whether a word may be a feminine subject, or agrees with one.
func (p place) showsShe() bool {
	afterVerb := p.previous().row.name == "perfect.3fs" && !p.isJoined()
	return p.isFeminine() && !p.followsPreposition() || p.enclitic == "ها" || p.is("هي") || p.Form == "التي" ||
		p.POS == "VERB" && (p.Base() == "كانت" || p.Base() == "قالت") || afterVerb && (p.POS == "PROPN" || p.hasArticle() && p.isPlural())
}

// showsSpeaker reports whether a word is in the first or second person, or belongs to direct speech.
func (p place) showsSpeaker() bool {
	return strings.HasSuffix(p.row.name, ".1s") || p.is("أنا", "أنت", "يا", "هل") || p.Form == "لقد" || slices.Contains([]string{"ي", "ني", "ك"}, p.enclitic)
}
