package api

import (
	"errors"
	"fmt"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Error is a refusal, with a sentence for people and a reason for programs.
type Error struct {
	Code     codes.Code
	Reason   string
	Message  string
	Metadata map[string]string
	Trace    []*boarddv1.Message // if the call asked for one
}

func (e *Error) Error() string { return e.Message }

// maxErrorTrace keeps an error within the 8 KiB of trailers that some gRPC clients allow.
const maxErrorTrace = 24

// GRPCStatus gives the error its form on the wire.
func (e *Error) GRPCStatus() *status.Status {
	details := []protoadapt.MessageV1{&errdetails.ErrorInfo{Reason: e.Reason, Domain: "boardd", Metadata: e.Metadata}}
	if len(e.Trace) > 0 {
		details = append(details, &boarddv1.Trace{Messages: e.Trace[:min(len(e.Trace), maxErrorTrace)]})
	}
	plain := status.New(e.Code, strings.ToValidUTF8(e.Message, "?"))
	if detailed, err := plain.WithDetails(details...); err == nil {
		return detailed
	}
	return plain
}

// ReasonOf returns the reason of an [Error], also once it has crossed the wire. Any other error has "".
func ReasonOf(err error) string {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			return info.Reason
		}
	}
	return ""
}

// With adds a fact for programs.
func (e *Error) With(key, value string) *Error {
	if e.Metadata == nil {
		e.Metadata = map[string]string{}
	}
	e.Metadata[key] = value
	return e
}

// Refuse makes a refusal with any code.
func Refuse(code codes.Code, reason, format string, args ...any) *Error {
	return &Error{Code: code, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Invalid refuses a request that would be wrong in any game.
func Invalid(reason, format string, args ...any) *Error {
	return Refuse(codes.InvalidArgument, reason, format, args...)
}

// NotNow refuses a request that the game's present state does not allow.
func NotNow(reason, format string, args ...any) *Error {
	return Refuse(codes.FailedPrecondition, reason, format, args...)
}

// Denied refuses a request for who has sent it.
func Denied(reason, format string, args ...any) *Error {
	return Refuse(codes.PermissionDenied, reason, format, args...)
}

// Exhausted refuses a request that would pass a limit.
func Exhausted(reason, format string, args ...any) *Error {
	return Refuse(codes.ResourceExhausted, reason, format, args...)
}

// Unavailable ends a call whose outcome is unknown, and which should be sent again.
func Unavailable(reason, format string, args ...any) *Error {
	return Refuse(codes.Unavailable, reason, format, args...)
}

// IsUnavailable reports whether an error leaves a call's outcome unknown.
func IsUnavailable(err error) bool {
	refused, ok := errors.AsType[*Error](err)
	return ok && refused.Code == codes.Unavailable
}

// VersionMismatch refuses a request that was made for another version of the game.
func VersionMismatch(format string, args ...any) *Error {
	return Refuse(codes.Aborted, "VERSION_MISMATCH", format, args...)
}

// BadField refuses a request for one of its fields.
func BadField(field, format string, args ...any) *Error {
	return Invalid("INVALID_FIELD", field+": "+format, args...).With("field", field)
}

// NotFound says that there is no such game.
func NotFound(id string) *Error {
	return Refuse(codes.NotFound, "GAME_NOT_FOUND", "there is no game %q", id)
}

// ShuttingDown says that the server takes no more calls.
func ShuttingDown() *Error { return Unavailable("SHUTTING_DOWN", "the server is shutting down") }

// The reasons for which an import passes over one game, and goes on with the others.
const (
	GameLocked     = "GAME_LOCKED"
	TooManyChanges = "TOO_MANY_CHANGES"
)

// GameMoved is the reason of [Moved].
const GameMoved = "GAME_MOVED"

// Moved says that another process may now own the game.
func Moved(id string) *Error {
	return Unavailable(GameMoved, "the game %q has just changed hands; send the request again", id)
}

// RequestReused refuses a request whose id belongs to another.
func RequestReused(id string) *Error {
	return Invalid("REQUEST_ID_REUSED", "the request id %q was already used for a different request", id)
}

// UnknownRequest refuses a message that is no call.
func UnknownRequest(request any) *Error {
	return Refuse(codes.Unimplemented, "UNKNOWN_REQUEST", "a game does not take a %T", request)
}
