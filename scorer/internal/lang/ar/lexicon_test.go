package ar

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/scorer/internal/model/bundle"
)

// morphologyWith returns a library whose morphology has one word, and other
// content in one file.
func morphologyWith(t *testing.T, name, content string) *bundle.Library {
	t.Helper()
	files := map[string]string{
		"lemmas.tsv.gz":    "بَيْت\tnoun\tبيت\tNOUN\t9\n",
		"stems.tsv.gz":     "بيت\tnominal\t0\t0\n",
		"paradigms.tsv.gz": "0\t\t\t\t\tpa-s\tsingular\n",
		"frequencies.bin":  "",
		"ranker.bin.gz":    string(make([]byte, len(ranker{}))),
	}
	files[name] = content
	dir := t.TempDir()
	manifest := bundle.Manifest{Format: bundle.Format, Name: morphologyBundle, Language: "ar", Files: map[string]string{}}
	var faults error
	for name, content := range files {
		stored := bytes.NewBufferString(content)
		if filepath.Ext(name) == ".gz" {
			stored.Reset()
			packer := gzip.NewWriter(stored)
			_, err := packer.Write([]byte(content))
			faults = errors.Join(faults, err, packer.Close())
		}
		manifest.Files[name] = fmt.Sprintf("%x", sha256.Sum256(stored.Bytes()))
		faults = errors.Join(faults, os.WriteFile(filepath.Join(dir, name), stored.Bytes(), 0o600))
	}
	data, err := json.Marshal(manifest)
	faults = errors.Join(faults, err, os.WriteFile(filepath.Join(dir, "manifest.json"), data, 0o600))
	library, err := bundle.NewLibrary(dir, nil)
	if err := errors.Join(faults, err); err != nil {
		t.Fatal(err)
	}
	return library
}

func TestAUsersMorphologyTakesThePlaceOfTheBuiltIn(t *testing.T) {
	loaded, err := newAnalyzer(morphologyWith(t, "frequencies.bin", ""))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := view("d3tok", analyzeOne(t, loaded.(*analyzer), "والبيت والباب")), "و+ ال+ بيت والباب"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAMalformedMorphologyNamesItsFile(t *testing.T) {
	for _, c := range []struct{ name, content, cause string }{
		{"lemmas.tsv.gz", "بَيْت\tnoun\n", "line 1: it has 2 columns"},
		{"lemmas.tsv.gz", "بَيْت\tnoun\tبيت\tNOUN\t9999\n", "out of range"},
		{"stems.tsv.gz", "بيت\tnominal\t1\t0\n", `there is no lemma "1"`},
		{"paradigms.tsv.gz", "0\t\t\t\t\tx\tsingular\n", "no kind of clitic"},
		{"frequencies.bin", "12345", "32-bit numbers"},
		{"frequencies.bin", "22221111", "sorted"},
		{"ranker.bin.gz", "123", "3 weights"},
	} {
		_, err := newAnalyzer(morphologyWith(t, c.name, c.content))
		if err == nil || !strings.Contains(err.Error(), c.name) || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.cause)
		}
	}
}
