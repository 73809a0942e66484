package ar

import (
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// newRecognizer needs no bundle: its letters, its article and a few particles
// tell Arabic from the other languages of its script.
func newRecognizer(*bundle.Library) (lang.Recognizer, error) {
	return func(word string) (zipf, unmarked float32) { return guessZipf(word), 0 }, nil
}

func guessZipf(word string) float32 {
	switch word {
	case "في", "فی", "على", "إلى", "الى", "إلی", "عن", "مع", "أن", "إن", "لا", "لم", "لن", "قد", "ثم", "هذا", "هذه", "ذلك",
		"ذلک", "هو", "هي", "كان", "كانت", "کانت", "قال", "قالت", "أنا", "يا", "هل", "كل":
		return 6.5
	}
	var persianKeyboard, loanLetter bool
	for _, letter := range word {
		switch {
		case 'ء' <= letter && letter <= 'ي', letter == 'ٱ':
		case letter == 'ک', letter == 'ی':
			persianKeyboard = true
		case strings.ContainsRune("پچژگڤڨڭ", letter):
			loanLetter = true
		default:
			return 1
		}
	}
	article := strings.HasPrefix(strings.TrimLeft(word, "وفب"), "ال") || strings.HasPrefix(word, "لل")
	switch {
	case loanLetter:
		return 1.5
	case article && len(word) > len("الان"), strings.ContainsAny(word, "ةأإ"):
		return 5.5
	case persianKeyboard:
		return 2.3
	}
	return 4.2
}
