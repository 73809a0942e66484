package vi

import (
	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/lang"
	"github.com/readlevel/readlevel/scorer/internal/lang/tagger"
)

// count counts an analysed sentence for the formulas. Numbers are not words.
func count(sentence *lang.Sentence, _ string) schema.Counts {
	var counts schema.Counts
	var rare, marked int
	for _, token := range sentence.Tokens {
		if !token.Word {
			continue
		}
		detail := tagger.DetailOf(token)
		counts.Sentences = 1
		counts.Words++
		counts.Letters += int(detail.Letters)
		counts.Syllables += int(detail.Syllables)
		rare += int(detail.RareSyllables)
		marked += marks(token.Form)
	}
	counts.RareSyllables, counts.Marks = &rare, &marked
	return counts
}
