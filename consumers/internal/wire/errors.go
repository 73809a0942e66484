package wire

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/nats-io/nats.go/jetstream"
)

// The server's error codes that nats.go has no names for.
const (
	codeAccountFull    jetstream.ErrorCode = 10002
	codeNoPeers        jetstream.ErrorCode = 10005
	codeServerFull     jetstream.ErrorCode = 10023
	codeMaxConsumers   jetstream.ErrorCode = 10026
	codeMaxStreams     jetstream.ErrorCode = 10027
	codeNoStorage      jetstream.ErrorCode = 10047
	codeNotClustered   jetstream.ErrorCode = 10074
	codeNotStored      jetstream.ErrorCode = 10077
	codeNoTier         jetstream.ErrorCode = 10120
	codeStreamTooLarge jetstream.ErrorCode = 10122
	codeInProcess      jetstream.ErrorCode = 10158
)

// apiError returns the server's answer in err's chain, or else an empty one.
func apiError(err error) *jetstream.APIError {
	if answer, ok := errors.AsType[*jetstream.APIError](err); ok {
		return answer
	}
	return &jetstream.APIError{}
}

func hasCode(err error, codes ...jetstream.ErrorCode) bool {
	return slices.Contains(codes, apiError(err).ErrorCode)
}

// IsTransient reports whether the server may accept later what it refuses now.
func IsTransient(refusal *jetstream.APIError) bool {
	return refusal.Code == http.StatusServiceUnavailable || refusal.Code == http.StatusTooManyRequests ||
		hasCode(refusal, codeInProcess, codeAccountFull)
}

// IsStreamFull reports whether a write met one of its stream's own limits.
func IsStreamFull(err error) bool {
	return hasCode(err, codeNotStored) && strings.HasPrefix(apiError(err).Description, "maximum ")
}

// IsStoreFull reports whether a write met the storage limit of the server or the account.
func IsStoreFull(err error) bool { return hasCode(err, codeServerFull, codeAccountFull) }

// IsDiskFailure reports whether a write failed on the server's disk.
func IsDiskFailure(err error) bool { return hasCode(err, codeNotStored) && !IsStreamFull(err) }

// IsShortOfServers reports whether a cluster has too few servers up for a stream's replicas.
func IsShortOfServers(err error) bool { return hasCode(err, codeNoPeers) && !CannotReserve(err) }

// CannotReserve reports whether a stream was refused for its max_bytes.
func CannotReserve(err error) bool {
	return hasCode(err, codeNoStorage, codeStreamTooLarge) || hasCode(err, codeNoPeers) && strings.Contains(apiError(err).Description, "storage")
}

// LimitIn returns the limit with which a refusal's description ends, such as the
// "2m0s" of "can not be larger then server limit of 2m0s".
func LimitIn(err error) string {
	_, limit, _ := strings.Cut(apiError(err).Description, " limit of ")
	return limit
}

// IsSubjectFull reports whether a write met its stream's limit on the messages of one subject.
func IsSubjectFull(err error) bool {
	return IsStreamFull(err) && strings.Contains(apiError(err).Description, "per subject")
}
