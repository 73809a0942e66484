package ar

import (
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer/internal/lang/formula"
)

func dataLines(t *testing.T, name string) []string {
	t.Helper()
	data, err := io.ReadAll(openData(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
}

func TestVerifyRestoredMarksAndOsman(t *testing.T) {
	for name, most := range map[string]struct{ rate, distance float64 }{
		"fadel-validation": {0.035, 3},
		"wikinews-2014":    {0.05, 4}, // a quarter of its lines are short, and one mark moves those by points
	} {
		t.Run(name, func(t *testing.T) {
			gold := dataLines(t, "ar/diacritics/"+name+".txt.xz")
			stripped := make([]string, len(gold))
			for i, paragraph := range gold {
				stripped[i] = withoutMarks(paragraph)
			}
			restored := vocaliser(t)(stripped...)

			var ours, theirs []float64
			var difference, distance float64
			for i := range gold {
				ours = append(ours, *formula.Arabic(countVocalised(nil, restored[i])).Osman)
				theirs = append(theirs, *formula.Arabic(countVocalised(nil, gold[i])).Osman)
				difference += (ours[i] - theirs[i]) / float64(len(gold))
				distance += math.Abs(ours[i]-theirs[i]) / float64(len(gold))
			}
			rate, correlation := markErrorRate(gold, restored), rankCorrelation(ours, theirs)
			t.Logf("error rate %.2f%%; OSMAN: Spearman %.3f, mean difference %.2f, absolute %.2f", 100*rate, correlation, difference, distance)
			if rate > most.rate || correlation < 0.95 || math.Abs(difference) >= 3 || distance >= most.distance {
				t.Errorf("want at most %.1f%%, at least 0.95, under 3 and under %.0f", 100*most.rate, most.distance)
			}
		})
	}
}

// markErrorRate is the share of all letters whose marks differ. Editions differ on
// the kasra under إ, so that is not compared.
func markErrorRate(gold, found []string) float64 {
	marked := regexp.MustCompile("[ء-غف-ي][\u064b-\u0652]*")
	letters := func(lines []string) []string {
		return marked.FindAllString(strings.ReplaceAll(strings.Join(lines, " "), "إِ", "إ"), -1)
	}
	want, got, wrong := letters(gold), letters(found), 0
	for i := range want {
		if want[i] != got[i] {
			wrong++
		}
	}
	return float64(wrong) / float64(len(want))
}

// rankCorrelation is Spearman's, with ties sharing their mean rank.
func rankCorrelation(a, b []float64) float64 {
	centredRanks := func(values []float64) []float64 {
		sorted, ranks := slices.Sorted(slices.Values(values)), make([]float64, len(values))
		for i, value := range values {
			first, _ := slices.BinarySearch(sorted, value)
			after, _ := slices.BinarySearch(sorted, math.Nextafter(value, math.Inf(1)))
			ranks[i] = float64(first+after-len(values)) / 2
		}
		return ranks
	}
	var ab, aa, bb float64
	x, y := centredRanks(a), centredRanks(b)
	for i := range x {
		ab, aa, bb = ab+x[i]*y[i], aa+x[i]*x[i], bb+y[i]*y[i]
	}
	return ab / math.Sqrt(aa*bb)
}

// docs/formulas.md lists the rules that differ. Each count is compared on the
// rows that none of them touches.
func TestVerifyCountsAgainstTheAuthorsProgram(t *testing.T) {
	plain := regexp.MustCompile("^([ء-غف-ي][\u064b-\u0652]*|[،؛:!؟.]? )+[.؟!،]?$")
	shortVowel := regexp.MustCompile("[\u064e-\u0650]")
	oddMarks := regexp.MustCompile("[\u064b-\u0650\u0652][\u064b-\u0652]|\u0651\u0651|ا[\u064c-\u0651]|\u064e[اى]\u064b")
	fiveLetters := regexp.MustCompile("(^|[^ء-ي])[ء-ي]{5}($|[^ء-ي])")
	compared := map[string]int{}
	for _, line := range dataLines(t, "ar/osman-java-2020-counts.tsv")[1:] {
		values := strings.Split(line, "\t")
		text, n := values[0], make([]int, len(values))
		for i := 2; i < len(values); i++ {
			n[i], _ = strconv.Atoi(values[i])
		}
		theirs := schema.Counts{Words: n[2], Sentences: n[3], Syllables: n[4], HardWords: &n[5], ComplexWords: &n[6], FaseehWords: &n[7]}
		compare := func(name string, got, want float64) {
			compared[name]++
			if math.Abs(got-want) > 0.01 { // it has more digits of 24.181 than the paper
				t.Errorf("%s of %s: got %v, want %v", name, text, got, want)
			}
		}
		if osman, err := strconv.ParseFloat(values[1], 64); err == nil && theirs.Words > 0 && theirs.Sentences > 0 {
			compare("OSMAN", *formula.Arabic(theirs).Osman, osman)
		}
		if !plain.MatchString(text) {
			continue
		}
		ours := countVocalised(nil, text)
		if shortVowel.MatchString(text) && !oddMarks.MatchString(text) && *ours.ShortSyllables > 0 {
			compare("syllables", float64(ours.Syllables), float64(theirs.Syllables))
		}
		if strings.ContainsAny(text, "،؛؟") {
			continue
		}
		compare("words", float64(ours.Words), float64(theirs.Words))
		if !fiveLetters.MatchString(withoutMarks(text)) {
			compare("hard words", float64(*ours.HardWords), float64(*theirs.HardWords))
		}
	}
	t.Log("rows compared:", compared)
	for _, name := range []string{"OSMAN", "words", "syllables", "hard words"} {
		if compared[name] < 30 {
			t.Errorf("only %d rows were compared for %s", compared[name], name)
		}
	}
}
