package vi

import (
	"slices"
	"strings"
)

// vowels gives each vowel bare and under the five tones. The first six bear a
// vowel mark.
var vowels = func() (table [12][6]rune) {
	for i, row := range strings.Fields("ăằắẳẵặ âầấẩẫậ êềếểễệ ôồốổỗộ ơờớởỡợ ưừứửữự aàáảãạ eèéẻẽẹ iìíỉĩị oòóỏõọ uùúủũụ yỳýỷỹỵ") {
		table[i] = [6]rune([]rune(row))
	}
	return table
}()

const markedVowels = 6

// vowel places a letter in [vowels]. The zero vowel is any other character.
type vowel struct {
	is        bool
	row, tone uint8
}

var vowelsByLetter = func() (table ['ỹ' + 1]vowel) {
	for row, letters := range vowels {
		for tone, letter := range letters {
			table[letter] = vowel{true, uint8(row), uint8(tone)}
		}
	}
	return table
}()

func vowelOf(letter rune) vowel {
	if int(letter) < len(vowelsByLetter) {
		return vowelsByLetter[letter]
	}
	return vowel{}
}

func (v vowel) marked() bool { return v.is && v.row < markedVowels }

// toneless returns a letter without its tone mark.
func toneless(letter rune) rune {
	if v := vowelOf(letter); v.is {
		return vowels[v.row][0]
	}
	return letter
}

// spell puts đ for its look-alikes, and each syllable's tone on the vowel where
// the traditional rule has it: hòa, thủy, đại.
func spell(letters []rune) {
	start := 0
	for i, letter := range letters {
		switch letter {
		case 'ð', 'ɖ':
			letters[i] = 'đ'
		case '-', '\'':
			placeTone(letters[start:i])
			start = i + 1
		}
	}
	placeTone(letters[start:])
}

func placeTone(syllable []rune) {
	first, last, toned := -1, -1, -1
	for i, letter := range syllable {
		v := vowelOf(letter)
		if !v.is {
			continue
		}
		if last >= 0 && last < i-1 || toned >= 0 && v.tone > 0 {
			return // This is more than one syllable.
		}
		if first < 0 {
			first = i
		}
		if v.tone > 0 {
			toned = i
		}
		last = i
	}
	if toned < 0 || first == last {
		return
	}
	if first == 1 && (syllable[0] == 'q' && toneless(syllable[1]) == 'u' || syllable[0] == 'g' && toneless(syllable[1]) == 'i') {
		first++ // The u of qu and the i of gi belong to the consonant.
	}
	place := last
	if last == len(syllable)-1 && last > first {
		place = last - 1
	}
	for i := first; i <= last; i++ {
		if vowelOf(syllable[i]).marked() {
			place = i
		}
	}
	tone := vowelOf(syllable[toned]).tone
	syllable[toned] = toneless(syllable[toned])
	syllable[place] = vowels[vowelOf(syllable[place]).row][tone]
}

// fold writes i or y as schoolbooks do where both are in use: kĩ, lí, quý.
func fold(letters []rune) bool {
	var to rune
	last := len(letters) - 1
	switch {
	case last == 1 && toneless(letters[1]) == 'y' && strings.ContainsRune("hklmstv", letters[0]):
		to = 'i'
	case last == 2 && toneless(letters[2]) == 'i' && letters[0] == 'q' && letters[1] == 'u':
		to = 'y'
	default:
		return false
	}
	letters[last] = vowels[vowelOf(to).row][vowelOf(letters[last]).tone]
	return true
}

var (
	onsets = strings.Fields("b c ch d đ g gh h k kh l m n ng ngh nh p ph q r s t th tr v x")
	codas  = strings.Fields("c ch m n ng nh p t")
	nuclei = strings.Fields(`a ă â e ê i o ô ơ u ư y ai ao au ay âu ây eo êu ia iê iu oa oă oe oi oo ôi ơi ua uâ uê ui uô
		uơ uy ưa ưi ươ ưu yê iêu oai oao oay oeo uây uôi uya uyê uyu ươi ươu yêu`)
)

// isSyllable reports whether a normalised form is spelled as a Vietnamese
// syllable can be, whatever its tone.
func isSyllable(form string) bool {
	isVowel := func(letter rune) bool { return vowelOf(letter).is }
	start := strings.IndexFunc(form, isVowel)
	if start < 0 {
		return false
	}
	onset, coda := form[:start], strings.TrimLeftFunc(form[start:], isVowel)
	if onset != "" && !slices.Contains(onsets, onset) || coda != "" && !slices.Contains(codas, coda) {
		return false
	}
	nucleus := strings.Map(toneless, form[start:len(form)-len(coda)])
	glide := onset == "q" && nucleus[0] == 'u' || onset == "g" && nucleus[0] == 'i'
	return slices.Contains(nuclei, nucleus) || glide && slices.Contains(nuclei, nucleus[1:])
}

// marks counts the tone marks, vowel marks, bars of đ and hyphens of a form.
func marks(form string) int {
	count := 0
	for _, letter := range form {
		v := vowelOf(letter)
		if v.tone > 0 {
			count++
		}
		if v.marked() || letter == 'đ' || letter == '-' {
			count++
		}
	}
	return count
}
