package ar

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// beamWidth is the number of markings of a word that are tried.
	beamWidth = 16
	// impossibleCost bounds the cost of a marking that replaces an impossible one. The
	// lexicon has gaps, so a graph that is this sure has its way.
	impossibleCost = 4
)

// marking is one way to mark a word: a class for each letter, and how much less likely
// it is than the likeliest, as a natural logarithm.
type marking struct {
	classes [longestWord / letterBytes]uint8
	cost    float32
}

// makePossible changes a word's marks to the likeliest that can be said and that an
// analysis allows, unless that is far less likely. The graph scores each letter alone,
// so where it wavers between two words its best marks may be a mix of both.
func (a *analyzer) makePossible(typed, marked []glyph, scores []float32) {
	if len(typed) > len(marking{}.classes) || slices.ContainsFunc(typed, func(g glyph) bool { return !isPlainLetter(g.base) }) {
		return
	}
	known := a.knownReadings(typed)
	isPossible := func(word []glyph) bool { return isPronounceable(word) && (len(known) == 0 || isAllowed(word, known)) }
	if isPossible(marked) {
		return
	}
	trial := slices.Clone(marked)
	for _, m := range likeliestMarkings(typed, marked, scores) {
		for i := range trial {
			trial[i].vowel, trial[i].shadda = vowel(m.classes[i])%vowelCount, vowel(m.classes[i]) >= vowelCount
		}
		if isPossible(trial) {
			copy(marked, trial)
			return
		}
	}
}

// likeliestMarkings returns those that cost less than impossibleCost, cheapest first.
func likeliestMarkings(typed, marked []glyph, scores []float32) []marking {
	beam := make([]marking, 1, 4*beamWidth)
	for i, g := range marked {
		beam[0].classes[i] = uint8(g.class())
	}
	for i, g := range typed {
		if !g.isOpen() || isAlef(g.base) {
			continue
		}
		scores, best, size := scores[i*markClasses:][:markClasses], marked[i].class(), len(beam)
		for class, score := range scores {
			v, doubled := vowel(class)%vowelCount, vowel(class) >= vowelCount
			if class == best || doubled && (v == noVowel || v == sukun) || !doubled && (g.shadda || v < firstVowel(g.base)) {
				continue
			}
			for _, m := range beam[:size] {
				if m.cost += scores[best] - score; m.cost < impossibleCost {
					m.classes[i] = uint8(class)
					beam = append(beam, m)
				}
			}
		}
		slices.SortStableFunc(beam, func(x, y marking) int { return cmp.Compare(x.cost, y.cost) })
		beam = beam[:min(len(beam), beamWidth)]
	}
	return beam
}

// isPronounceable reports whether a fully marked word keeps the rules of Arabic syllables.
func isPronounceable(word []glyph) bool {
	for i := 1; i < len(word); i++ {
		g, before := word[i], word[i-1]
		isBare, isLast := g.vowel == noVowel, i+1 == len(word)
		switch {
		case before.vowel == sukun && (g.vowel == sukun || g.shadda),
			// Of the long vowels only alef stands before a doubled letter, apart from the ن of تَأْمُرُونِّي.
			g.shadda && g.base != 'ن' && before.vowel == noVowel && (before.base == 'و' || before.base == 'ي'),
			before.hasTanween() && (!isLast || !isBare),
			isBare && g.base == 'و' && before.vowel != damma && !before.hasTanween(),
			isBare && g.base == 'ي' && before.vowel != kasra,
			isBare && g.base == 'ل' && (isLast || !word[i+1].shadda),
			g.base == 'ة' && !before.has(fatha):
			return false
		}
	}
	return true
}

// allowsAll reports whether the analysis allows a fully marked word. It adds to
// conflicts what only holds when no mark is missing.
func (v *vocalisation) allowsAll(word []glyph) bool {
	if v.conflicts(word) > 0 {
		return false
	}
	last := word[v.end-1]
	if v.row.class == "perfect" && strings.HasSuffix(v.row.ending, "ت") && !strings.HasPrefix(v.row.name, "perfect.3ms") && !last.shadda {
		// كَتَبْتُ has a sukun before its ending, and كَتَبَتْ on it or else a helping kasra.
		if before := word[v.end-2]; before.vowel == fatha && !last.has(sukun, kasra) || !before.has(fatha, sukun) {
			return false
		}
	}
	if int(v.end) < len(word) && word[v.end].base == 'ه' && word[v.end].vowel != fatha {
		// The pronoun's damma becomes a kasra after a kasra or ي.
		afterKasra := last.vowel == kasra || last.base == 'ي' && last.has(sukun)
		return afterKasra == (word[v.end].vowel == kasra)
	}
	return true
}

// knownReadings returns the vocalisations of a word's analyses, without guesses and misspellings.
func (a *analyzer) knownReadings(word []glyph) (known []vocalisation) {
	var letters strings.Builder
	for _, g := range word {
		letters.WriteRune(g.base)
	}
	form := letters.String()
	buffer := a.scratch.Get().(*scratch)
	defer a.scratch.Put(buffer)
	for _, c := range a.lexicon.candidates(buffer, form, letter) {
		if !c.guessed && c.upos != "X" && !c.hasMisspelling() {
			known = append(known, c.vocalisation(form))
		}
	}
	return known
}

func isAllowed(word []glyph, known []vocalisation) bool {
	return slices.ContainsFunc(known, func(v vocalisation) bool { return v.allowsAll(word) })
}
