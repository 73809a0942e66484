package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// PDFium keeps each picture that it has read, and its Go binding each object that it has
// named, so a session ends after so many bytes of the file or so many calls.
const (
	sessionBytes = 16 << 20
	sessionCalls = 500_000
)

var errNoInstance = errors.New("cannot start PDFium")

// session is a file open in an instance of PDFium that no other file has used. After its
// first error, calls do nothing and return zero values.
type session struct {
	pdfium.Pdfium
	ctx      context.Context
	file     *countingReader
	document references.FPDF_DOCUMENT
	calls    int
	err      error
}

type countingReader struct {
	bytes.Reader
	count int
}

func (r *countingReader) Read(buffer []byte) (int, error) {
	r.count += len(buffer)
	return r.Reader.Read(buffer)
}

// withSession opens a file for read. The end of ctx interrupts PDFium wherever it is.
func withSession(ctx context.Context, pool pdfium.Pool, file []byte, read func(*session)) error {
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return fmt.Errorf("%w: %w", errNoInstance, err)
	}
	kill := sync.OnceFunc(func() { _ = instance.Kill() }) // It fails only for an instance that is gone.
	defer kill()
	defer context.AfterFunc(ctx, kill)()

	s := &session{Pdfium: instance, ctx: ctx, file: &countingReader{}}
	s.file.Reset(file)
	defer s.file.Reset(nil) // The binding holds on to the reader of a file that was not closed.
	s.document = call(s, s.OpenDocument, requests.OpenDocument{FileReader: s.file, FileReaderSize: int64(len(file))}).Document
	if s.err == nil {
		read(s)
		_, _ = s.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: s.document}) // The instance goes in any case.
	}
	return s.err
}

// call calls one of PDFium's functions, unless the session has failed.
func call[Request, Response any](s *session, function func(*Request) (*Response, error), request Request) (response Response) {
	if s.err != nil {
		return response
	}
	s.calls++
	answer, err := function(&request)
	if s.err = err; err != nil {
		return response
	}
	return *answer
}

func (s *session) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *session) isUsedUp() bool { return s.file.count > sessionBytes || s.calls > sessionCalls }

func (s *session) pageCount() int {
	return call(s, s.FPDF_GetPageCount, requests.FPDF_GetPageCount{Document: s.document}).PageCount
}
