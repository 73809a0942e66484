package schema

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// DecodeDocument reads and validates a document message. With an error, which
// is always an [*Error], it still returns what it could read of the ID, the
// revision and the metadata, so that the answer can name the document.
func DecodeDocument(data []byte) (*Document, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var message struct {
		Document
		ID          identifier `json:"id"`
		Revision    *whole     `json:"revision"`
		Target      *whole     `json:"target"`
		TargetGrade *whole     `json:"target_grade"`
	}
	if err := json.Unmarshal(data, &message, json.RejectUnknownMembers(true)); err != nil {
		return salvage(data), explain(data, err)
	}
	doc := &message.Document
	doc.ID, doc.Revision = string(message.ID), (*int64)(message.Revision)
	if message.Target != nil {
		doc.Target = new(int(*message.Target))
	}
	if message.TargetGrade != nil {
		doc.TargetGrade = new(int(*message.TargetGrade))
	}
	if jsontext.Value(doc.Metadata).Kind() == 'n' {
		doc.Metadata = nil
	}
	return doc, doc.Validate()
}

// DecodeResult reads a result message. Fields that it does not know are skipped.
func DecodeResult(data []byte) (*Result, error) {
	var result Result
	if err := json.Unmarshal(data, &result); err != nil {
		return nil, err
	}
	return &result, nil
}

// Encode writes a message as compact JSON. Equal messages give equal bytes.
func Encode[M *Document | *Result](message M) ([]byte, error) {
	return json.Marshal(message, json.Deterministic(true))
}

// Write is [Encode] for a result that may be too large to hold in memory twice.
func Write(w io.Writer, result *Result) error {
	return json.MarshalWrite(w, result, json.Deterministic(true))
}

// identifier is an ID written as a string or, as exports of tables have it, as
// a number.
type identifier string

func (id *identifier) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '0' {
		return json.UnmarshalDecode(decoder, (*string)(id))
	}
	digits, err := decoder.ReadValue()
	*id = identifier(digits)
	return err
}

// whole is a whole number, which exports of tables with gaps write as 3.0.
type whole int64

func (w *whole) UnmarshalJSON(number []byte) error {
	return json.Unmarshal(bytes.TrimSuffix(number, []byte(".0")), (*int64)(w))
}

// salvage reads the identity of a message as far as its JSON is well formed.
func salvage(data []byte) *Document {
	doc := &Document{}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if open, err := decoder.ReadToken(); err != nil || open.Kind() != '{' {
		return doc
	}
	for decoder.PeekKind() == '"' {
		token, err := decoder.ReadToken()
		if err != nil {
			break
		}
		name := token.String()
		value, err := decoder.ReadValue()
		if err != nil {
			break
		}
		var revision int64
		switch {
		case name == "id":
			_ = json.Unmarshal(value, (*identifier)(&doc.ID)) // An unreadable ID stays empty.
		case name == "revision" && value.Kind() == '0' && json.Unmarshal(value, (*whole)(&revision)) == nil:
			doc.Revision = &revision
		case name == "metadata":
			doc.Metadata = bytes.Clone(value)
		}
	}
	return doc
}

// explain turns the decoder's error into one that a sender can act on.
func explain(data []byte, err error) *Error {
	if !utf8.Valid(data) {
		return notUTF8("the message", string(data))
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if errors.Is(err, jsontext.ErrDuplicateName) {
			return Errorf(InvalidJSON, "the field %.40q is given twice; keep one", syntax.JSONPointer.LastToken())
		}
		return Errorf(InvalidJSON, `the message is not valid JSON (byte %d: %.80v); send an object such as {"id": "a", "text": "..."}`, syntax.ByteOffset, syntax.Err)
	}
	meaning, ok := errors.AsType[*json.SemanticError](err)
	if !ok || meaning.JSONPointer == "" {
		return Errorf(InvalidJSON, `the message is not a JSON object; send one such as {"id": "a", "text": "..."}`)
	}
	field, _, _ := strings.Cut(string(meaning.JSONPointer)[1:], "/")
	if errors.Is(err, json.ErrUnknownName) {
		return Errorf(UnknownField, `unknown field %.40q; check its spelling, or move it into "metadata"`, meaning.JSONPointer.LastToken())
	}
	return Errorf(InvalidValue, "%q must be %s", field, expected(field))
}

// expected describes the JSON type of a document's field.
func expected(name string) string {
	for field := range reflect.TypeFor[Document]().Fields() {
		if tag, _, _ := strings.Cut(field.Tag.Get("json"), ","); tag != name {
			continue
		}
		if field.Type.Kind() == reflect.Slice {
			return "an array of strings"
		}
		if field.Type.Kind() == reflect.Pointer {
			return "a whole number"
		}
	}
	return "a string"
}

func isObject(value []byte) bool {
	return jsontext.Value(value).Kind() == '{' && jsontext.Value(value).IsValid()
}

func (d *Document) checkEncoding() *Error {
	if !utf8.ValidString(d.ID) {
		return notUTF8(`"id"`, d.ID)
	}
	if !utf8.ValidString(d.Text) {
		return notUTF8("the text", d.Text)
	}
	for _, sentence := range d.Sentences {
		if !utf8.ValidString(sentence) {
			return notUTF8("a sentence", sentence)
		}
	}
	return nil
}

func notUTF8(what, text string) *Error {
	return Errorf(InvalidEncoding, "%s is not UTF-8 (byte %d); encode it as UTF-8", what, FirstInvalidByte(text))
}

// FirstInvalidByte returns where text stops being UTF-8, or -1 if it never does.
func FirstInvalidByte(text string) int {
	if utf8.ValidString(text) { // This is several times quicker than the search.
		return -1
	}
	for at, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[at:], "\ufffd") {
			return at
		}
	}
	return -1
}
