package api

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/readlevel/readlevel/schema"
)

const (
	// bodyBudget bounds the bytes of the large bodies in hand, from their upload to their answer.
	bodyBudget = 64 << 20
	// unsizedBytes is what a body of unknown length takes of that: most of a tenant's share, but not all.
	unsizedBytes = 24 << 20
	// stepBytes is the size of a small body, which needs no budget. An upload or an answer
	// must move this much in each stepTime, or it has stalled.
	stepBytes = 32 << 10
	stepTime  = 5 * time.Second
	// transferTime bounds a whole upload or answer.
	transferTime = 5 * time.Minute
	// budgetWait is how long an upload waits for memory.
	budgetWait = 30 * time.Second
)

// withBody passes on a request with its body, of up to limit bytes, and then releases the body's memory.
func withBody(limit int, next func(http.ResponseWriter, *http.Request, *caller, *body)) func(http.ResponseWriter, *http.Request, *caller) {
	return func(w http.ResponseWriter, r *http.Request, c *caller) {
		body, err := c.receive(w, r, limit)
		if err != nil {
			refuse(w, err)
			return
		}
		defer body.memory.release()
		next(w, r, c, body)
	}
}

// receive reads a request's body, of up to limit bytes. The caller must release its memory.
func (c *caller) receive(w http.ResponseWriter, r *http.Request, limit int) (*body, error) {
	b, err := describeBody(r)
	if err != nil {
		return nil, err
	}
	if b.kind == textBody {
		limit = min(limit, b.fields.Format.MaxBytes())
	}
	if r.ContentLength > int64(limit) {
		return nil, tooLarge(limit)
	}
	upload := newUpload(w, http.MaxBytesReader(w, r.Body, int64(limit)))

	// Only an upload that has shown that it moves gets memory for the rest.
	size := r.ContentLength
	if size < 0 {
		size = int64(min(limit, unsizedBytes))
	}
	upload.data.Grow(int(min(size, stepBytes)) + bytes.MinRead)
	done, err := upload.step()
	if err == nil && !done {
		ctx, cancel := context.WithTimeout(r.Context(), budgetWait)
		defer cancel()
		if r.ContentLength < 0 && size == unsizedBytes {
			// A second one waits here, since in the queue for memory it would hold up the smaller bodies behind it.
			if c.unsized.Acquire(ctx, 1) != nil {
				return nil, noRoom()
			}
			defer c.unsized.Release(1)
		}
		if b.memory, err = c.bytes.take(ctx, size); err != nil {
			return nil, noRoom()
		}
		upload.data.Grow(int(max(r.ContentLength-stepBytes, 0)) + bytes.MinRead)
	}
	for err == nil && !done {
		done, err = upload.step()
	}
	if err != nil {
		b.memory.release()
		if _, past := errors.AsType[*http.MaxBytesError](err); past {
			return nil, tooLarge(limit)
		}
		return nil, schema.Errorf(schema.IncompleteBody, "the body stalled or broke off after %d bytes; send it again", upload.data.Len())
	}
	_ = upload.connection.SetReadDeadline(time.Time{}) // Or the server would take a long job for a caller who has left.
	b.data = upload.data.Bytes()
	b.memory.keep(int64(len(b.data))) // A body of unknown length may have taken more than it needs.
	return b, nil
}

func noRoom() error {
	return schema.Errorf(schema.Overloaded, "the worker has no room for a large body now; send it again in a moment")
}

func tooLarge(limit int) error {
	return schema.Errorf(schema.TooLarge, "the body has more than %d MiB, which is the limit here; send it in parts", limit>>20)
}

// upload is a body on its way in.
type upload struct {
	source     io.Reader
	data       bytes.Buffer
	connection *http.ResponseController
	end        time.Time
}

func newUpload(w http.ResponseWriter, source io.Reader) *upload {
	return &upload{source: source, connection: http.NewResponseController(w), end: time.Now().Add(transferTime)}
}

// step reads the next stepBytes, and reports whether the body has ended.
func (u *upload) step() (done bool, err error) {
	_ = u.connection.SetReadDeadline(stepDeadline(u.end)) // If the connection is gone, so is the next read.
	if _, err = io.CopyN(&u.data, u.source, stepBytes); errors.Is(err, io.EOF) {
		return true, nil
	}
	return false, err
}

// stepDeadline returns when a step that begins now has stalled, in a transfer that must be over by end.
func stepDeadline(end time.Time) time.Time { return time.Now().Add(min(stepTime, time.Until(end))) }
