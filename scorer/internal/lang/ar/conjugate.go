package ar

import (
	"cmp"
	"slices"
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// conjugate returns a verb in the form of the word at a place, without clitics, or "" if
// that form is in doubt. The imperfect tells verbs of one spelling apart.
func (t *thesaurus) conjugate(lemma, imperfect string, p place) string {
	at := slices.IndexFunc(t.stems[lemma], func(s *stem) bool { return t.spell(s, "imperfect.3ms", noEnclitic) == imperfect })
	if at < 0 || strings.HasSuffix(p.row.name, ".passive") {
		return ""
	}
	// The lexicon may hold two imperfects of one entry, such as يَقِف and يوقِف.
	chosen, after, found := t.stems[lemma][at], noEnclitic, ""
	stems := slices.DeleteFunc(slices.Clone(t.stems[lemma]), func(s *stem) bool {
		return s.entry != chosen.entry || s != chosen && t.spell(s, "imperfect.3ms", noEnclitic) != "" ||
			p.enclitic != "" && strings.HasSuffix(s.origin, " intransitive")
	})
	if p.enclitic != "" {
		after = object
	}
	for _, name := range t.readings(p, after) {
		spelling := cmp.Or(t.spellAny(stems, name, after), t.spellAny(stems, listedAs(name), after))
		if spelling == "" || found != "" && found != spelling {
			return ""
		}
		found = spelling
	}
	return found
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
			return row.prefix + s.spelling + row.ending
		}
	}
	return ""
}

// readings lists the inflections that a verb may be in. Without vowels كتبت is "she wrote"
// or "I wrote", which a weak verb spells differently, so only the context can choose.
func (t *thesaurus) readings(p place, after cliticSet) (names []string) {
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
	jussive := p.previous().Lemma == "لم"
	names = prefer(names, func(name string) bool { return strings.HasSuffix(name, ".short") == jussive })
	names = prefer(names, func(name string) bool { return !strings.HasSuffix(name, "fp") })
	if p.hasFeminineSubject() {
		names = prefer(names, func(name string) bool { return name == "perfect.3fs" })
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

// hasFeminineSubject looks for a sign of "she" before a verb, or in another verb of the sentence.
func (p place) hasFeminineSubject() bool {
	if form := p.previous().Form; form == "هي" || form == "التي" {
		return true
	}
	// A feminine noun is the subject before a verb, and after one that has its object.
	for _, noun := range []*lang.Analysis{p.previous(), p.next()} {
		if noun.POS == "NOUN" && strings.HasSuffix(noun.Form, "ة") && (noun == p.previous() && p.proclitics == "" || p.enclitic != "") {
			return true
		}
	}
	for _, token := range p.sentence.Tokens[max(0, p.index-8):min(len(p.sentence.Tokens), p.index+8)] {
		if strings.HasSuffix(token.Form, "كانت") || strings.HasSuffix(token.Form, "قالت") {
			return true
		}
	}
	return false
}
