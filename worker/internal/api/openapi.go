package api

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/readlevel/readlevel/schema"
)

// outline is the OpenAPI description, less what follows from the messages' JSON Schemas
// and from the table of media types.
//
//go:embed openapi.json
var outline []byte

type object = map[string]any

// describe returns the whole OpenAPI description.
func describe() ([]byte, error) {
	var api object
	err := json.Unmarshal(outline, &api)
	if err != nil {
		return nil, err
	}
	components := api["components"].(object)
	schemas := components["schemas"].(object)
	if err := errors.Join(addSchema(schemas, "document"), addSchema(schemas, "result")); err != nil {
		return nil, err
	}
	for _, path := range []string{"/v1/score", "/v1/draft", "/v1/report"} {
		operation := api["paths"].(object)[path].(object)["post"].(object)
		operation["parameters"] = queryParameters(schemas["document"].(object))
		for media, format := range formatsByType() {
			content := operation["requestBody"].(object)["content"].(object)
			if !format.IsFile() {
				content[media] = object{"schema": object{"type": "string"}}
			} else if path != "/v1/draft" {
				content[media] = object{}
			}
		}
	}
	return json.MarshalIndent(api, "", "  ")
}

// addSchema puts a message's schema, and each of its definitions, among the components.
func addSchema(schemas object, name string) error {
	data, err := fs.ReadFile(schema.Descriptions(), name+".schema.json")
	if err != nil {
		return err
	}
	var message object
	if err := json.Unmarshal(bytes.ReplaceAll(data, []byte(`"#/definitions/`), []byte(`"#/components/schemas/`)), &message); err != nil {
		return err
	}
	definitions, _ := message["definitions"].(object)
	maps.Copy(schemas, definitions)
	delete(message, "definitions")
	delete(message, "$schema")
	schemas[name] = message
	return nil
}

// queryParameters describes the fields of a document that a query may give.
func queryParameters(document object) (parameters []object) {
	fields := document["properties"].(object)
	for _, name := range slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), isBodyField) {
		field := fields[name].(object)
		parameter := object{"name": name, "in": "query", "description": field["description"]}
		if field["type"] == "object" {
			parameter["content"] = object{"application/json": object{"schema": field}}
		} else {
			parameter["schema"] = field
		}
		parameters = append(parameters, parameter)
	}
	return parameters
}
