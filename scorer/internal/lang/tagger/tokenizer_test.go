package tagger

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/readlevel/readlevel/scorer/internal/lang"
)

var tokenizer = &Tokenizer{Titles: []string{"dr", "tp"}}

func column(variant, name, text string) []string {
	view := tokenizer.Variants(nil)[variant]
	var values []string
	for row := range slices.Chunk(view.Append(nil, &lang.Sentence{Text: text}), len(view.Columns)) {
		values = append(values, row[slices.Index(view.Columns, name)])
	}
	return values
}

func TestUnitsKeepTheirInnerMarks(t *testing.T) {
	for text, want := range map[string]string{
		"Cô H'Lan hát vào 2/9/1945.":                 "Cô|H'Lan|hát|vào|2/9/1945|.",
		"A well-known dog isn’t 3.5 kg, is it?!":     "A|well-known|dog|isn’t|3.5|kg|,|is|it|?|!",
		"Dr. J. Lee left the U.S. at 5 p.m.":         "Dr.|J.|Lee|left|the|U.S.|at|5|p.m|.",
		"Em ở TP.HCM.":                               "Em|ở|TP.|HCM|.",
		"Hà Nội-Hải Phòng, Lê-nin":                   "Hà|Nội|-|Hải|Phòng|,|Lê-nin",
		"'Well... yes—the boys' one'":                "'|Well|...|yes|—|the|boys|'|one|'",
		"See https://a.org/b?c=1, or mail an@b.org.": "See|https://a.org/b?c=1|,|or|mail|an@b.org|.",
		"mưa.bé":                    "mưa|.|bé",
		"A... b":                    "A|...|b",
		"I \u2764\ufe0f you \u200b": "I|you",
		"short- and long-term":      "short|-|and|long-term",
		"\u200b \t\n":               "",
	} {
		if got := strings.Join(column("unit", "written", text), "|"); got != want {
			t.Errorf("%q is cut as %s, want %s", text, got, want)
		}
	}
}

func TestTypingDoesNotChangeWhatTheGraphReads(t *testing.T) {
	const clean = `Dr. Lê said "a well-known office isn't 25 km away" - fine...`
	for why, typed := range map[string]string{
		"decomposed":          norm.NFD.String(clean),
		"typographer's marks": "Dr. Lê said “a well\u2011known office isn’t 25 km away” – fine…",
		"ligature, wide":      `Dr. Lê said "a well-known oﬃce isn't ２５ ｋｍ away" - ﬁne...`,
		"other digits":        strings.Replace(clean, "25", "٢٥", 1),
		"spacing":             strings.ReplaceAll(clean, " ", " \u00a0\t"),
		"wrapped at a hyphen": strings.Replace(clean, "well-", "well-\r\n", 1),
		"unseen marks":        "\ufeff" + strings.Join(strings.Split(clean, ""), "\u200b") + "\u200f",
	} {
		for _, name := range []string{"form", "shape", "ending", "pair", "quad"} {
			if got, want := column("unit", name, typed), column("unit", name, clean); !slices.Equal(got, want) {
				t.Errorf("%s: column %s is %q, want %q", why, name, got, want)
			}
		}
		if got, want := tokenizer.Normalize(typed), tokenizer.Normalize(clean); got != want {
			t.Errorf("%s: normalised to %q, want %q", why, got, want)
		}
	}
}

func TestRawKeepsCapitalsButNotShouting(t *testing.T) {
	for text, want := range map[string]string{
		"Lan học ở UBND.": "Lan học ở UBND .",
		"TÔI Ở LỚP 1":     "Tôi ở lớp 1",
	} {
		if got := strings.Join(column("raw", "text", text), " "); got != want {
			t.Errorf("%q reads %q, want %q", text, got, want)
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, seed := range []string{"Dr. H'Lan well-\nknown 1.000,5 U.S. www.a.b/ ½ ﷺ …\u200d. a@b.c", "\xff\u0301ـ-ʼ", "J.\u200b.x ﾞ"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		tokens, end := tokenizer.Tokenize(text).Tokens, 0
		for i, token := range tokens {
			if token.Start < end || token.End <= token.Start || token.End > len(text) {
				t.Fatalf("token %d lies at %d-%d, after %d in %d bytes", i, token.Start, token.End, end, len(text))
			}
			if utf8.ValidString(text) && !utf8.ValidString(text[token.Start:token.End]) {
				t.Fatalf("token %d cuts a character", i)
			}
			if strings.ContainsAny(token.Form, " \t\n") || joined(tokens[i:i+1]) != token.Form {
				t.Fatalf("token %d has the form %q", i, token.Form)
			}
			end = token.End
		}
		column("unit", "quad", text)
		column("raw", "text", text)
	})
}
