package objects

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/readlevel/readlevel/consumers/internal/wire"
	"github.com/readlevel/readlevel/schema"
)

const (
	// maxNameBytes keeps the subject made of an entry's name within the server's limit.
	maxNameBytes = 1 << 10
	// maxListBytes leaves a list of sentences room for \u escapes, quotes and commas.
	maxListBytes = 3*schema.MaxTextBytes + 4*schema.MaxSentences
	listType     = "application/json"
)

// Entry is an entry that was found in a tenant's own bucket.
type Entry struct {
	js     jetstream.JetStream
	bucket jetstream.ObjectStore
	info   *jetstream.ObjectInfo
}

// Find looks up an entry. It fails with a [*schema.Error] if there is none, or if
// it is a link, which could lead into another tenant's bucket.
func (s *Store) Find(ctx context.Context, tenant, name string) (*Entry, error) {
	if len(name) > maxNameBytes {
		return nil, schema.Errorf(schema.TooLarge, `"object" has %d bytes; the limit is %d`, len(name), maxNameBytes)
	}
	var info *jetstream.ObjectInfo
	bucket, err := s.Open(ctx, tenant)
	if err == nil {
		info, err = bucket.GetInfo(ctx, name)
	}
	if errors.Is(err, jetstream.ErrBadObjectMeta) {
		if err = s.listHeaders(ctx, s.bucket(tenant), name); err == nil {
			info, err = bucket.GetInfo(ctx, name)
		}
	}
	switch {
	case errors.Is(err, jetstream.ErrBucketNotFound), errors.Is(err, jetstream.ErrObjectNotFound):
		return nil, schema.Errorf(schema.ObjectNotFound, "the bucket %s has no entry %.80q; store the text there before sending the document", s.bucket(tenant), name)
	case errors.Is(err, jetstream.ErrBadObjectMeta):
		return nil, damaged(name)
	case err != nil:
		return nil, fmt.Errorf("look in the bucket %s: %w", s.bucket(tenant), err)
	case info.Opts != nil && info.Opts.Link != nil:
		return nil, schema.Errorf(schema.ObjectNotFound, "the entry %.80q is a link, and links are not followed; store the text itself", name)
	case info.Name != name || info.Bucket != s.bucket(tenant) || !wire.IsName(info.NUID):
		// A tenant writes this record itself, and nats.go makes subjects of its fields.
		return nil, damaged(name)
	}
	return &Entry{js: s.js, bucket: bucket, info: info}, nil
}

func damaged(name string) error {
	return schema.Errorf(schema.ObjectNotFound, "the entry %.80q is damaged; store it again", name)
}

// Size returns the entry's length in bytes.
func (e *Entry) Size() int64 { return int64(min(e.info.Size, 1<<62)) }

// Header returns the headers that the entry was written with.
func (e *Entry) Header() nats.Header { return e.info.Headers }

// Read returns the entry's bytes.
func (e *Entry) Read(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	complete, err := e.isComplete(ctx)
	var object jetstream.ObjectResult
	if err == nil {
		object, err = e.bucket.Get(ctx, e.info.Name)
	}
	if err != nil {
		return nil, fmt.Errorf("read from the bucket %s: %w", e.info.Bucket, err)
	}
	defer object.Close()
	// Get looks the name up again, and would follow a link put there since.
	if now, err := object.Info(); err != nil || now.Bucket != e.info.Bucket || now.NUID != e.info.NUID {
		return nil, fmt.Errorf("an entry of the bucket %s changed while it was read", e.info.Bucket)
	}
	if !complete {
		return nil, damaged(e.info.Name)
	}
	data := bytes.NewBuffer(make([]byte, 0, min(e.Size(), schema.MaxFileBytes)+bytes.MinRead))
	size, err := data.ReadFrom(io.LimitReader(object, e.Size()+1))
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("read from the bucket %s: %w", e.info.Bucket, err)
	case size != e.Size():
		return nil, damaged(e.info.Name)
	}
	return data.Bytes(), nil
}

// isComplete reports whether the entry's chunks are there. nats.go would wait for
// missing ones until its deadline, and hold up other documents meanwhile.
func (e *Entry) isComplete(ctx context.Context) (bool, error) {
	stream, err := e.js.Stream(ctx, streamPrefix+e.info.Bucket)
	if err != nil {
		return false, err
	}
	chunks := chunkSubject(e.info.Bucket, e.info.NUID)
	info, err := stream.Info(ctx, jetstream.WithSubjectFilter(chunks))
	if err != nil {
		return false, err
	}
	return e.Size() == 0 || info.State.Subjects[chunks] >= uint64(max(e.info.Chunks, 1)), nil
}

// Detach splits a document into an entry with its text, sentences or file, and a
// copy that points to the entry.
func Detach(doc *schema.Document) (*schema.Document, Content) {
	content := Content{Name: NewName(schema.Documents), Holder: schema.Documents, Write: Bytes([]byte(doc.Text))}
	if len(doc.File) > 0 {
		content.Write = Bytes(doc.File)
	} else if len(doc.Sentences) > 0 {
		content.Header = nats.Header{"Content-Type": {listType}}
		content.Write = func(w io.Writer) error { return json.MarshalWrite(w, doc.Sentences) }
	}
	pointer := *doc
	pointer.Text, pointer.Sentences, pointer.File, pointer.Object = "", nil, nil, content.Name
	return &pointer, content
}

// Document returns a copy of pointer with the entry's text or file in it, or with its
// sentences if the entry's Content-Type is JSON. It undoes [Detach].
func (e *Entry) Document(ctx context.Context, pointer *schema.Document) (*schema.Document, error) {
	isList := strings.HasPrefix(wire.Carrier(e.Header()).Get("Content-Type"), listType)
	if limit := pointer.Format.MaxBytes(); isList && e.Size() > maxListBytes || !isList && e.Size() > int64(limit) {
		return nil, schema.Errorf(schema.TooLarge, "the entry has %d bytes and the limit is %d MiB; send it in parts", e.Size(), limit>>20)
	}
	data, err := e.Read(ctx)
	if err != nil {
		return nil, err
	}
	doc := *pointer
	doc.Object = ""
	if !isList {
		doc.SetBody(data)
	} else if doc.Sentences, err = decodeSentences(data); err != nil {
		return nil, err
	}
	return &doc, doc.Validate()
}

// decodeSentences reads a JSON array of strings, and stops at one too many.
func decodeSentences(data []byte) ([]string, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(bytes.TrimPrefix(data, []byte("\ufeff"))))
	var sentences []string
	token, err := decoder.ReadToken()
	if err == nil && token.Kind() == '[' {
		for token, err = decoder.ReadToken(); err == nil && token.Kind() == '"'; token, err = decoder.ReadToken() {
			if len(sentences) == schema.MaxSentences {
				return nil, schema.TooManySentences()
			}
			sentences = append(sentences, token.String())
		}
	}
	if err == nil && token.Kind() == ']' {
		if _, err := decoder.ReadToken(); errors.Is(err, io.EOF) {
			return sentences, nil
		}
	}
	return nil, schema.Errorf(schema.InvalidJSON, "the entry's Content-Type is %s, but it is not a UTF-8 array of sentences (byte %d); store such an array, or a text without that header",
		listType, decoder.InputOffset())
}
