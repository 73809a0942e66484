package book

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"

	"github.com/readlevel/readlevel/schema"
)

// The XML decoder holds a whole token and all open elements, at many times their
// size, so these are bounded.
const (
	maxXMLDepth      = 512
	maxAttributes    = 1024
	maxTokenBytes    = 16 << 20
	maxIndexElements = 200_000
)

// xmlPart yields the tokens of a part, and fails as soon as it passes a limit.
type xmlPart struct {
	ctx     context.Context
	content io.Reader
	decoder *xml.Decoder
	// elementsLeft is how many more elements may start.
	elementsLeft int

	depth, tokenBytes, attributes int
	afterEquals                   bool
}

// readXML passes a part's tokens to read.
func (a *archive) readXML(name string, limit uint64, read func(*xmlPart) error) error {
	packed, err := a.open(name, limit)
	if err != nil {
		return err
	}
	defer packed.Close()
	part := &xmlPart{ctx: a.ctx, content: withoutBOM(packed), elementsLeft: int(limit)}
	part.decoder = xml.NewDecoder(part)
	part.decoder.Entity = xml.HTMLEntity
	part.decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return read(part)
}

// readIndex unmarshals a small part.
func (a *archive) readIndex(name string, into any) error {
	return a.readXML(name, maxIndexBytes, func(part *xmlPart) error {
		part.elementsLeft = maxIndexElements
		return xml.NewTokenDecoder(part).Decode(into)
	})
}

// ifPresent returns nil in place of the error for a missing part.
func ifPresent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Read feeds the decoder. It counts attributes here, before the decoder has stored them.
func (p *xmlPart) Read(buffer []byte) (int, error) {
	n, err := p.content.Read(buffer)
	for _, b := range buffer[:n] {
		switch b {
		case ' ', '\t', '\r', '\n':
			continue
		case '<':
			p.attributes = 0
		case '"', '\'':
			if p.afterEquals {
				p.attributes++
			}
			if p.attributes > maxAttributes {
				return 0, tooMuchXML("an element with more than %d attributes", maxAttributes)
			}
		}
		p.afterEquals = b == '='
	}
	if p.tokenBytes += n; p.tokenBytes > maxTokenBytes {
		return 0, tooMuchXML("a tag or a run of text of more than %d MiB", maxTokenBytes>>20)
	}
	if p.ctx.Err() != nil {
		return 0, p.ctx.Err()
	}
	return n, err
}

// Token is [xml.Decoder.Token] within the limits.
func (p *xmlPart) Token() (xml.Token, error) {
	p.tokenBytes = 0
	token, err := p.decoder.Token()
	switch token.(type) {
	case xml.StartElement:
		if p.depth++; p.depth > maxXMLDepth {
			return nil, tooMuchXML("elements nested more than %d deep", maxXMLDepth)
		}
		if p.elementsLeft--; p.elementsLeft < 0 {
			return nil, tooMuchXML("a list of more than %d entries", maxIndexElements)
		}
	case xml.EndElement:
		p.depth--
	}
	return token, err
}

func tooMuchXML(what string, limit int) error {
	return schema.Errorf(schema.TooLarge, "the file has "+what+"; save it again from the program that made it", limit)
}

func attribute(element xml.StartElement, name string) string {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}
