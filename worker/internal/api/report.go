package api

import (
	"bytes"
	"errors"
	"net/http"
	"strconv"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/worker/internal/report"
)

// report levels one document, text or file, and answers with the page that `readlevel score --html` writes.
func (a *api) report(w http.ResponseWriter, r *http.Request, c *caller, body *body) {
	doc, err := body.document()
	if err == nil {
		doc.Include = report.Include(doc)
	}
	a.scoreFor(r.Context(), c)(doc, err, func(result *schema.Result) {
		if result.Error != nil {
			answer(w, result)
			return
		}
		var page bytes.Buffer
		writer := report.NewHTML(&page)
		if err := errors.Join(writer.Write(doc.ID, doc.Offsets, result), writer.Close()); err != nil {
			answer(w, schema.Failed(doc, err))
			return
		}
		// The page holds the caller's text, so a browser is told to save it, and never to run it as this site's.
		w.Header().Set("Content-Disposition", `attachment; filename="report.html"`)
		w.Header().Set("Content-Security-Policy", "sandbox")
		w.Header().Set("Content-Length", strconv.Itoa(page.Len()))
		startDownload(w, http.StatusOK, "text/html").write(page.Bytes())
	})
}
