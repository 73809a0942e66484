package api

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/readlevel/readlevel/schema"
)

// status returns the HTTP status of an error's code.
func status(code schema.Code) int {
	switch code {
	case schema.InvalidJSON, schema.InvalidEncoding, schema.MissingID, schema.UnknownField, schema.InvalidValue:
		return http.StatusBadRequest
	case schema.Unauthorized:
		return http.StatusUnauthorized
	case schema.Forbidden:
		return http.StatusForbidden
	case schema.ObjectNotFound:
		return http.StatusNotFound
	case schema.IncompleteBody:
		return http.StatusRequestTimeout
	case schema.Superseded:
		return http.StatusConflict
	case schema.TooLarge:
		return http.StatusRequestEntityTooLarge
	case schema.UnsupportedMediaType:
		return http.StatusUnsupportedMediaType
	case schema.Internal, schema.AttemptsExhausted:
		return http.StatusInternalServerError
	case schema.Overloaded:
		return http.StatusServiceUnavailable
	}
	return http.StatusUnprocessableEntity // The request is well formed, but its text has no level.
}

// refuse answers a request whose body may be unread. It closes the connection, since the
// server would else wait for that body before it answers.
func refuse(w http.ResponseWriter, err error) {
	w.Header().Set("Connection", "close")
	answer(w, schema.Failed(&schema.Document{}, err))
}

// answer sends a result under the status of its error, if it has one.
func answer(w http.ResponseWriter, result *schema.Result) {
	body, code := encode(result)
	switch code {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", `Bearer realm="readlevel"`)
	case http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	send(w, code, body)
}

// encode returns a result's JSON and its status.
func encode(result *schema.Result) (body []byte, code int) {
	body, err := schema.Encode(result)
	switch {
	case err != nil:
		return encode(schema.Failed(&schema.Document{ID: result.ID}, err))
	case result.Error != nil:
		return body, status(result.Error.Code)
	}
	return body, http.StatusOK
}

// writeJSON sends a body, or the error of making it.
func writeJSON(w http.ResponseWriter, body []byte, err error) {
	if err != nil {
		refuse(w, err)
		return
	}
	send(w, http.StatusOK, body)
}

func send(w http.ResponseWriter, code int, body []byte) {
	w.Header().Set("Content-Length", strconv.Itoa(len(body)+1))
	startAnswer(w, code).write(body, []byte("\n"))
}

// download is an answer on its way out. A caller who stops reading is cut off, so that
// the answer's memory is freed.
type download struct {
	w          http.ResponseWriter
	connection *http.ResponseController
	end        time.Time
	err        error
}

func startAnswer(w http.ResponseWriter, code int) *download {
	return startDownload(w, code, "application/json")
}

func startDownload(w http.ResponseWriter, code int, media string) *download {
	w.Header().Set("Content-Type", media)
	w.WriteHeader(code)
	d := &download{w: w, connection: http.NewResponseController(w)}
	d.restart()
	return d
}

// restart gives what is written from now on the full time of a transfer.
func (d *download) restart() { d.end = time.Now().Add(transferTime) }

func (d *download) write(parts ...[]byte) {
	for _, part := range parts {
		for step := range slices.Chunk(part, stepBytes) {
			if d.err != nil {
				return
			}
			_ = d.connection.SetWriteDeadline(stepDeadline(d.end)) // If the connection is gone, so is the write.
			_, d.err = d.w.Write(step)
		}
	}
}
