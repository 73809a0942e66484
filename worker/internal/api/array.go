package api

import (
	"bytes"
	"context"
	"net/http"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/readlevel/readlevel/schema"
)

const (
	maxArrayDocuments = 10_000
	// So many documents of an array, or so many of their bytes, are scored together:
	// enough to fill batches, and few enough that their results are small.
	groupDocuments = 64
	groupBytes     = 256 << 10
)

// scoreFunc delivers the result of a document, or the error of decoding it.
type scoreFunc func(doc *schema.Document, err error, deliver func(*schema.Result))

// answerArray answers each document of a JSON array, in order. One that fails has its
// error in its place and does not affect the others.
func answerArray(ctx context.Context, w http.ResponseWriter, data []byte, score scoreFunc) {
	messages, err := splitArray(data)
	if err != nil {
		refuse(w, err)
		return
	}
	out, separator := startAnswer(w, http.StatusOK), ""
	write := func(result []byte) {
		out.write([]byte(separator), result)
		separator = ",\n"
	}
	out.write([]byte("["))
	for len(messages) > 0 && ctx.Err() == nil && out.err == nil {
		group := nextGroup(messages)
		if messages = messages[len(group):]; len(group) == 1 {
			// Its result may be large, so it is sent while the lane's budget still counts it.
			score(group[0].doc, group[0].err, func(result *schema.Result) {
				body, _ := encode(result)
				out.restart()
				write(body)
			})
			continue
		}
		results := make([][]byte, len(group))
		var scoring sync.WaitGroup
		for i, item := range group {
			scoring.Go(func() { score(item.doc, item.err, func(result *schema.Result) { results[i], _ = encode(result) }) })
		}
		scoring.Wait()
		out.restart()
		for _, result := range results {
			write(result)
		}
	}
	out.write([]byte("]\n"))
}

// arrayItem is a document of an array, with the error of decoding it.
type arrayItem struct {
	doc *schema.Document
	err error
}

// nextGroup decodes the next messages to score together. A long one goes alone, and so does
// one that names an object, whose size is not known.
func nextGroup(messages [][]byte) (group []arrayItem) {
	size := 0
	for _, message := range messages[:min(len(messages), groupDocuments)] {
		if size += len(message); size > groupBytes && len(group) > 0 {
			break
		}
		doc, err := schema.DecodeDocument(message)
		if err == nil && doc.Object != "" {
			if len(group) == 0 {
				group = append(group, arrayItem{doc: doc})
			}
			break
		}
		group = append(group, arrayItem{doc, err})
	}
	return group
}

// splitArray returns the items of a JSON array, as parts of data.
func splitArray(data []byte) ([][]byte, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	// What is wrong within one item is for that item's result to say.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	var items [][]byte
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != ']' {
		if len(items) == maxArrayDocuments {
			return nil, schema.Errorf(schema.TooLarge, "the array has more than %d documents; send it in parts", maxArrayDocuments)
		}
		var item jsontext.Value
		item, err = decoder.ReadValue()
		end := int(decoder.InputOffset())
		items = append(items, data[end-len(item):end])
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	if err != nil || len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return nil, schema.Errorf(schema.InvalidJSON, `the array is not valid JSON after byte %d; send one such as [{"id": "a", "text": "..."}]`, decoder.InputOffset())
	}
	return items, nil
}
