package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"testing"

	"github.com/readlevel/readlevel/schema"
)

func FuzzSplitArray(f *testing.F) {
	f.Add([]byte(` [{"id": "a", "text": "],["}, 1 , [2]] `))
	f.Add([]byte(`[{}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if !arrayStart.Match(data) {
			return
		}
		var want []json.RawMessage
		wantErr := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &want)
		items, err := splitArray(data)
		if (err == nil) != (wantErr == nil) || err == nil && len(items) != len(want) {
			t.Fatalf("%d items and %v, want %d and %v", len(items), err, len(want), wantErr)
		}
		for i, item := range items {
			if !bytes.Equal(item, want[i]) {
				t.Errorf("item %d is %s, want %s", i, item, want[i])
			}
		}
	})
}

func FuzzDecodeQuery(f *testing.F) {
	f.Add("id=a&target=3&include=words,text&metadata={}")
	f.Add("object=book&%zz")
	f.Fuzz(func(t *testing.T, query string) {
		doc, err := decodeQuery(query)
		if _, explained := errors.AsType[*schema.Error](err); err != nil && !explained || err == nil && (doc.Size() > 0 || doc.Object != "") {
			t.Errorf("got %+v and %v", doc, err)
		}
	})
}
