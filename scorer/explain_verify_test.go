package scorer_test

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/schema/schematest"
	"github.com/readlevel/readlevel/scorer"
)

// storyTargets are levels of about the third school year.
var storyTargets = map[string]int{"ar": 9, "vi": 4, "en": 4}

// unreadStories returns up to 170 children's stories of a language that were not read in writing its easier words.
func unreadStories(t *testing.T, language string) (texts []string) {
	odd := func(rows []passage) (kept []passage) {
		for i := 1; i < len(rows); i += 2 {
			kept = append(kept, rows[i])
		}
		return kept
	}
	rows := slices.DeleteFunc(readPassages(t, "picture-book-levels"), func(p passage) bool { return p.Language != language })
	switch language {
	case "ar":
		rows = append(readPassages(t, "ar/text/picture-books"), odd(readPassages(t, "ar/text/generated-stories"))...)
	case "vi":
		rows = append(readPassages(t, "vi/text/picture-books"), odd(readPassages(t, "vi/primary"))...)
	case "en":
		rows = append(rows, odd(englishBooks(t))...)
	}
	rand.New(rand.NewPCG(3, 4)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	for _, row := range rows[:min(len(rows), 170)] {
		texts = append(texts, row.Text)
	}
	return texts
}

// englishBooks returns the passages of picture books, school readers and old novels.
func englishBooks(t *testing.T) (rows []passage) {
	for line := range bytes.Lines(schematest.Data(t, "en/teacher-labels.jsonl.xz")) {
		var row struct {
			Source    string    `json:"source"`
			Sentences []passage `json:"sentences"`
		}
		if err := json.Unmarshal(line, &row); err != nil {
			t.Fatal(err)
		}
		if source, _, _ := strings.Cut(row.Source, "-"); slices.Contains([]string{"storybooks", "mcguffey", "gutenberg"}, source) {
			var text strings.Builder
			for _, sentence := range row.Sentences {
				text.WriteString(sentence.Text + " ")
			}
			rows = append(rows, passage{Text: text.String()})
		}
	}
	return rows
}

// storySentences levels the stories, with offsets in bytes from each sentence's start.
func storySentences(t *testing.T, s *scorer.Scorer, language string) (sentences []schema.Sentence) {
	var texts []string
	for _, story := range unreadStories(t, language) {
		result, err := s.Score(t.Context(), &schema.Document{ID: "a", Language: language, Text: story, Include: []schema.Include{schema.IncludeText}})
		if err != nil {
			continue // A few rows have no words, or no tone marks.
		}
		for _, sentence := range result.Sentences {
			texts = append(texts, sentence.Text)
		}
	}
	include := append([]schema.Include{schema.IncludeText, schema.IncludeWords, schema.IncludeProbabilities}, explained...)
	return score(t, s, schema.Document{Language: language, Sentences: texts, Target: new(storyTargets[language]), Offsets: schema.OffsetsUTF8, Include: include}).Sentences
}

// easyWords stand in for a hard word of each part of speech, so that the length stays the same.
var easyWords = map[string]map[string]string{
	"ar": {"VERB": "ذهب", "ADJ": "كبير", "": "بيت"},
	"vi": {"VERB": "đi", "ADJ": "to", "": "nhà"},
	"en": {"VERB": "go", "ADJ": "big", "ADV": "well", "": "thing"},
}

// without returns a sentence without the trait that a reason names, or its two halves.
func without(language string, s schema.Sentence, r schema.Reason) []string {
	if r.Start == nil {
		middle := s.Words[len(s.Words)/2].Start
		return []string{s.Text[:middle], s.Text[middle:]}
	}
	var word schema.Word
	if at := slices.IndexFunc(s.Words, func(w schema.Word) bool { return w.Start == *r.Start }); at >= 0 {
		word = s.Words[at]
	}
	end, instead := *r.End, ""
	switch r.Code {
	case schema.ReasonHardWord, schema.ReasonHardestWord, schema.ReasonAcademicWord, schema.ReasonSinoVietnamese:
		if instead = easyWords[language][word.POS]; instead == "" {
			instead = easyWords[language][""]
		}
		if base := slices.IndexFunc(word.Segments, func(segment string) bool { return !strings.HasSuffix(segment, "+") }); base > 0 {
			instead = strings.ReplaceAll(strings.Join(word.Segments[:base], ""), "+", "") + instead // Proclitics stay.
		}
	case schema.ReasonDual:
		instead = word.Lemma
	case schema.ReasonAttachedPronoun:
		instead = strings.ReplaceAll(strings.Join(word.Segments[:len(word.Segments)-1], ""), "+", "")
	case schema.ReasonPassive:
		if end = word.End; end == *r.End { // Arabic has no auxiliary to leave out.
			instead = word.Lemma
		}
	default:
	}
	return []string{s.Text[:*r.Start] + instead + s.Text[end:]}
}

func expectedLevel(s schema.Sentence) (level float64) {
	for i, p := range s.Probabilities {
		level += float64(i+1) * float64(p)
	}
	return level
}

func TestVerifyReasonsAreWhatMovesTheModel(t *testing.T) {
	type sample struct {
		sentence schema.Sentence
		reason   schema.Reason
	}
	s := open(t, scorer.Options{})
	for language := range storyTargets {
		var samples []sample
		hard, covered := 0, 0
		for _, sentence := range storySentences(t, s, language) {
			for _, word := range sentence.Words {
				if word.Above && slices.Contains([]string{"NOUN", "VERB", "ADJ", "ADV"}, word.POS) {
					hard, covered = hard+1, covered+min(1, len(word.Suggestions))
				}
			}
			if sentence.Above && len(sentence.Reasons) == 0 {
				t.Errorf("%q has no reason", sentence.Text)
			}
			for _, reason := range sentence.Reasons {
				if sentence.Above {
					samples = append(samples, sample{sentence, reason})
				}
			}
		}
		rand.New(rand.NewPCG(7, 8)).Shuffle(len(samples), func(i, j int) { samples[i], samples[j] = samples[j], samples[i] })
		samples = samples[:min(len(samples), 600)] // A share of 200 varies by three points.
		lowered, tried, total := map[schema.ReasonCode]int{}, map[schema.ReasonCode]int{}, 0
		for _, each := range samples {
			doc := schema.Document{Language: language, Sentences: without(language, each.sentence, each.reason), Include: []schema.Include{schema.IncludeProbabilities}}
			tried[each.reason.Code]++
			// A hundredth of a level is more than rounding can give.
			if !slices.ContainsFunc(score(t, s, doc).Sentences, func(after schema.Sentence) bool { return expectedLevel(after) > expectedLevel(each.sentence)-0.01 }) {
				lowered[each.reason.Code]++
				total++
			}
		}
		for _, code := range slices.Sorted(maps.Keys(tried)) {
			t.Logf("%s %s: %d of %d", language, code, lowered[code], tried[code])
		}
		t.Logf("%s: %d of %d reasons lower the score; %d of %d hard words (%.0f%%) have a suggestion",
			language, total, len(samples), covered, hard, 100*float64(covered)/float64(hard))
		if 100*total < 80*len(samples) {
			t.Errorf("%s: removing the trait lowers the score for only %d of %d reasons", language, total, len(samples))
		}
	}
}

func TestVerifySuggestionsAreWordsThatPeopleChose(t *testing.T) {
	var items [][]string
	var texts []string
	for i, line := range strings.Split(strings.TrimSpace(string(schematest.Data(t, "en/benchls.tsv.xz"))), "\n") {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); i%2 == 0 { // The odd lines, counted from 1.
			items, texts = append(items, fields), append(texts, fields[0])
		}
	}
	doc := schema.Document{Language: "en", Sentences: texts, Offsets: schema.OffsetsUTF8, Include: []schema.Include{schema.IncludeSuggestions}}
	hits := 0
	for i, sentence := range score(t, open(t, scorer.Options{}), doc).Sentences {
		position, err := strconv.Atoi(items[i][2])
		if err != nil {
			t.Fatal(err)
		}
		start := len(strings.Join(strings.SplitAfter(texts[i], " ")[:position], ""))
		chosen := func(s schema.Suggestion) bool {
			return slices.ContainsFunc(items[i][3:], func(answer string) bool {
				return strings.HasSuffix(strings.ToLower(answer), ":"+strings.ToLower(s.Text))
			})
		}
		if slices.ContainsFunc(sentence.Words, func(w schema.Word) bool { return w.Start == start && slices.ContainsFunc(w.Suggestions, chosen) }) {
			hits++
		}
	}
	t.Logf("%d of %d items", hits, len(items))
	if 100*hits < 55*len(items) {
		t.Errorf("a word that people chose is among the first three for only %d of %d items", hits, len(items))
	}
}
