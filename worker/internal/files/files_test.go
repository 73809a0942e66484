package files

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/schema/schematest"
)

// save writes files into a new folder and makes that the working one.
func save(t testing.TB, contents map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range contents {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func encode(t *testing.T, as encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := as.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

// expect checks each input's name and ID, and its text or its error's code.
func expect(t *testing.T, paths []string, options Options, want ...string) {
	t.Helper()
	var got []string
	for input := range Read(paths, options) {
		outcome := input.Document.Text
		if input.Err != nil {
			outcome = string(schema.AsError(input.Err).Code)
		}
		got = append(got, fmt.Sprintf("%s|%s|%s", input.Name, input.Document.ID, outcome))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%q: %s", paths, diff)
	}
}

func TestEncodingsGiveTheSameText(t *testing.T) {
	const text = "نام الطفل."
	little, big := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	for _, c := range []struct {
		as   encoding.Encoding
		flag string
	}{
		{unicode.UTF8, ""}, {unicode.UTF8BOM, ""}, {little, ""}, {big, ""}, {unicode.UTF8BOM, "windows-1256"},
		{charmap.Windows1256, "CP1256"}, {unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "utf-16le"},
	} {
		save(t, map[string]string{"a.txt": encode(t, c.as, text), "b.jsonl": encode(t, c.as, `{"id":"b","text":"`+text+`"}`)})
		expect(t, []string{"."}, Options{Encoding: c.flag}, "a.txt|a.txt|"+text, "b.jsonl:1|b|"+text)
		file, err := Open("a.txt", c.flag)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(file); err != nil || string(got) != text {
			t.Errorf("%v: Open gave %q, %v", c.as, got, err)
		}
		file.Close()
	}
}

func TestErrorsNameTheFileTheCauseAndTheMend(t *testing.T) {
	for _, c := range []struct{ name, content, encoding, want string }{
		{"a.txt", "ab\xe4", "", "a.txt is not UTF-8 (byte 2); save it as UTF-8 or score it apart from UTF-8 files with --encoding"},
		{"a.txt", strings.Repeat("a ", 9000) + "نام الطفل.", "windows-1256", "a.txt is UTF-8, and --encoding windows-1256 would garble it"},
		{"a.md", "It’s mine.", "latin1", "a.md is UTF-8"},
		{"a.txt", "F\x06'\x06E\x06 \x00'\x06D\x06", "", "pass --encoding utf-16le"},
		{"a.txt", "ab\xe4", "utf-8", "a.txt is not UTF-8 (byte 2)"},
		{"a.txt", "ab", "klingon", `--encoding "klingon" is not known`},
		{"a.txt", "a\x00b\x00", "", "pass --encoding utf-16le"},
		{"a.txt", " \n", "", "a.txt is empty"},
		{"a.txt", strings.Repeat("a", schema.MaxTextBytes+1), "", "a.txt has more than 32 MiB"},
		{"a.txt", "%PDF-1.7\n\xe2\xe3", "", "a.txt is a PDF"},
		{"a.rtf", `{\rtf1 a}`, "", "a.rtf is in Rich Text Format"},
		{"a.odt", "PK\x03\x04", "", "a.odt is an archive"},
		{"a.docx", "", "", "a.docx is empty"},
		{"a.jsonl", "\n\n", "", "a.jsonl is empty"},
		{"a.jsonl", "\n{\"id\":\"\xe4\"}", "", "a.jsonl:2 is not UTF-8 (byte 7)"},
		{"a.jsonl", "{\n", "", "on a line of its own"},
		{"a.jsonl", `{"id":"a","txt":"b"}`, "", `a.jsonl:1: unknown field "txt"`},
	} {
		save(t, map[string]string{c.name: c.content})
		inputs := slices.Collect(Read([]string{c.name}, Options{Encoding: c.encoding}))
		if len(inputs) != 1 || inputs[0].Err == nil || !strings.Contains(inputs[0].Err.Error(), c.want) {
			t.Errorf("got %.300v, want an error with %q", inputs, c.want)
		}
	}
}

func TestAStrayZeroByteReadsAsASpace(t *testing.T) {
	save(t, map[string]string{"a.txt": "It ran.\x00It hid.", "b.txt": "It ran.\x00\x00\x00"})
	expect(t, []string{"."}, Options{}, "a.txt|a.txt|It ran. It hid.", "b.txt|b.txt|It ran.   ")
}

func TestASingleByteEncodingTakesASCIIAndLongFiles(t *testing.T) {
	long := strings.Repeat("a ", 9000) + "نام الطفل."
	save(t, map[string]string{"a.txt": "It ran.", "b.txt": encode(t, charmap.Windows1256, long)})
	expect(t, []string{"."}, Options{Encoding: "windows-1256"}, "a.txt|a.txt|It ran.", "b.txt|b.txt|"+long)
}

func TestOpenNamesTheBadByte(t *testing.T) {
	save(t, map[string]string{"a.csv": "ab\xe4c"})
	file, err := Open("a.csv", "")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := io.ReadAll(file); err == nil || !strings.Contains(err.Error(), "a.csv is not UTF-8 (byte 2)") {
		t.Errorf("got %v", err)
	}
}

func TestMessagesAsPeopleSaveThem(t *testing.T) {
	const a, b = `{"id":7,"text":"a"}`, `{"id":"b","text":"b"}`
	save(t, map[string]string{
		"A.JSONL":    "\ufeff" + a + "\r\n\r\n  \r\n{\"id\":\"c\",\r\n\ufeff" + b,
		"mac.ndjson": a + "\r" + b + "\r",
		"one.json":   "{\n  \"id\": 7,\n  \"text\": \"a\"\n}\n",
		"many.json":  "[\n" + a + ",\n" + b + "]",
		"lines.json": a + "\n" + b,
	})
	expect(t, []string{"A.JSONL"}, Options{}, "A.JSONL:1|7|a", "A.JSONL:4|c|invalid_json", "A.JSONL:5|b|b")
	expect(t, []string{"mac.ndjson"}, Options{}, "mac.ndjson:1|7|a", "mac.ndjson:2|b|b")
	expect(t, []string{"one.json", "many.json", "lines.json"}, Options{},
		"one.json|7|a", "many.json#1|7|a", "many.json#2|b|b", "lines.json:1|7|a", "lines.json:2|b|b")
	expect(t, nil, Options{Stdin: strings.NewReader("\n" + a)}, "stdin:2|7|a")
	expect(t, []string{"-"}, Options{Stdin: strings.NewReader("{a} b")}, "stdin|stdin|{a} b")
}

func TestAMessageIsYieldedBeforeTheStreamGoesOn(t *testing.T) {
	stdin, sender := io.Pipe()
	defer sender.Close()
	go fmt.Fprintln(sender, `{"id":"a","text":"b"}`)
	for input := range Read(nil, Options{Stdin: stdin}) {
		if input.Document.ID != "a" {
			t.Errorf("got %+v", input)
		}
		break
	}
}

func TestFoldersGiveKnownFilesInOrderAndFailuresEndNothing(t *testing.T) {
	save(t, map[string]string{"f/b.TXT": "b", "f/a/c.md": "c", "f/.git/d.txt": "d", "f/~$e.docx": "e", "f/g.png": "g", "bare/h.png": "h"})
	expect(t, []string{"gone.txt", "bare", "f"}, Options{},
		"gone.txt|gone.txt|unreadable_file", "bare|bare|unreadable_file", "f/a/c.md|f/a/c.md|c", "f/b.TXT|f/b.TXT|b")
}

func TestFlagsFillOnlyWhatAnInputLeavesUnset(t *testing.T) {
	save(t, map[string]string{"a.HTM": "a", "b.jsonl": `{"id":"b","text":"b","language":"vi","target":2}`})
	inputs := slices.Collect(Read([]string{"."}, Options{Defaults: schema.Document{Language: "ar", Format: "markdown", Target: new(5)}}))
	want := []*schema.Document{
		{ID: "a.HTM", Text: "a", Language: "ar", Format: "html", Target: new(5)},
		{ID: "b", Text: "b", Language: "vi", Format: "markdown", Target: new(2)},
	}
	if diff := cmp.Diff(want, []*schema.Document{inputs[0].Document, inputs[1].Document}); diff != "" {
		t.Error(diff)
	}
}

func TestAPipedPageIsHTMLUnlessAFlagSaysOtherwise(t *testing.T) {
	for flag, want := range map[schema.Format]schema.Format{"": "html", "text": "text"} {
		options := Options{Stdin: strings.NewReader("\n<!DOCTYPE html><p>a"), Defaults: schema.Document{Format: flag}}
		if got := slices.Collect(Read(nil, options))[0].Document.Format; got != want {
			t.Errorf("--format %q gives %q, want %q", flag, got, want)
		}
	}
}

func TestInputsAddUpToTheSize(t *testing.T) {
	save(t, map[string]string{
		"a.txt": "abc", "b.jsonl": strings.Repeat(`{"id":"b","text":"b"}`+"\n", 10_000),
		"c.epub": string(schematest.EPUB("", "<p>a", "<p>b", "<p>c").Zip(t)),
	})
	var sum int64
	for input := range Read([]string{"."}, Options{}) {
		sum += input.Bytes
	}
	if size := Size([]string{"."}); size != sum || Size(nil) != -1 {
		t.Errorf("the inputs have %d bytes, the folder %d and standard input %d", sum, size, Size(nil))
	}
}
