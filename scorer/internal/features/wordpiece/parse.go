package wordpiece

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// file is what matters of a tokenizer.json. Its truncation and padding are left
// to the caller, and an added token's lstrip and rstrip change offsets only.
type file struct {
	AddedTokens []struct {
		ID         int32  `json:"id"`
		Content    string `json:"content"`
		SingleWord bool   `json:"single_word"`
		Normalized bool   `json:"normalized"`
	} `json:"added_tokens"`
	Normalizer struct {
		Type         string `json:"type"`
		CleanText    bool   `json:"clean_text"`
		ChineseChars bool   `json:"handle_chinese_chars"`
		StripAccents *bool  `json:"strip_accents"`
		Lowercase    bool   `json:"lowercase"`
	} `json:"normalizer"`
	PreTokenizer struct {
		Type string `json:"type"`
	} `json:"pre_tokenizer"`
	PostProcessor postProcessor `json:"post_processor"`
	Model         struct {
		Type        string `json:"type"`
		Unknown     string `json:"unk_token"`
		Prefix      string `json:"continuing_subword_prefix"`
		LongestWord int    `json:"max_input_chars_per_word"`
		// Vocab has another shape in other models.
		Vocab json.RawMessage `json:"vocab"`
	} `json:"model"`
}

type postProcessor struct {
	Type string `json:"type"`
	// BertProcessing has a token and its id in each of these.
	CLS [2]json.RawMessage `json:"cls"`
	SEP [2]json.RawMessage `json:"sep"`
	// TemplateProcessing has these.
	Single []struct {
		SpecialToken, Sequence struct {
			ID     string `json:"id"`
			TypeID int    `json:"type_id"`
		}
	} `json:"single"`
	SpecialTokens map[string]struct {
		IDs []int32 `json:"ids"`
	} `json:"special_tokens"`
}

// Parse reads a tokenizer.json. It refuses, by name, every part that is not
// BERT's, since that would give other ids than the model was trained on.
func Parse(tokenizerJSON []byte) (*Tokenizer, error) {
	var f file
	if err := json.Unmarshal(tokenizerJSON, &f); err != nil {
		return nil, fmt.Errorf("not a tokenizer.json: %w", err)
	}
	if f.Model.Type == "" && f.Model.LongestWord > 0 {
		f.Model.Type = "WordPiece" // Early files do not say.
	}
	for _, part := range []struct{ name, got, want string }{
		{"model", f.Model.Type, "WordPiece"},
		{"normalizer", f.Normalizer.Type, "BertNormalizer"},
		{"pre_tokenizer", f.PreTokenizer.Type, "BertPreTokenizer"},
	} {
		if part.got != part.want {
			return nil, unsupported(part.name, part.got, part.want)
		}
	}
	t := &Tokenizer{longestWord: f.Model.LongestWord, normalizer: normalizer{
		clean:        f.Normalizer.CleanText,
		spaceChinese: f.Normalizer.ChineseChars,
		stripAccents: f.Normalizer.Lowercase,
		lowercase:    f.Normalizer.Lowercase,
	}}
	if f.Normalizer.StripAccents != nil {
		t.normalizer.stripAccents = *f.Normalizer.StripAccents
	}
	t.classes.fill()
	var err error
	if t.cls, t.sep, err = f.PostProcessor.frame(); err != nil {
		return nil, err
	}
	if err := t.readVocabulary(&f); err != nil {
		return nil, err
	}
	return t, nil
}

func (t *Tokenizer) readVocabulary(f *file) error {
	if err := json.Unmarshal(f.Model.Vocab, &t.first.ids); err != nil {
		return fmt.Errorf("the model's vocab is damaged: %w", err)
	}
	var ok bool
	if t.unknown, ok = t.first.ids[f.Model.Unknown]; !ok {
		return fmt.Errorf("the model's vocab lacks its unk_token %q", f.Model.Unknown)
	}
	for piece, id := range t.first.ids {
		t.first.longest = max(t.first.longest, len(piece))
		if rest, continues := strings.CutPrefix(piece, f.Model.Prefix); continues {
			t.later.add(rest, id)
		}
	}
	for _, token := range f.AddedTokens {
		if token.Normalized {
			t.normalized.add(t.normalizer.apply(token.Content, &t.classes), token.ID, token.SingleWord)
		} else {
			t.typed.add(token.Content, token.ID, token.SingleWord)
		}
	}
	return nil
}

// frame returns the ids that stand before and after a text.
func (p *postProcessor) frame() (cls, sep int32, err error) {
	switch p.Type {
	case "BertProcessing":
		if json.Unmarshal(p.CLS[1], &cls) == nil && json.Unmarshal(p.SEP[1], &sep) == nil {
			return cls, sep, nil
		}
	case "TemplateProcessing":
		if len(p.Single) != 3 {
			break
		}
		first, text, last := p.Single[0].SpecialToken, p.Single[1].Sequence, p.Single[2].SpecialToken
		before, after := p.SpecialTokens[first.ID].IDs, p.SpecialTokens[last.ID].IDs
		if len(before) == 1 && text.ID == "A" && len(after) == 1 && first.TypeID|text.TypeID|last.TypeID == 0 {
			return before[0], after[0], nil
		}
	default:
		return 0, 0, unsupported("post_processor", p.Type, "TemplateProcessing or BertProcessing")
	}
	return 0, 0, errors.New("the post_processor does not frame a text as [CLS] $A [SEP]; use a BERT tokenizer")
}

func unsupported(part, got, want string) error {
	return fmt.Errorf("the %s is %q, and only %s is supported; use a BERT tokenizer", part, got, want)
}
