package boilerplate_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/lang/ar"
	"github.com/readlevel/readlevel/scorer/internal/lang/en"
	"github.com/readlevel/readlevel/scorer/internal/lang/vi"
	"github.com/readlevel/readlevel/scorer/internal/text"
	"github.com/readlevel/readlevel/scorer/internal/text/boilerplate"
)

func newFinder() *boilerplate.Finder {
	return boilerplate.NewFinder(ar.Language().Boilerplate, vi.Language().Boilerplate, en.Language().Boilerplate)
}

// pieces are what the rules look for. The scorer's tests check what they make of whole lines.
var pieces = strings.Split(`Text|:| | | |Ada|Obi|by|By|Illustrated|(|)|[|]|[1]|[/b]|[b]|{{|}}|©|2020|All rights reserved|this book|.|. |,|—|*|¹|`+
	`Theo|báo|dịch|تأليف|وحقوق|الطبعة|أ|ـ|َ|ﷺ|www.a.org|a@b.org|Tel|123456|Notes|Index|Page|Illustration|!!! note|"|?|<p>|<footer>|</footer>|`+
	"<main>|<a href=a>|</a>|<del>|</del>|<span class=footnote>|</span>|<svg><text>|~~|[^1]:|\n|\n|\n\n|\r\n|*** END OF THE PROJECT GUTENBERG", "|")

// checkSkips checks that a text's skips are in order, cut no character and leave the rest as it is.
func checkSkips(t *testing.T, finder *boilerplate.Finder, source string, format schema.Format) {
	prose, err := text.Extract(source, format)
	if err != nil || !utf8.ValidString(source) {
		return
	}
	_, _ = text.CheckPlain(source), text.CheckEncoding(text.Sample([]string{source})) // They must not panic.
	blanked, skips, err := finder.Find(prose.Text, prose.Skipped, format == schema.FormatText)
	if err != nil || len(blanked) != len(prose.Text) {
		t.Fatalf("%q: %d bytes became %d, error %v", source, len(prose.Text), len(blanked), err)
	}
	end := 0
	for _, skip := range skips {
		if skip.Start < end || skip.End <= skip.Start || !utf8.ValidString(skip.Of(prose.Text)) || skip.Reason == "" || blanked[end:skip.Start] != prose.Text[end:skip.Start] {
			t.Fatalf("%q as %s: %+v after %d", source, format, skip, end)
		}
		end = skip.End
	}
	for span := range text.Sentences(blanked, en.Language().Splitting, schema.BreaksAuto) {
		if sentence := span.Of(blanked); !utf8.ValidString(sentence) {
			t.Fatalf("%q gives the sentence %q", source, sentence)
		}
	}
}

var formats = []schema.Format{schema.FormatText, schema.FormatHTML, schema.FormatMarkdown}

func TestSkipsAreInOrderAndKeepEveryOffset(t *testing.T) {
	finder, random := newFinder(), rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		var source strings.Builder
		for range 1 + random.IntN(16) {
			source.WriteString(pieces[random.IntN(len(pieces))] + " "[:random.IntN(2)])
		}
		checkSkips(t, finder, source.String(), formats[random.IntN(len(formats))])
	}
}

func FuzzFind(f *testing.F) {
	finder := newFinder()
	f.Add(strings.Join(pieces, " "), uint8(0))
	f.Add("The hen* hid.\nText: Ada Obi\n(Theo báo)\n© 2020\n* A fowl.", uint8(2))
	f.Fuzz(func(t *testing.T, source string, format uint8) {
		checkSkips(t, finder, source, formats[int(format)%len(formats)])
	})
}

// BenchmarkFind shows that the work grows in step with the text, whatever that repeats.
func BenchmarkFind(b *testing.B) {
	finder := newFinder()
	for _, unit := range []string{
		"The hen found a seed in the garden.\n", "[a] ", "[a [", "{{a", "[1] a\n", "Contents\n", "a, 1\n", "Text: Ada Obi\n", "www.a.org. ", "a.", "© a. ",
		"and the hen went on down the long green road\n", "a (1). ", "* a *\n", "Project Gutenberg *** START OF THE PROJECT GUTENBERG a ***\n",
	} {
		for _, size := range []int{1 << 18, 1 << 20} {
			source := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprintf("%.12q/%dKiB", unit, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(source)))
				for b.Loop() {
					_, _, _ = finder.Find(source, nil, true) // A refusal is timed too.
				}
			})
		}
	}
}

func BenchmarkNewFinder(b *testing.B) {
	for b.Loop() {
		newFinder()
	}
}
