package en

import "strings"

// longestCompound bounds the work spent on a run of letters that is no word.
const longestCompound = 24

// countSyllables estimates from its spelling the syllables of a word, which is in
// lower case and has no accents but the combining acute.
func countSyllables(word string) int {
	switch word {
	case "business", "every", "wednesday", "colonel", "maybe", "naked", "wicked", "cafe", "evening", "useful":
		return 2
	case "businesses", "forever", "recipe", "recipes":
		return 3
	}
	if host, clitic, ok := strings.Cut(word, "'"); ok && len(clitic) <= len("ll") {
		switch {
		case clitic == "t" && !hasEnding(host, "dn", "sn", "tn", "ven"):
			return 1 // don't, weren't
		case clitic == "t" && !hasEnding(host, "ven"),
			clitic == "s" && hasEnding(host, "s", "x", "z", "ce", "se", "ge", "ch", "sh"):
			return countSyllables(host) + 1 // didn't, fox's
		}
		return countSyllables(host)
	}
	if first, second := splitCompound(word); second != "" {
		return countSyllables(first) + countSyllables(second)
	}
	syllables := 0
	for i := range len(word) {
		if isVowelAt(word, i) && (i == 0 || !isVowelAt(word, i-1) || isHiatus(word[:i-1], word[i-1:])) {
			syllables++
		}
	}
	if hasEnding(word, "sm", "sms", "thm", "thms") {
		syllables++
	}
	if hasSilentE(word) || hasEnding(word, "ically") {
		syllables--
	}
	return max(syllables, 1)
}

// splitCompound cuts a word after an e that may be silent inside it, as in
// "lately" and "sometimes". It returns no second part for any other word.
func splitCompound(word string) (first, second string) {
	if len(word) < len("lately") || len(word) > longestCompound || !strings.Contains(word[2:len(word)-2], "e") {
		return word, ""
	}
	for _, start := range [...]string{"some", "every", "home", "life", "time", "house", "base", "face", "fire", "side", "wide", "fore"} {
		if rest, ok := strings.CutPrefix(word, start); ok && len(rest) > 2 && !hasBeginning(rest, "st", "ign", "nsic") {
			return start, rest
		}
	}
	for _, end := range [...]string{"ly", "ment", "ments", "ful", "fully", "less", "ness", "ty", "fore", "man", "men", "work", "way", "where"} {
		if rest, ok := strings.CutSuffix(word, end); ok && len(rest) > 3 && hasEnding(rest, "e") && !hasEnding(rest, "ie") {
			return rest, end
		}
	}
	return word, ""
}

func isVowelAt(word string, i int) bool {
	switch word[i] {
	case 'a', 'e', 'i', 'o':
		return true
	case 'u': // not in "queen" or "guard"
		return !beforeVowel(word, i) || !hasEnding(word[:i], "q", "g") || hasEnding(word[:i], "arg")
	case 'y': // not in "yes" or "player"
		return !beforeVowel(word, i) || i > 0 && !beforeVowel(word, i-2)
	}
	return false
}

func beforeVowel(word string, i int) bool {
	return i+1 < len(word) && strings.IndexByte("aeiou", word[i+1]) >= 0
}

// isHiatus reports whether the two vowels that open rest are said apart.
func isHiatus(before, rest string) bool {
	switch rest[1:] {
	case "ing", "ings", "ism":
		return true
	}
	switch rest[:2] {
	case "ia":
		return hasBeginning(rest, "iat") || len(before) == 1 ||
			!hasEnding(before, "c", "t", "s", "g", "ll") && !hasBeginning(rest, "iage")
	case "io":
		return !hasEnding(before, "c", "t", "s", "g", "x", "sh", "ll", "n", "av")
	case "ie":
		return hasBeginning(rest, "iet") || hasEnding(before, "sc") ||
			hasBeginning(rest, "ien") && !hasEnding(before, "c", "t", "fr") ||
			len(before) > 2 && (rest == "ier" || rest == "iers" || rest == "iest") && !hasEnding(before, "ld")
	case "ea":
		return len(before) > 1 && (rest == "ea" || rest == "eas") && !hasEnding(before, "s", "pl") ||
			hasEnding(before, "cr") && hasBeginning(rest, "eate", "eati", "eato") ||
			before == "r" && hasBeginning(rest, "eact", "eali")
	case "eo":
		return !hasEnding(before, "p", "g", "c") || hasBeginning(rest, "eog", "eol", "eom")
	case "ue":
		return hasBeginning(rest, "uel", "uen", "uet")
	case "ui":
		return hasBeginning(rest, "uin", "uity", "uiti")
	case "oe":
		return hasBeginning(rest, "oem", "oet", "oev")
	case "ye":
		return hasBeginning(rest, "yer")
	case "iu", "ua", "uo", "ao", "ya", "yo":
		return true
	}
	return false
}

// hasSilentE reports whether a word ends in an e, es or ed that is no syllable.
func hasSilentE(word string) bool {
	stem, ending := "", ""
	for _, each := range [...]string{"e", "es", "ed"} {
		if rest, ok := strings.CutSuffix(word, each); ok {
			stem, ending = rest, each
		}
	}
	last := len(stem) - 1
	switch {
	case last < 1, isVowelAt(word, last):
		return false
	case hasEnding(stem, "l", "r") && !isVowelAt(word, last-1) && !hasEnding(stem, "ll", "rr", "rl", "wl", "wr"):
		return false // table, centre
	case ending == "es":
		return !hasEnding(stem, "s", "x", "z", "c", "g", "ch", "sh")
	case ending == "ed":
		return !hasEnding(stem, "t", "d")
	}
	return true
}

func hasEnding(word string, endings ...string) bool {
	for _, ending := range endings {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return false
}

func hasBeginning(word string, beginnings ...string) bool {
	for _, beginning := range beginnings {
		if strings.HasPrefix(word, beginning) {
			return true
		}
	}
	return false
}
