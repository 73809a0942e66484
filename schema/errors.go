package schema

import (
	"errors"
	"fmt"
)

// Code names a kind of failure. Codes are stable; messages may change.
type Code string

// Failures that lie in the message. Sending it again gives the same error.
const (
	InvalidJSON         Code = "invalid_json"
	InvalidEncoding     Code = "invalid_encoding"
	MissingID           Code = "missing_id"
	UnknownField        Code = "unknown_field"
	InvalidValue        Code = "invalid_value"
	EmptyText           Code = "empty_text"
	UnsupportedLanguage Code = "unsupported_language"
	UnknownLanguage     Code = "unknown_language"
	MissingToneMarks    Code = "missing_tone_marks"
	UnknownModel        Code = "unknown_model"
	UnsupportedOption   Code = "unsupported_option"
	TooLarge            Code = "too_large"
	ObjectNotFound      Code = "object_not_found"
	UnreadableFile      Code = "unreadable_file"
)

// Failures that lie in the worker or the moment.
const (
	Superseded        Code = "superseded"
	Overloaded        Code = "overloaded"
	AttemptsExhausted Code = "attempts_exhausted"
	Internal          Code = "internal"
)

// Failures that lie in an HTTP request.
const (
	Unauthorized         Code = "unauthorized"
	Forbidden            Code = "forbidden"
	UnsupportedMediaType Code = "unsupported_media_type"
	IncompleteBody       Code = "incomplete_body"
)

// Error is a failure as a sender sees it. Its message says what is wrong and
// what to do, and never quotes the document's text.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

// Errorf returns an Error with a formatted message.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }

// AsError returns the Error in err's chain, or else an Internal one with err's
// message.
func AsError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return &Error{Code: Internal, Message: err.Error()}
}
