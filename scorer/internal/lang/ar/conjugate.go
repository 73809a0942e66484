package ar

import (
	"slices"
	"strings"
)

// conjugate returns a verb in the form of the word at a place, without clitics, or "" if
// that form is in doubt. The imperfect tells verbs of one spelling apart.
func (t *thesaurus) conjugate(lemma, imperfect string, p place) string {
	at := slices.IndexFunc(t.stems[lemma], func(s *stem) bool { return t.spell(s, "imperfect.3ms", noEnclitic) == imperfect })
	if at < 0 || strings.HasSuffix(p.row.name, ".passive") {
		return ""
	}
	entry, after, found := t.stems[lemma][at].entry, noEnclitic, ""
	if p.enclitic != "" {
		after = object
	}
	for _, name := range t.readings(p, after) {
		spelling := ""
		for _, s := range t.stems[lemma] {
			// The lexicon may hold two imperfects of one entry, such as يَقِف and يوقِف.
			other := strings.HasPrefix(name, "imperfect") && s != t.stems[lemma][at] && t.spell(s, "imperfect.3ms", noEnclitic) != ""
			if s.entry == entry && spelling == "" && !other && (after == noEnclitic || !strings.HasSuffix(s.origin, " intransitive")) {
				spelling = t.spell(s, name, after)
			}
		}
		if spelling == "" || found != "" && found != spelling {
			return ""
		}
		found = spelling
	}
	return found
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
	for _, s := range t.stems[p.Lemma] {
		if &t.entries[s.entry] != p.entry {
			continue
		}
		for _, row := range t.rows[s.paradigm] {
			// The analyzer often takes a perfect for a command, so that needs both to agree.
			if (row.class == p.row.class || p.row.class == "imperative") && row.takes&after != 0 && row.prefix == p.row.prefix && !strings.HasSuffix(row.name, ".passive") &&
				s.spelling+row.freeEnding == strings.TrimPrefix(p.Segments[p.base], row.prefix) {
				names = append(names, row.name)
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
	for _, token := range p.sentence.Tokens[max(0, p.index-8):min(len(p.sentence.Tokens), p.index+8)] {
		if strings.HasSuffix(token.Form, "كانت") || strings.HasSuffix(token.Form, "قالت") {
			return true
		}
	}
	return false
}
