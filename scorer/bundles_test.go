package scorer_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/schema/schematest"
	"github.com/readlevel/readlevel/scorer"
	"github.com/readlevel/readlevel/scorer/internal/infer/onnx"
	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// contrasts gives each language an easy sentence and a hard one.
func contrasts() map[string][2]string {
	return map[string][2]string{
		"ar": {easyArabic, hardArabic},
		"vi": {"Bé ăn cơm với mẹ.", "Cơ quan có thẩm quyền chịu trách nhiệm thẩm định hồ sơ và ban hành quyết định phê duyệt quy hoạch theo quy định của pháp luật hiện hành."},
		"en": {"The cat is on the bed.", "Notwithstanding the unprecedented volatility of commodity markets, regulators have been reluctant to impose stringent constraints on speculative derivatives."},
	}
}

func TestEveryBuiltInBundleConforms(t *testing.T) {
	s := open(t, scorer.Options{})
	if err := s.Warm(t.Context()); err != nil {
		t.Fatal(err)
	}
	var size int64
	for _, m := range s.Models() {
		size += m.Bytes
		if card, err := os.ReadFile(filepath.Join("internal", "model", "bundle", "builtin", m.Name, "MODEL_CARD.md")); err != nil || !bytes.Contains(bytes.ToLower(card), []byte("limits")) {
			t.Errorf("%s has no card that gives its limits: %v", m.Name, err)
		}
		if m.Scale != nil {
			t.Run(m.Name, func(t *testing.T) { conform(t, s, m) })
		}
	}
	if size >= 32<<20 {
		t.Errorf("the built-in bundles take %d bytes", size)
	}
}

func conform(t *testing.T, s *scorer.Scorer, m scorer.Model) {
	easy, hard := contrasts()[m.Language][0], contrasts()[m.Language][1]
	text := func(text string) *schema.Result { return score(t, s, schema.Document{Model: m.Name, Text: text}) }
	if low, high := text(easy), text(hard); low.Level >= high.Level || low.TypicalLevel >= high.TypicalLevel {
		t.Errorf("the easy sentence has level %d (%d) and the hard one %d (%d)", low.Level, low.TypicalLevel, high.Level, high.TypicalLevel)
	}
	if story := easy + " " + hard + "\n"; text(story).Level != text(strings.Repeat(story, 10)).Level {
		t.Error("a story told ten times changes its level")
	}

	if adorned := text("🌙 " + easy + " 👍🏽❤️"); !slices.Equal(sentenceLevels(adorned), sentenceLevels(text(easy))) {
		t.Errorf("emoji change the levels to %v", sentenceLevels(adorned))
	}

	include := []schema.Include{schema.IncludeWords, schema.IncludeProbabilities, schema.IncludeFormulas}
	sentences := append(shuffled(rand.New(rand.NewPCG(1, 2)), easy+" "+hard, 60, 30), easy, hard)
	whole := score(t, s, schema.Document{Model: m.ID, Sentences: sentences, Include: include, Target: new(1)})
	body, err := schema.Encode(whole)
	if err == nil {
		err = schematest.Load(t).Check(schema.Results, "", nil, body)
	}
	if err != nil {
		t.Error(err)
	}
	roundAlike := func(a, b float32) bool { return max(a-b, b-a) < 1.5e-4 }
	for i, among := range whole.Sentences {
		// The easy sentence stands by so that the language can be told.
		alone := score(t, s, schema.Document{Model: m.Name, Sentences: []string{sentences[i], easy}, Include: include}).Sentences[0]
		if alone.Level != among.Level || !slices.EqualFunc(alone.Probabilities, among.Probabilities, roundAlike) {
			t.Errorf("%q depends on its neighbours: %v alone, %v among them", sentences[i], alone.Probabilities, among.Probabilities)
		}
		var sum float64
		for _, p := range among.Probabilities {
			sum += float64(p)
		}
		if math.Abs(sum-1) > 0.01 || slices.ContainsFunc(among.Words, func(w schema.Word) bool { return w.Level < 1 || w.Lemma == "" }) {
			t.Errorf("%q has probabilities that sum to %v, or a word without a lemma or level: %+v", sentences[i], sum, among.Words)
		}
	}
}

// ownBundle is a copy of ar-barec in a model folder.
type ownBundle struct {
	bundle.Manifest
	t           *testing.T
	dir, folder string
}

func copyBundle(t *testing.T) *ownBundle {
	b := &ownBundle{t: t, dir: t.TempDir()}
	b.folder = filepath.Join(b.dir, "own")
	b.must(os.CopyFS(b.folder, os.DirFS(filepath.Join("internal", "model", "bundle", "builtin", "ar-barec"))))
	b.must(json.Unmarshal(b.read("manifest.json"), &b.Manifest))
	return b
}

func (b *ownBundle) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *ownBundle) read(name string) []byte {
	data, err := os.ReadFile(filepath.Join(b.folder, name))
	b.must(err)
	return data
}

// write returns name.
func (b *ownBundle) write(name string, data []byte) string {
	b.must(os.WriteFile(filepath.Join(b.folder, name), data, 0o600))
	return name
}

// replace writes a file with a checksum that holds, and returns its name.
func (b *ownBundle) replace(name string, data []byte) string {
	b.Files[name] = fmt.Sprintf("%x", sha256.Sum256(data))
	b.save()
	return b.write(name, data)
}

func (b *ownBundle) save() string {
	data, err := json.Marshal(b.Manifest)
	b.must(err)
	return b.write("manifest.json", data)
}

func (b *ownBundle) graph() string { return b.Graphs[b.Levels.Members[0].Graph].File }

func TestABadBundleStopsTheStartAndNamesItsFile(t *testing.T) {
	for why, damage := range map[string]func(*ownBundle) (file string){
		"a cut graph":     func(b *ownBundle) string { return b.write(b.graph(), b.read(b.graph())[:999]) },
		"a missing graph": func(b *ownBundle) string { b.must(os.Remove(filepath.Join(b.folder, b.graph()))); return b.graph() },
		"no manifest": func(b *ownBundle) string {
			b.must(os.Remove(filepath.Join(b.folder, "manifest.json")))
			return "manifest.json"
		},
		"a broken manifest": func(b *ownBundle) string { return b.write("manifest.json", []byte(`{"format": 1,`)) },
		"a later format":    func(b *ownBundle) string { b.Format++; return b.save() },
		"another scale":     func(b *ownBundle) string { b.Levels.Scale = schema.Scale{Name: "onestop3"}; return b.save() },
		"another language":  func(b *ownBundle) string { b.Language = "fr"; return b.save() },
		"another variant":   func(b *ownBundle) string { b.Levels.Members[0].Input.Variant = "roots"; return b.save() },
		"no graph at all":   func(b *ownBundle) string { return b.replace(b.graph(), []byte("not ONNX")) },
		"another graph":     func(b *ownBundle) string { return b.replace(b.graph(), onnx.EchoGraph()) },
		"a bad lexicon": func(b *ownBundle) string {
			b.Levels.Lexicon = &bundle.Lexicon{File: "levels.tsv", Unknown: 1}
			return b.replace("levels.tsv", []byte("باب\t20\n"))
		},
		"another vocabulary": func(b *ownBundle) string {
			b.Levels.Members[0].Input.Vocabularies[0].File = "more.txt"
			b.replace("more.txt", bytes.Repeat([]byte("x\n"), 500_000))
			return b.graph()
		},
	} {
		t.Run(why, func(t *testing.T) {
			b := copyBundle(t)
			file := filepath.Join(b.folder, damage(b))
			s, err := scorer.New(scorer.Options{ModelDir: b.dir, Device: scorer.CPU})
			if err == nil {
				defer s.Close()
				err = s.Warm(t.Context())
			}
			if err == nil || !strings.Contains(err.Error(), file) {
				t.Errorf("got %v, want an error that names %s", err, file)
			}
		})
	}
}

func TestAUsersBundleServesBesideOrInPlaceOfABuiltInOne(t *testing.T) {
	b := copyBundle(t)
	b.Name, b.Levels.Default, b.Levels.Lexicon = "house", false, nil
	b.save()
	s := open(t, scorer.Options{ModelDir: b.dir})
	doc := schema.Document{Language: "ar", Text: hardArabic, Include: []schema.Include{schema.IncludeWords}}
	builtIn := score(t, s, doc)
	doc.Model = "house"
	named := score(t, s, doc)
	if !strings.HasPrefix(builtIn.Model, "ar-barec@") || !strings.HasPrefix(named.Model, "house@") {
		t.Errorf("the default is %s and the named one %s", builtIn.Model, named.Model)
	}
	if named.Model = builtIn.Model; sameResult(builtIn, named) != "" {
		t.Errorf("a copy that borrows the lexicon differs:\n%s", sameResult(builtIn, named))
	}

	b.Levels.Default, doc.Model = true, ""
	b.save()
	if got := score(t, open(t, scorer.Options{ModelDir: b.folder}), doc).Model; !strings.HasPrefix(got, "house@") {
		t.Errorf("the default is %s", got)
	}
}
