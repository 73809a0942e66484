package api

import (
	"encoding/json"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/readlevel/readlevel/schema"
)

// defaultID names a text or file whose query has no id.
const defaultID = "document"

// isBodyField reports whether a document's field is one that the body takes the place of.
func isBodyField(name string) bool { return name == "text" || name == "sentences" || name == "object" }

// decodeQuery returns a document that has a query's fields and no text. It goes by way
// of JSON, so that the rules and errors are those of a message.
func decodeQuery(query string) (*schema.Document, error) {
	values, err := url.ParseQuery(query)
	if err != nil {
		return nil, schema.Errorf(schema.InvalidValue, "the query cannot be read; percent-encode its values")
	}
	message := map[string]any{"id": defaultID, "object": "body"}
	for name, given := range values {
		kind := fieldKind(name)
		switch all := strings.Join(given, ","); {
		case isBodyField(name):
			return nil, schema.Errorf(schema.InvalidValue, "%q cannot be in the query; send the text or file as the body", name)
		case !utf8.ValidString(all):
			return nil, schema.Errorf(schema.InvalidEncoding, "%.40q in the query is not UTF-8; encode it as UTF-8", name)
		case kind == reflect.Slice:
			message[name] = slices.DeleteFunc(strings.Split(all, ","), func(item string) bool { return item == "" })
		case len(given) > 1:
			return nil, schema.Errorf(schema.InvalidValue, "%.40q is in the query twice; keep one", name)
		case kind != reflect.String && json.Valid([]byte(all)):
			message[name] = json.RawMessage(all)
		default:
			message[name] = all
		}
	}
	encoded, err := json.Marshal(message)
	if err != nil {
		return nil, err
	}
	doc, err := schema.DecodeDocument(encoded)
	doc.Object = ""
	return doc, err
}

// fieldKind says whether a document's field is a string, a list, or other JSON.
func fieldKind(name string) reflect.Kind {
	for field := range reflect.TypeFor[schema.Document]().Fields() {
		if tag, _, _ := strings.Cut(field.Tag.Get("json"), ","); tag == name && field.Type != reflect.TypeFor[json.RawMessage]() {
			return field.Type.Kind()
		}
	}
	return reflect.Invalid
}
