package schema_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/readlevel/readlevel/schema"
)

func TestABadMessageNamesItsCauseAndKeepsItsID(t *testing.T) {
	for _, c := range []struct {
		message, id string
		code        schema.Code
		names       string
	}{
		{`{"id": "a", "text": "x`, "a", schema.InvalidJSON, "not valid JSON"},
		{``, "", schema.InvalidJSON, "not valid JSON"},
		{`["a"]`, "", schema.InvalidJSON, "not a JSON object"},
		{`{"id": "a", "text": "x"} {}`, "a", schema.InvalidJSON, "byte 25"},
		{`{"id": "a", "text": "x", "text": "y"}`, "a", schema.InvalidJSON, `"text" is given twice`},
		{"{\"text\": \"\xe3\xd1\", \"id\": \"a\"}", "a", schema.InvalidEncoding, "byte 10"},
		{`{"id": "a", "text": "\ud83d x"}`, "a", schema.InvalidJSON, "surrogate"},
		{`{"text": "x"}`, "", schema.MissingID, `"id"`},
		{`{"txet": "x", "id": "a"}`, "a", schema.UnknownField, `"txet"`},
		{`{"id": "a", "Text": "x"}`, "a", schema.UnknownField, `"Text"`},
		{`{"id": "a", "text": ""}`, "a", schema.EmptyText, "empty"},
		{`{"id": "a", "sentences": []}`, "a", schema.EmptyText, "empty"},
		{`{"id": "a", "text": "x", "object": "y"}`, "a", schema.InvalidValue, "only one"},
		{`{"id": ["a"], "text": "x"}`, "", schema.InvalidValue, `"id" must be a string`},
		{`{"id": "a", "text": "x", "target": "6"}`, "a", schema.InvalidValue, `"target" must be a whole number`},
		{`{"id": "a", "text": "x", "revision": 1.5}`, "a", schema.InvalidValue, `"revision" must be a whole number`},
		{`{"id": "a", "sentences": ["x", 1]}`, "a", schema.InvalidValue, `"sentences" must be an array of strings`},
		{`{"id": "a", "text": "x", "format": "rtf"}`, "a", schema.InvalidValue, `"rtf"`},
		{`{"id": "a", "text": "x", "include": ["lemmas"]}`, "a", schema.InvalidValue, `"lemmas"`},
		{`{"id": "a", "text": "x", "metadata": 3}`, "a", schema.InvalidValue, `"metadata"`},
		{`{"id": "` + strings.Repeat("a", 2000) + `", "text": "x"}`, "", schema.TooLarge, `"id"`},
	} {
		doc, err := schema.DecodeDocument([]byte(c.message))
		if err == nil {
			t.Errorf("%s was accepted", c.message)
			continue
		}
		got := schema.Failed(doc, err)
		if got.ID != c.id || got.Error.Code != c.code || !strings.Contains(got.Error.Message, c.names) {
			t.Errorf("%.60s\ngave id %q, %+v; want id %q, %s and %q", c.message, got.ID, got.Error, c.id, c.code, c.names)
		}
	}
}

func TestAMessageAsToolsWriteItReadsAsTheCleanOne(t *testing.T) {
	for _, message := range []string{
		"\ufeff{\"id\": \"17\", \"text\": \"نعم\"}\r\n",
		`{"id": 17, "text": "\u0646\u0639\u0645"}`,
		`{"id": "17", "text": "نعم", "language": null, "metadata": null, "sentences": null, "target": null}`,
	} {
		got, err := schema.DecodeDocument([]byte(message))
		if diff := cmp.Diff(&schema.Document{ID: "17", Text: "نعم"}, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", message, err, diff)
		}
	}
}

func TestWholeNumbersMayEndInPointZero(t *testing.T) {
	doc, err := schema.DecodeDocument([]byte(`{"id": "a", "text": "x", "revision": 3.0, "target": 10.0}`))
	if err != nil || *doc.Revision != 3 || *doc.Target != 10 {
		t.Errorf("got %+v, %v", doc, err)
	}
}

func TestMetadataComesBackAsSent(t *testing.T) {
	const metadata = `{"z":12345678901234567890,"a":[1.50,"<b>"]}`
	doc, err := schema.DecodeDocument([]byte(`{"id": "a", "revision": 0, "text": "x", "metadata": ` + metadata + `}`))
	if err != nil {
		t.Fatal(err)
	}
	got, err := schema.Encode(schema.NewResult(doc))
	if want := `{"id":"a","revision":0,"metadata":` + metadata + `}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestBARECLevelsFallIntoThePapersGroups(t *testing.T) {
	scale, _ := schema.KnownScale("barec19")
	for name, groups := range map[string]string{
		"barec7": "1111222334455667777", "barec5": "1111111222233445555", "barec3": "1111111111122333333",
	} {
		for i, group := range groups {
			if got := scale.Coarsen(i + 1)[name]; got != int(group-'0') {
				t.Errorf("level %d is in group %d of %s, want %c", i+1, got, name, group)
			}
		}
	}
}

// Whatever arrives, there is an answer to it that can be sent.
func FuzzDecodeDocument(f *testing.F) {
	f.Add([]byte(`{"id": 7, "revision": 2, "metadata": {"a": [1]}, "sentences": ["x"], "include": ["words"]}`))
	f.Add([]byte("{\"metadata\": {\"a\": \"\xff\", \"a\": 1}, \"id\": \"\xff\"}"))
	f.Fuzz(func(t *testing.T, message []byte) {
		doc, err := schema.DecodeDocument(message)
		result := schema.NewResult(doc)
		if err != nil {
			if result = schema.Failed(doc, err); result.Error.Code == schema.Internal {
				t.Fatalf("%v has no code", err)
			}
		}
		answer, err := schema.Encode(result)
		if err == nil {
			_, err = schema.DecodeResult(answer)
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}
