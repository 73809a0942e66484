package pipeline

import (
	"strings"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

// maxProcliticBytes is the offset of the last letter that may be a proclitic: the third, in Arabic.
const maxProcliticBytes = 4

// knownWords holds the forms and the lemmas of the words that the reader knows.
type knownWords struct {
	words      map[string]bool
	proclitics string
}

// readKnownWords analyses each entry, so that it matches the word's other forms too.
// Each word of an entry such as "Peter Rabbit" is known.
func readKnownWords(d *doc) (knownWords, error) {
	if len(d.KnownWords) == 0 {
		return knownWords{}, nil
	}
	entries, err := d.model.Analyzer.Analyze(d.job, d.KnownWords)
	known := map[string]bool{}
	for _, entry := range entries {
		var forms []string
		for _, token := range entry.Tokens {
			if token.Word {
				known[token.Form], known[token.Lemma], forms = true, true, append(forms, token.Form)
			}
		}
		known[strings.Join(forms, " ")] = true // In a sentence, its syllables may be read as one word.
	}
	return knownWords{known, d.language.Proclitics}, err
}

// mark sets Known on a sentence's known words. Tokens may share an analysis, so it copies that.
func (k knownWords) mark(sentence *lang.Sentence) {
	if len(k.words) == 0 {
		return
	}
	for i, token := range sentence.Tokens {
		if token.Word && k.has(token.Analysis) {
			marked := *token.Analysis
			marked.Known, marked.IDs, sentence.Tokens[i].Analysis = true, nil, &marked
		}
	}
}

func (k knownWords) has(word *lang.Analysis) bool {
	if word.Guessed { // The analyzer cannot tell where a word that it lacks begins.
		for i, letter := range word.Form {
			if k.words[word.Form[i:]] {
				return true
			}
			if i > maxProcliticBytes || !strings.ContainsRune(k.proclitics, letter) {
				break
			}
		}
	}
	return k.words[word.Lemma] || k.words[word.Form] || k.words[word.Base()]
}
