package objects

import (
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
)

func FuzzDecodeSentences(f *testing.F) {
	for _, seed := range []string{`[]`, `["نام", "\u0627"]`, ` ["a"] `, `["a"] 1`, `["a",`, `[["a"]]`, `"a"`, "[\"\xff\"]"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := decodeSentences(append([]byte("\ufeff"), data...))
		var value any
		isList := json.Unmarshal(data, &value) == nil
		items, ok := value.([]any)
		isList = isList && ok && !slices.ContainsFunc(items, func(item any) bool { _, ok := item.(string); return !ok })
		if isList != (err == nil) || isList && !slices.EqualFunc(got, items, func(a string, b any) bool { return a == b }) {
			t.Errorf("%q gave %q and %v", data, got, err)
		}
	})
}
