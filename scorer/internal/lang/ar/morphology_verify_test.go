package ar

import (
	"encoding/csv"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/ulikunitz/xz"

	"github.com/readlevel/readlevel/schema/schematest"
)

// openData opens a file of the data folder, unpacked, until the test ends.
func openData(t *testing.T, name string) io.Reader {
	t.Helper()
	data := schematest.DataFolder(t)
	file, err := os.Open(filepath.Join(data, name))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	var content io.Reader = file
	if filepath.Ext(name) == ".xz" {
		if content, err = xz.NewReader(file); err != nil {
			t.Fatal(err)
		}
	}
	return content
}

// annotated reads a CSV file of the data folder, as rows by column name.
func annotated(t *testing.T, name string) []map[string]string {
	t.Helper()
	records, err := csv.NewReader(openData(t, name)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	rows := make([]map[string]string, len(records)-1)
	for i, record := range records[1:] {
		rows[i] = map[string]string{}
		for column, value := range record {
			rows[i][records[0][column]] = value
		}
	}
	return rows
}

// agreement counts the Arabic words whose analysis is the annotated one.
type agreement struct{ same, all int }

var d3tokWord = regexp.MustCompile(`(?:[ء-ي]+\+ )*[ء-ي]+(?: \+[ء-ي]+)*`)

// add compares the Arabic words of two views of a sentence. If their numbers
// differ, none agrees.
func (a *agreement) add(got, want string) {
	gotWords, wantWords := d3tokWord.FindAllString(got, -1), d3tokWord.FindAllString(want, -1)
	a.all += len(wantWords)
	for i, word := range wantWords {
		if len(gotWords) == len(wantWords) && gotWords[i] == word {
			a.same++
		}
	}
}

func (a *agreement) require(t *testing.T, least float64) {
	t.Helper()
	share := float64(a.same) / float64(a.all)
	t.Logf("%.2f%% of %d words agree", 100*share, a.all)
	if a.all == 0 || share < least {
		t.Errorf("want at least %.1f%%", 100*least)
	}
}

func TestVerifyWordAgreesWithBAREC(t *testing.T) {
	var words agreement
	for _, row := range annotated(t, "ar/barec/agreement-subset.csv") {
		words.add(wordVariant(row["Sentence"]), row["Word"])
	}
	words.require(t, 0.999)
}

func TestVerifyD3TokAgreesWithBARECDev(t *testing.T) {
	rows := annotated(t, "ar/barec/agreement-subset.csv")
	a := builtInAnalyzer(t)
	var words agreement
	for _, row := range rows {
		if row["split"] == "dev" && row["Source"] != "WikiNews" {
			words.add(view("d3tok", analyzeOne(t, a, row["Sentence"])), row["D3Tok"])
		}
	}
	words.require(t, 0.95)
}

func TestVerifyLemmasAgreeWithHeldOutWikiNews(t *testing.T) {
	texts, lemmas := map[int]string{}, map[int]string{}
	for _, row := range annotated(t, "ar/morphology/wikinews-lemmas.csv.xz") {
		sentence, err := strconv.Atoi(row["sentence_index"])
		if err != nil {
			t.Fatal(err)
		}
		// The trainer's rule for what it holds out.
		if crc32.ChecksumIEEE([]byte("wikinews-"+strconv.Itoa(sentence/10)))%5 == 0 {
			texts[sentence] += row["word"] + " "
			lemmas[sentence] += row["gold_lex"] + " "
		}
	}
	a := builtInAnalyzer(t)
	var words agreement
	for sentence, text := range texts {
		words.add(wordVariant(view("lex", analyzeOne(t, a, text))), wordVariant(lemmas[sentence]))
	}
	words.require(t, 0.92)
}
