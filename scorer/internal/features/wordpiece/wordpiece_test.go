package wordpiece_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/scorer/internal/features/wordpiece"
)

const vocabulary = "[UNK] [CLS] [SEP] [MASK] ال+ +ه +ها un ##aff ##able a ##a b ##b A é e i σ ##σ 中 + , [ ] " +
	"ال كتاب ##كتاب ##ها ها"

func tokenizerJSON(lowercase bool) string {
	ids := map[string]int{}
	for id, piece := range strings.Fields(vocabulary) {
		ids[piece] = id
	}
	vocab, _ := json.Marshal(ids)
	return fmt.Sprintf(`{
		"added_tokens": [{"id": 3, "content": "[MASK]"},
			{"id": 4, "content": "ال+", "single_word": true, "normalized": true},
			{"id": 5, "content": "+ه", "single_word": true, "normalized": true},
			{"id": 6, "content": "+ها", "single_word": true, "normalized": true}],
		"normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true,
			"strip_accents": null, "lowercase": %t},
		"pre_tokenizer": {"type": "BertPreTokenizer"},
		"post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
		"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
			"max_input_chars_per_word": 10, "vocab": %s}}`, lowercase, vocab)
}

func parse(t testing.TB, file string) *wordpiece.Tokenizer {
	t.Helper()
	tokenizer, err := wordpiece.Parse([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}

func spell(ids []int32) string {
	names := strings.Fields(vocabulary)
	var pieces []string
	for _, id := range ids {
		pieces = append(pieces, names[id])
	}
	return strings.Join(pieces, " ")
}

func TestEncode(t *testing.T) {
	for _, c := range []struct {
		name       string
		lowercase  bool
		text, want string
	}{
		{"longest piece first", false, "unaffable", "un ##aff ##able"},
		{"one unknown part hides the word", false, "a unaffx b", "a [UNK] b"},
		{"longest word", false, "aaaaaaaaaa aaaaaaaaaaa", "a" + strings.Repeat(" ##a", 9) + " [UNK]"},
		{"punctuation and spaces", false, "a,b\u00a0a+\tb", "a , b a + b"},
		{"controls join", false, "a\u200fb\x00a\x85b", "a ##b ##a ##b"},
		{"a control newer than the reference is a letter", false, "a\u08e2", "[UNK]"},
		{"Chinese", false, "a中b", "a 中 b"},
		{"cased", false, "A é", "A é"},
		{"uncased", true, "A É İ ΣΣ كِتَاب", "a e i σ ##σ كتاب"},
		{"typed token", true, "a[MASK]b [mask]", "a [MASK] b [ [UNK] ]"},
		{"clitics", false, "ال+ كتاب +ها", "ال+ كتاب +ها"},
		{"clitics inside a word", false, "ال+كتاب+ها", "ال + كتاب + ها"},
		{"clitics after cleaning", false, "ال\u200f+ كتاب", "ال+ كتاب"},
	} {
		got := spell(parse(t, tokenizerJSON(c.lowercase)).Encode(c.text))
		if want := "[CLS] " + c.want + " [SEP]"; got != want {
			t.Errorf("%s: got %s, want %s", c.name, got, want)
		}
	}
}

func TestTemplateFramesTheText(t *testing.T) {
	const template = `"TemplateProcessing", "special_tokens": {"<": {"ids": [2]}, ">": {"ids": [3]}},
		"single": [{"SpecialToken": {"id": "<"}}, {"Sequence": {"id": "A"}}, {"SpecialToken": {"id": ">"}}]`
	file := strings.Replace(tokenizerJSON(false), `"BertProcessing"`, template, 1)
	if got := parse(t, file).Encode(""); !slices.Equal(got, []int32{2, 3}) {
		t.Errorf("got %v, want [2 3]", got)
	}
}

func TestOtherTokenizersAreRefusedByName(t *testing.T) {
	for _, c := range []struct{ part, other, want string }{
		{"WordPiece", "Unigram", `model is "Unigram"`},
		{"BertNormalizer", "NFKC", `normalizer is "NFKC"`},
		{"BertPreTokenizer", "Metaspace", `pre_tokenizer is "Metaspace"`},
		{"BertProcessing", "ByteLevel", `post_processor is "ByteLevel"`},
		{"BertProcessing", "TemplateProcessing", "[CLS] $A [SEP]"},
		{`"unk_token": "[UNK]"`, `"unk_token": "<unk>"`, `unk_token "<unk>"`},
		{"{", "[", "not a tokenizer.json"},
	} {
		_, err := wordpiece.Parse([]byte(strings.Replace(tokenizerJSON(false), c.part, c.other, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %s", c.other, err, c.want)
		}
	}
}

func FuzzEncode(f *testing.F) {
	f.Add("ال+ كتاب +ه", "a[MASK]\xff中İ", true)
	cased, uncased := parse(f, tokenizerJSON(false)), parse(f, tokenizerJSON(true))
	f.Fuzz(func(t *testing.T, left, right string, lowercase bool) {
		tokenizer := cased
		if lowercase {
			tokenizer = uncased
		}
		first := tokenizer.Encode(left)
		apart := slices.Concat(first[:len(first)-1], tokenizer.Encode(right)[1:])
		if together := tokenizer.Encode(left + " " + right); !slices.Equal(together, apart) {
			t.Errorf("joined by a space: %s; apart: %s", spell(together), spell(apart))
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(tokenizerJSON(true), "ال+ unaffable")
	f.Fuzz(func(t *testing.T, file, text string) {
		tokenizer, err := wordpiece.Parse([]byte(file))
		if err == nil && len(tokenizer.Encode(text)) < 2 {
			t.Error("the frame is missing")
		}
	})
}

func BenchmarkEncode(b *testing.B) {
	tokenizer := parse(b, tokenizerJSON(false))
	text := strings.Repeat("ال+ كتاب +ها, الكتاب كتابها ", 4)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		tokenizer.Encode(text)
	}
}
