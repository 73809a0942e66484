package schema_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/schema/schematest"
)

type described struct {
	Properties  map[string]*described
	Definitions map[string]*described
	Enum        []string
}

func readSchema(t *testing.T, name string) *described {
	t.Helper()
	data, err := fs.ReadFile(schema.Descriptions(), name)
	if err != nil {
		t.Fatal(err)
	}
	var d described
	if err := json.Unmarshal(data, &d); err != nil {
		t.Fatal(err)
	}
	return &d
}

func TestTheSchemasNameTheFieldsOfTheGoTypes(t *testing.T) {
	result := readSchema(t, "result.schema.json")
	for goType, d := range map[reflect.Type]*described{
		reflect.TypeFor[schema.Document]():   readSchema(t, "document.schema.json"),
		reflect.TypeFor[schema.Result]():     result,
		reflect.TypeFor[schema.Sentence]():   result.Definitions["sentence"],
		reflect.TypeFor[schema.Part]():       result.Definitions["part"],
		reflect.TypeFor[schema.Word]():       result.Definitions["word"],
		reflect.TypeFor[schema.Reason]():     result.Definitions["reason"],
		reflect.TypeFor[schema.Suggestion](): result.Definitions["suggestion"],
		reflect.TypeFor[schema.Skipped]():    result.Definitions["skipped"],
		reflect.TypeFor[schema.Warning]():    result.Definitions["warning"],
		reflect.TypeFor[schema.Target]():     result.Properties["target"],
		reflect.TypeFor[schema.Timings]():    result.Properties["timings_ms"],
	} {
		var fields []string
		for field := range goType.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "-" {
				fields = append(fields, name)
			}
		}
		slices.Sort(fields)
		if properties := slices.Sorted(maps.Keys(d.Properties)); !slices.Equal(fields, properties) {
			t.Errorf("%v has %v, its schema %v", goType, fields, properties)
		}
	}
}

func TestEveryErrorCodeIsInTheSchemaAndTheManual(t *testing.T) {
	source, err := os.ReadFile("errors.go")
	if err != nil {
		t.Fatal(err)
	}
	manual, err := os.ReadFile("../docs/messages.md")
	if err != nil {
		t.Fatal(err)
	}
	var codes []string
	for _, match := range regexp.MustCompile(`Code = "(\w+)"`).FindAllStringSubmatch(string(source), -1) {
		if codes = append(codes, match[1]); !strings.Contains(string(manual), "`"+match[1]+"`") {
			t.Errorf("docs/messages.md lacks %s", match[1])
		}
	}
	if listed := readSchema(t, "result.schema.json").Properties["error"].Properties["code"].Enum; !slices.Equal(codes, listed) {
		t.Errorf("the codes are %v, the schema's %v", codes, listed)
	}
}

func TestTheSchemaAndTheDecoderAgreeOnDocuments(t *testing.T) {
	contract := schematest.Load(t)
	for message, valid := range map[string]bool{
		`{"id": "a", "revision": 3, "language": "ar", "text": "نام الطفل.", "target": 6}`:             true,
		`{"id": 7, "sentences": ["", "x"], "include": ["words"], "offsets": "utf16", "metadata": {}}`: true,
		`{"id": "a", "object": "book", "format": "html", "aggregate": "p90", "line_breaks": "space"}`: true,
		`{"id": "a"}`: false,
		`{"id": "a", "text": "x", "sentences": ["x"]}`: false,
		`{"id": "a", "text": "x", "colour": "red"}`:    false,
		`{"id": "a", "text": "x", "offsets": "bytes"}`: false,
	} {
		_, decoderErr := schema.DecodeDocument([]byte(message))
		schemaErr := contract.Check(schema.Documents, "readlevel.documents.acme", nil, []byte(message))
		if (decoderErr == nil) != valid || (schemaErr == nil) != valid {
			t.Errorf("%s: the decoder says %v, the schema %v", message, decoderErr, schemaErr)
		}
	}
}
