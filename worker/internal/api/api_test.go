package api_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/scorer"
)

func TestAPI(t *testing.T) {
	s := startWorker(t)
	stream, _ := s.client(t, "default")
	overStream := func(t *testing.T, doc *schema.Document) *schema.Result {
		t.Helper()
		result, err := stream.Score(t.Context(), doc)
		check(t, err)
		return result
	}

	t.Run("JSON gives the result of JetStream, alone, as a draft and in an array", func(t *testing.T) {
		samples, err := filepath.Glob("../../../docs/samples/*.txt")
		check(t, err)
		var docs []*schema.Document
		for _, path := range samples {
			text, err := os.ReadFile(path)
			check(t, err)
			docs = append(docs, &schema.Document{ID: path, Text: string(text), Target: new(2), Include: []schema.Include{schema.IncludeWords}})
		}
		docs = append(docs, &schema.Document{ID: "refused", Text: "12345"})
		array := s.post(t, "/v1/score", encode(t, slices.Repeat(docs, 15)), jsonType).results(t)
		if len(samples) == 0 || len(array) != 15*len(docs) {
			t.Fatalf("%d results for 15 times %d documents", len(array), len(docs))
		}
		for i, doc := range docs {
			want := overStream(t, doc)
			sameLevels(t, s.post(t, "/v1/score", encode(t, doc), jsonType).result(t), want)
			sameLevels(t, s.post(t, "/v1/draft", encode(t, doc), jsonType).result(t), want)
			sameLevels(t, array[i], want)
			sameLevels(t, array[14*len(docs)+i], want)
		}
	})

	t.Run("the body is the text and the query has its fields", func(t *testing.T) {
		const arabic = "نام الطفل في سريره. طلع القمر فوق البيت."
		legacy, _ := charmap.Windows1256.NewEncoder().String(arabic)
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(arabic)
		for _, c := range []struct {
			query, contentType, body string
			want                     schema.Document
		}{
			{"", "application/x-www-form-urlencoded", story, schema.Document{ID: "document", Text: story}},
			{"", "application/x-www-form-urlencoded", `{"id": "a", "text": "` + story + `"}`, schema.Document{ID: "a", Text: story}},
			{"", "text/plain;charset=UTF-8", `{"id": "a", "text": "` + story + `"}`, schema.Document{ID: "a", Text: story}},
			{"?id=a", "text/html", "<p>" + story, schema.Document{ID: "a", Text: "<p>" + story, Format: schema.FormatHTML}},
			{"?id=a&format=markdown", "text/plain", "# " + story, schema.Document{ID: "a", Text: "# " + story, Format: schema.FormatMarkdown}},
			{"?id=a", "text/plain; charset=windows-1256", legacy, schema.Document{ID: "a", Text: arabic}},
			{"?id=a", "text/plain", wide, schema.Document{ID: "a", Text: arabic}},
			{"?id=007&target=1&revision=4&include=words,text&include=formulas&metadata=%7B%22shelf%22:2%7D", "text/plain", story, schema.Document{
				ID: "007", Text: story, Target: new(1), Revision: new(int64(4)), Metadata: json.RawMessage(`{"shelf":2}`),
				Include: []schema.Include{schema.IncludeWords, schema.IncludeText, schema.IncludeFormulas},
			}},
		} {
			reply := s.post(t, "/v1/score"+c.query, c.body, "Content-Type: "+c.contentType)
			reply.expect(t, c.contentType, http.StatusOK, "")
			sameLevels(t, reply.result(t), overStream(t, &c.want))
		}
	})

	t.Run("errors keep their codes", func(t *testing.T) {
		const plain, unlabelled = "Content-Type: text/plain", "Content-Type: application/x-www-form-urlencoded"
		wide := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
			body, _ := unicode.UTF16(order, mark).NewEncoder().String(`{"id": "a", "text": "` + story + `"}`)
			return body
		}
		for _, c := range []struct {
			target, body, header string
			status               int
			code                 schema.Code
		}{
			{"/v1/score", "{", jsonType, 400, schema.InvalidJSON},
			{"/v1/score", `[{"id": "a"},`, jsonType, 400, schema.InvalidJSON},
			{"/v1/score", `[] []`, jsonType, 400, schema.InvalidJSON},
			{"/v1/score", `{"text": "Hello."}`, jsonType, 400, schema.MissingID},
			{"/v1/score?target=2", `{"id": "a", "text": "Hello."}`, jsonType, 400, schema.InvalidValue},
			{"/v1/score", `{"id": "a", "text": "Hello.", "format": "pdf"}`, jsonType, 400, schema.InvalidValue},
			{"/v1/score", `{"id": "a", "object": "book"}`, jsonType, 422, schema.UnsupportedOption},
			{"/v1/score?colour=red", story, plain, 400, schema.UnknownField},
			{"/v1/score?target=easy", story, plain, 400, schema.InvalidValue},
			{"/v1/score?target=1&target=2", story, plain, 400, schema.InvalidValue},
			{"/v1/score?object=book", story, plain, 400, schema.InvalidValue},
			{"/v1/score", story + "\xe9", "Content-Type: text/plain; charset=utf-8", 400, schema.InvalidEncoding},
			{"/v1/score", "", plain, 422, schema.EmptyText},
			{"/v1/score?language=fr", story, plain, 422, schema.UnsupportedLanguage},
			{"/v1/score?model=none", story, plain, 422, schema.UnknownModel},
			{"/v1/score", story, "Content-Type: multipart/form-data; boundary=x", 415, schema.UnsupportedMediaType},
			{"/v1/score", "text=The+rabbit+slept.&id=a", "Content-Type: application/x-www-form-urlencoded", 415, schema.UnsupportedMediaType},
			{"/v1/score", "text=The rabbit slept.", unlabelled, 415, schema.UnsupportedMediaType},
			{"/v1/score", "{'id': 'a', 'text': 'The rabbit slept.'}", unlabelled, 400, schema.InvalidJSON},
			{"/v1/score", "[{'text': 'The rabbit slept.'}]", plain, 400, schema.InvalidJSON},
			{"/v1/score", "'{id: a, text: The rabbit slept.}'", unlabelled, 400, schema.InvalidJSON},
			{"/v1/score", `'{"id": "a", "text": "The rabbit slept."}'`, unlabelled, 400, schema.InvalidJSON},
			{"/v1/score", wide(unicode.LittleEndian, unicode.UseBOM), unlabelled, 400, schema.InvalidEncoding},
			{"/v1/score", wide(unicode.BigEndian, unicode.IgnoreBOM), plain, 400, schema.InvalidEncoding},
			{"/v1/score", wide(unicode.LittleEndian, unicode.UseBOM), jsonType, 400, schema.InvalidEncoding},
			{"/v1/score", "{Narrator: softly} " + story, unlabelled, 200, ""},
			{"/v1/score", "text=" + story, plain, 200, ""},
			{"/v1/score", story, "Content-Encoding: gzip", 415, schema.UnsupportedMediaType},
			{"/v1/score", "[" + strings.Repeat("{},", 10_000) + "{}]", jsonType, 413, schema.TooLarge},
			{"/v1/draft", "%PDF-1.7", "Content-Type: application/pdf", 422, schema.UnsupportedOption},
		} {
			s.post(t, c.target, c.body, c.header).expect(t, fmt.Sprintf("%s %.40q", c.target, c.body), c.status, c.code)
		}
	})

	t.Run("fifty callers send over 1 MiB each", func(t *testing.T) {
		var callers sync.WaitGroup
		for i := range 50 {
			callers.Go(func() {
				var body io.Reader = strings.NewReader(fmt.Sprintf(`{"id": %d, %s"text": %q}`, i, strings.Repeat(" ", 1<<20), story))
				if i%2 == 0 {
					body = io.MultiReader(body) // Its length is not known beforehand.
				}
				if result := s.call(t, http.MethodPost, "/v1/score", body, jsonType).result(t); result.ID != fmt.Sprint(i) || result.Level == 0 {
					t.Errorf("caller %d got %+v", i, result)
				}
			})
		}
		callers.Wait()
	})

	t.Run("the models have their scales", func(t *testing.T) {
		var models []scorer.Model
		check(t, json.Unmarshal(s.call(t, http.MethodGet, "/v1/models", nil).body, &models))
		if !slices.ContainsFunc(models, func(m scorer.Model) bool { return m.Default && m.Language == "ar" && m.Scale.Levels() == 19 }) {
			t.Errorf("the models are %+v", models)
		}
	})

	t.Run("a call joins its caller's trace and is counted", func(t *testing.T) {
		const trace = "4bf92f3577b34da6a3ce929d0e0e4736"
		reply := s.post(t, "/v1/score?id=secret", story, "Traceparent: 00-"+trace+"-00f067aa0ba902b7-01", "Host: localhost:4711")
		if parent := reply.Header.Get("Traceparent"); !strings.Contains(parent, trace) || strings.Contains(parent, "00f067aa0ba902b7") {
			t.Errorf("the answer's traceparent is %q", parent)
		}
		metrics := s.get(t, "/metrics")
		for part, want := range map[string]bool{`http_route="/v1/score"`: true, `readlevel_lane="interactive"`: true, "secret": false, `"4711"`: false} {
			if strings.Contains(metrics, part) != want {
				t.Errorf("%s in the metrics: want %v", part, want)
			}
		}
	})
}
