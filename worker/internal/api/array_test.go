package api

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/readlevel/readlevel/schema"
)

func TestLargeResultsOfAnArrayAreSentBeforeTheirMemoryIsReleased(t *testing.T) {
	const short = `{"id": "short", "text": "Hello."}`
	array := fmt.Sprintf(`[%s, %[1]s, {"id": "one", "object": "a"}, {"id": "two", "object": "b"}, %[1]s, {"id": "long", "text": %q}, %[1]s]`,
		short, strings.Repeat("a", groupBytes))
	w := httptest.NewRecorder()
	answerArray(t.Context(), w, []byte(array), func(doc *schema.Document, _ error, deliver func(*schema.Result)) {
		deliver(&schema.Result{ID: doc.ID})
		if doc.ID != "short" && !strings.Contains(w.Body.String(), `"`+doc.ID+`"`) {
			t.Errorf("the result of %s was kept after its delivery", doc.ID)
		}
	})
	if results, err := splitArray(w.Body.Bytes()); err != nil || len(results) != 7 {
		t.Errorf("got %s: %v", w.Body, err)
	}
}
