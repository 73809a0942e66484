package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/worker"
	"github.com/readlevel/readlevel/worker/internal/eval"
)

const samples = "../../../docs/samples/"

// command runs the command line in this process.
func command(t *testing.T, stdin string, args ...string) (stdout, stderr string, status int) {
	var out, complaints strings.Builder
	status = run(&session{ctx: t.Context(), stdin: strings.NewReader(stdin), stdout: &out, stderr: &complaints}, args)
	return out.String(), complaints.String(), status
}

func decodeLines[T any](t *testing.T, output string) []T {
	t.Helper()
	var values []T
	for line := range strings.Lines(output) {
		var value T
		if err := json.Unmarshal([]byte(line), &value); err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	return values
}

func TestScoreKeepsTheOrderOfItsInputsAndGoesOnPastBadOnes(t *testing.T) {
	messages := slices.Insert(stories(1200), 600, `{"id": "story-bad", "text": "123"}`, "not JSON")
	stdout, _, status := command(t, strings.Join(messages, "\n"), "score", "--json", "-", "missing.txt", samples+"ar-1-kitten.txt")
	results := decodeLines[schema.Result](t, stdout)
	if status != statusFailed || len(results) != 1204 {
		t.Fatalf("exit status %d with %d results", status, len(results))
	}
	for place, code := range map[int]schema.Code{600: schema.EmptyText, 601: schema.InvalidJSON, 1202: schema.UnreadableFile} {
		if err := results[place].Error; err == nil || err.Code != code {
			t.Errorf("result %d has %+v, want %s", place, err, code)
		}
	}
	for i, result := range slices.Concat(results[:600], results[602:1202]) {
		if result.ID != fmt.Sprint("story-", i) || result.Level == 0 {
			t.Fatalf("story %d has level %d as %q", i, result.Level, result.ID)
		}
	}
}

func TestExitStatuses(t *testing.T) {
	for _, c := range []struct {
		args string
		want int
		says string
	}{
		{"score --target 10 " + samples + "ar-1-kitten.txt", 0, "within target 10"},
		{"score --target 10 " + samples + "ar-3-water.txt", statusAboveTarget, "above target 10"},
		{"score --target 10 " + samples + "ar-3-water.txt missing.txt", statusFailed, "missing.txt does not exist"},
		{"score --include lemmas", statusFailed, `"include" cannot be "lemmas"`},
		{"score --json --csv", statusUsage, "--csv"},
		{"models", 0, "barec19 (1-19)"},
	} {
		if stdout, stderr, status := command(t, "", strings.Fields(c.args)...); status != c.want || !strings.Contains(stdout+stderr, c.says) {
			t.Errorf("%s: exit status %d, want %d and %q in\n%s%s", c.args, status, c.want, c.says, stdout, stderr)
		}
	}
}

func TestFeaturesGiveTheVariantsAndTheGraphsInputs(t *testing.T) {
	stdout, stderr, _ := command(t, "وَبِالْقَلَمِ كتبت.", "features", "-l", "ar", "--variant", "word,d3tok", "--inputs")
	lines := decodeLines[exported](t, stdout)
	if len(lines) != 1 || len(lines[0].Sentences) != 1 {
		t.Fatal(stdout, stderr)
	}
	sentence := lines[0].Sentences[0]
	for variant, want := range map[string]string{"word": "وبالقلم كتبت", "d3tok": "و+ ب+ ال+ قلم كتبت"} {
		if got := strings.Join(sentence.Variants[variant]["text"], " "); got != want {
			t.Errorf("%s is %q, want %q", variant, got, want)
		}
	}
	if ids := sentence.Inputs[0].IDs; len(ids) == 0 || len(ids)%2 != 0 || slices.Min(ids) < 1 {
		t.Errorf("two tokens have the ids %v", ids)
	}
}

func TestEvalFindsABundleRightOnItsOwnLevels(t *testing.T) {
	sentences := []string{"بابا", "شرب الولد الحليب.", "تواجه الأقاليم القاحلة تحديات متفاقمة ناجمة عن استنزاف المياه الجوفية."}
	scored, _, _ := command(t, strings.Join(sentences, "\n"), "score", "--json", "--line-breaks", "sentence")
	table := "Sentence;Level\n"
	for i, sentence := range decodeLines[schema.Result](t, scored)[0].Sentences {
		table += fmt.Sprintf("%s;%d\n", sentences[i], sentence.Level)
	}
	path := filepath.Join(t.TempDir(), "gold.csv")
	if err := os.WriteFile(path, []byte("\ufeff"+table), 0o600); err != nil {
		t.Fatal(err)
	}
	stdout, stderr, _ := command(t, "", "eval", "--json", path)
	if reports := decodeLines[eval.Report](t, stdout); len(reports) != 1 || reports[0].Sentences.Count != 3 || reports[0].Sentences.Accuracy != 1 {
		t.Error(stdout, stderr)
	}
}

func TestEverySettingIsInTheManual(t *testing.T) {
	var manual []byte
	for _, page := range must(filepath.Glob("../../../docs/*.md"))(t) {
		manual = append(manual, must(os.ReadFile(page))(t)...)
	}
	for _, name := range worker.Variables() {
		if !strings.Contains(string(manual), "`"+name+"`") {
			t.Errorf("no page describes %s", name)
		}
	}
}

// exported is what the tests read of the output of `readlevel features`.
type exported struct {
	Sentences []struct {
		Variants map[string]map[string][]string `json:"variants"`
		Tokens   []any                          `json:"tokens"`
		Inputs   []struct {
			IDs []int32 `json:"ids"`
		} `json:"inputs"`
	} `json:"sentences"`
	Error *schema.Error `json:"error"`
}

func TestKnownWordsComeFromAFlagAndFromAFile(t *testing.T) {
	list := filepath.Join(t.TempDir(), "known.txt")
	if err := os.WriteFile(list, []byte("\ufeffgargoyle\r\n\r\n parapet \r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const text = "The gargoyles on the parapet saw an edifice."
	if stdout, _, _ := command(t, text, "score", "-s", "-l", "en", "-t", "1"); !strings.Contains(stdout, "hard words: gargoyles, parapet, edifice") {
		t.Errorf("with no known words: %s", stdout)
	}
	if stdout, stderr, _ := command(t, text, "score", "-s", "-l", "en", "-t", "1", "-k", "edifice", "--known-words-file", list); stdout == "" || strings.Contains(stdout, "hard words") {
		t.Errorf("with all three known: %s%s", stdout, stderr)
	}
	if _, stderr, status := command(t, text, "score", "--known-words-file", "missing.txt"); status != statusUsage || !strings.Contains(stderr, "missing.txt") {
		t.Errorf("a missing file gives status %d and %s", status, stderr)
	}
}
