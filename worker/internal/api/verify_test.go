package api_test

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/readlevel/readlevel/schema"
	"github.com/readlevel/readlevel/schema/schematest"
)

func TestVerifyHTTPGivesJetStreamsResultsOnBARECDev(t *testing.T) {
	table, err := os.ReadFile(filepath.Join(schematest.DataFolder(t), "ar/barec/dev-documents.csv"))
	check(t, err)
	rows, err := csv.NewReader(bytes.NewReader(table)).ReadAll()
	check(t, err)
	id, text := slices.Index(rows[0], "Document"), slices.Index(rows[0], "Sentences")
	s := startWorker(t)
	stream, _ := s.client(t, "default")
	var callers errgroup.Group
	callers.SetLimit(16)
	for _, row := range rows[1:] {
		callers.Go(func() error {
			doc := &schema.Document{ID: row[id], Text: row[text], Include: []schema.Include{schema.IncludeWords}}
			want, err := stream.Score(t.Context(), doc)
			if err == nil && want.Error != nil {
				return want.Error
			} else if err == nil {
				sameLevels(t, s.post(t, "/v1/score", encode(t, doc), jsonType).result(t), want)
			}
			return err
		})
	}
	check(t, callers.Wait())
	t.Logf("%d documents", len(rows)-1)
}
