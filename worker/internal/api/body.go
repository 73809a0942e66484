package api

import (
	"bytes"
	"cmp"
	"mime"
	"net/http"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/readlevel/readlevel/schema"
)

// bodyKind is what a request's headers and query say that its body is.
type bodyKind int

const (
	// unlabelledBody has no Content-Type, or one that clients send for anything, as curl does.
	unlabelledBody bodyKind = iota
	jsonBody
	// textBody is the text or file itself.
	textBody
)

// body is what a request sends.
type body struct {
	kind bodyKind
	// fields are those of the query, with the format of the Content-Type.
	fields   *schema.Document
	hasQuery bool
	// charset is nil for UTF-8.
	charset encoding.Encoding

	data   []byte
	memory hold
}

// formatsByType returns the format of each media type that a text or file may have.
func formatsByType() map[string]schema.Format {
	return map[string]schema.Format{
		"text/plain":            schema.FormatText,
		"text/html":             schema.FormatHTML,
		"application/xhtml+xml": schema.FormatHTML,
		"text/markdown":         schema.FormatMarkdown,
		"application/epub+zip":  schema.FormatEPUB,
		"application/pdf":       schema.FormatPDF,
		"application/vnd.openxmlformats-officedocument.wordprocessingml.document": schema.FormatDOCX,
	}
}

var (
	jsonStart  = regexp.MustCompile(`\A\x{feff}?\s*(\[\s*)?\{\s*"`)
	arrayStart = regexp.MustCompile(`\A\x{feff}?\s*\[`)
	formFields = regexp.MustCompile(`\A(\w+=\S*(\z|&)|[a-z_]{2,}=)`)
	// misquotedJSON matches what Python prints of a dict, and what shells and word processors make of JSON.
	misquotedJSON = regexp.MustCompile(`\A\x{feff}?\s*('\s*(\[\s*)?\{\s*"|['"]?\s*(\[\s*)?\{\s*(['‘“]|\\"|"")?[a-z_]+(['’”]|\\"|"")?\s*:)`)
)

// describeBody reads a request's headers and query, so that a wrong one is refused before its upload.
func describeBody(r *http.Request) (*body, error) {
	if coding := r.Header.Get("Content-Encoding"); coding != "" && coding != "identity" {
		return nil, schema.Errorf(schema.UnsupportedMediaType, "the body's Content-Encoding is %.40q; send it uncompressed", coding)
	}
	b := &body{hasQuery: r.URL.RawQuery != ""}
	media, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type")) // One that cannot be read counts as none.
	format, isText := formatsByType()[media]
	switch {
	case media == "application/json", strings.HasSuffix(media, "+json"):
		b.kind = jsonBody
		return b, nil
	case !isText && media != "" && media != "application/octet-stream" && media != "application/x-www-form-urlencoded":
		return nil, schema.Errorf(schema.UnsupportedMediaType,
			"a body cannot be %.80q; send JSON, or the plain text, HTML, Markdown, DOCX, EPUB or PDF itself, as curl --data-binary @FILE does", media)
	}
	var err error
	if b.fields, err = decodeQuery(r.URL.RawQuery); err != nil {
		return nil, err
	}
	if b.fields.Format = cmp.Or(b.fields.Format, format); b.fields.Format != "" {
		b.kind = textBody
	}
	if name := parameters["charset"]; name != "" {
		if b.charset, err = htmlindex.Get(name); err != nil {
			return nil, schema.Errorf(schema.UnsupportedMediaType, "the charset %.40q is not known; send the text as UTF-8", name)
		} else if b.charset == unicode.UTF8 {
			b.charset = nil // Its decoder would hide bytes that are not UTF-8.
		}
	}
	return b, nil
}

// mayBeJSON reports whether the body's label leaves that open.
func (b *body) mayBeJSON() bool { return b.kind != textBody || b.fields.Format == schema.FormatText }

// isWideJSON reports whether the body starts as JSON does in UTF-16 or UTF-32.
func (b *body) isWideJSON() bool {
	start := b.data[:min(len(b.data), 256)]
	narrow := bytes.ReplaceAll(start, []byte{0}, nil)
	for _, mark := range []string{"\xff\xfe", "\xfe\xff"} {
		narrow = bytes.TrimPrefix(narrow, []byte(mark))
	}
	return 3*len(narrow) < 2*len(start) && (jsonStart.Match(narrow) || misquotedJSON.Match(narrow))
}

// isJSON is true also of JSON that a client has labelled plain text, as fetch does by
// default. Levelling its braces and field names would give a wrong result.
func (b *body) isJSON() bool {
	return b.kind == jsonBody || b.mayBeJSON() && jsonStart.Match(b.data)
}

func (b *body) isArray() bool { return b.isJSON() && !b.hasQuery && arrayStart.Match(b.data) }

// document returns the one document of a body, and lets go of the body's bytes. With an
// error it returns what is known of the document's identity.
func (b *body) document() (*schema.Document, error) {
	defer func() { b.data = nil }()
	switch {
	case b.mayBeJSON() && b.isWideJSON():
		return &schema.Document{}, schema.Errorf(schema.InvalidEncoding, "the body is JSON in UTF-16 or UTF-32; send it as UTF-8")
	case b.mayBeJSON() && misquotedJSON.Match(b.data):
		return &schema.Document{}, schema.Errorf(schema.InvalidJSON,
			`the body looks like JSON with the wrong quotes; put names and strings in plain double quotes, as in {"id": "a", "text": "..."}`)
	case b.isJSON() && b.hasQuery:
		return &schema.Document{}, schema.Errorf(schema.InvalidValue, "a JSON document has all its fields in the body; move those of the query there")
	case b.isJSON():
		return schema.DecodeDocument(b.data)
	case b.kind == unlabelledBody && formFields.Match(b.data):
		return b.fields, schema.Errorf(schema.UnsupportedMediaType, `the body is a form, since it starts as name=value; send the text itself with "Content-Type: text/plain", and its other fields in the query`)
	case len(bytes.TrimSpace(b.data)) == 0:
		return b.fields, schema.Errorf(schema.EmptyText, "the body is empty; send the text or file as the body")
	}
	doc, data := b.fields, b.data
	if doc.Format == schema.FormatText {
		doc.Format = "" // A file that is labelled plain text is still a file.
	}
	if !doc.Format.IsFile() && schema.FileFormat(data) == "" {
		var decoder transform.Transformer = transform.Nop
		if b.charset != nil {
			decoder = b.charset.NewDecoder()
		}
		if b.charset != nil || bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
			data, _, _ = transform.Bytes(unicode.BOMOverride(decoder), data) // Decoders replace what they cannot read.
		}
	}
	doc.SetBody(data)
	return doc, doc.Validate()
}
