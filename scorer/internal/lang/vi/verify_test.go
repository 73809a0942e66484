package vi_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulikunitz/xz"

	"github.com/readlevel/readlevel/schema/schematest"
)

// heldOut is how many sentences at the end of the dev split the trainer leaves out.
const heldOut = 250

func TestVerifyWordsAndTagsOnUnseenTreebankText(t *testing.T) {
	data := schematest.DataFolder(t)
	file, err := os.Open(filepath.Join(data, "vi", "ud-vtb-dev.conllu.xz"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	packed, err := xz.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	content, err := io.ReadAll(packed)
	if err != nil {
		t.Fatal(err)
	}
	trees := strings.Split(strings.TrimSpace(string(content)), "\n\n")
	analyze := analyzer(t)
	var both, words, tags float64
	for _, tree := range trees[len(trees)-heldOut:] {
		// Joining the words gives the raw text, since the treebank's has spaces around its marks.
		text, gold := "", map[[2]int]string{}
		for line := range strings.Lines(tree) {
			if values := strings.Split(line, "\t"); len(values) > 3 {
				gold[[2]int{len(text), len(text) + len(values[1])}] = values[3]
				text += values[1] + " "
			}
		}
		tokens := analyze(text)[0].Tokens
		both += float64(len(tokens) + len(gold))
		for _, token := range tokens {
			if tag, found := gold[[2]int{token.Start, token.End}]; found {
				words++
				if tag == token.POS {
					tags++
				}
			}
		}
	}
	words, tags = 200*words/both, 200*tags/both
	t.Logf("words F1 %.1f, UPOS F1 %.1f", words, tags)
	if words < 88 || tags < 82 {
		t.Error("want a words F1 of 88 and a UPOS F1 of 82")
	}
}
