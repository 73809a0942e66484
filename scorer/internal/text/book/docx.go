package book

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/readlevel/readlevel/schema"
)

// maxEmbedding is how deep Word files may lie within each other.
const maxEmbedding = 3

// docx is a Word file being read.
type docx struct {
	*archive
	out    *writer
	styles styles
	// main is the part that holds the body, and related are the parts that it refers to.
	main    string
	related []relationship
	// embedding counts the Word files that this one lies within.
	embedding int
}

type relationship struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:",attr"`
	Target string `xml:",attr"`
}

// readDOCX writes a Word file's body, and then, as skipped, its notes, comments, headers and footers.
func readDOCX(out *writer, a *archive, embedding int) error {
	top, err := readRelationships(a, "")
	if err != nil {
		return err
	}
	d := &docx{archive: a, out: out, main: cmp.Or(target(top, "officeDocument"), "word/document.xml"), embedding: embedding}
	if d.related, err = readRelationships(a, d.main); err != nil {
		return err
	}
	if d.styles, err = readStyles(a, cmp.Or(target(d.related, "styles"), partName(d.main, "styles.xml"))); err != nil {
		return err
	}
	if err := d.readStory(d.main, ""); err != nil {
		return err
	}
	for _, part := range d.related {
		switch path.Base(part.Type) {
		case "footnotes", "endnotes", "comments":
			err = d.readStory(part.Target, schema.SkippedNote)
		case "header", "footer":
			err = d.readStory(part.Target, schema.SkippedBoilerplate)
		}
		if err := ifPresent(err); err != nil {
			return err
		}
	}
	return nil
}

// readRelationships returns what a part, or with "" the whole file, refers to.
func readRelationships(a *archive, part string) ([]relationship, error) {
	var index struct {
		Relationships []relationship `xml:"Relationship"`
	}
	folder, name := path.Split(part)
	err := ifPresent(a.readIndex(folder+"_rels/"+name+".rels", &index))
	for i, related := range index.Relationships {
		index.Relationships[i].Target = partName(part, related.Target)
	}
	return index.Relationships, err
}

// target returns the first related part of a kind, or "".
func target(related []relationship, kind string) string {
	for _, part := range related {
		if path.Base(part.Type) == kind {
			return part.Target
		}
	}
	return ""
}

// readChunk writes the file that an altChunk element puts into the body.
func (d *docx) readChunk(name string, skip schema.SkipReason) error {
	content, err := d.read(name, schema.MaxTextBytes)
	if err != nil {
		return err
	}
	head, contentType := content[:min(len(content), 1024)], ""
	switch extension := path.Ext(name); {
	case schema.FileFormat(content) == schema.FormatDOCX:
		return d.readEmbedded(content)
	case bytes.HasPrefix(content, []byte(`{\rtf`)), bytes.Contains(head, []byte("mso-application")), bytes.Contains(head, []byte("schemas.microsoft.com/office/2006/xmlPackage")):
		return schema.Errorf(schema.UnreadableFile, "some of the file's text lies in an embedded RTF or Word XML file; open it in Word and save it again")
	case extension == ".mht" || extension == ".mhtml" || bytes.HasPrefix(bytes.ToLower(head), []byte("mime-version")):
		if content, contentType, err = pageOfWebArchive(content); err != nil {
			return err
		}
	case extension == ".txt" || !strings.Contains(extension, "htm") && !bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")):
		d.out.add(toUTF8(content, "text/plain"), skip)
		return nil
	}
	source := toUTF8(content, contentType)
	prose, err := extractPage(source)
	if err == nil && skip != "" {
		d.out.add(prose.Text, skip)
	} else if err == nil {
		d.out.addWith(prose.Text, prose.Skipped)
		d.out.addOmitted(source, prose.Omitted)
	}
	return err
}

func (d *docx) readEmbedded(file []byte) error {
	if d.embedding == maxEmbedding {
		return schema.Errorf(schema.TooLarge, "the file has Word files embedded more than %d deep; open it in Word and save it again", maxEmbedding)
	}
	inner, err := openArchive(d.ctx, file, d.unpacked)
	if err != nil {
		return err
	}
	return readDOCX(d.out, inner, d.embedding+1)
}

// pageOfWebArchive returns the first part of an MHTML file, which is its page.
func pageOfWebArchive(archive []byte) (page []byte, contentType string, err error) {
	const maxHeaderBytes = 64 << 10
	rest := bytes.NewReader(archive)
	message, err := mail.ReadMessage(io.LimitReader(rest, maxHeaderBytes))
	if err != nil {
		return nil, "", err
	}
	header, body := message.Header, io.MultiReader(message.Body, rest)
	if _, parameters, _ := mime.ParseMediaType(header.Get("Content-Type")); parameters["boundary"] != "" {
		part, err := multipart.NewReader(body, parameters["boundary"]).NextRawPart()
		if err != nil {
			return nil, "", err
		}
		header, body = mail.Header(part.Header), part
	}
	switch strings.ToLower(header.Get("Content-Transfer-Encoding")) {
	case "quoted-printable":
		body = quotedprintable.NewReader(body)
	case "base64":
		body = base64.NewDecoder(base64.StdEncoding, body)
	}
	page, err = io.ReadAll(body)
	return page, header.Get("Content-Type"), err
}

// toUTF8 decodes what is not UTF-8 as its type or its meta element says, as Word does.
func toUTF8(content []byte, contentType string) string {
	if !utf8.Valid(content) {
		encoding, _, _ := charset.DetermineEncoding(content, contentType)
		content, _ = encoding.NewDecoder().Bytes(content) // Decoders replace what they cannot read.
	}
	return strings.ToValidUTF8(string(content), "\ufffd")
}
