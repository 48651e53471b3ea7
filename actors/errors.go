package actors

import (
	"errors"
	"fmt"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"

	"github.com/boardd/boardd/board"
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

func refusal(code codes.Code, reason, format string, args ...any) *Error {
	return &Error{Code: code, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) with(key, value string) *Error {
	if e.Metadata == nil {
		e.Metadata = map[string]string{}
	}
	e.Metadata[key] = value
	return e
}

func badField(field, format string, args ...any) *Error {
	return refusal(codes.InvalidArgument, "INVALID_FIELD", field+": "+format, args...).with("field", field)
}

func notFound(id string) *Error {
	return refusal(codes.NotFound, "GAME_NOT_FOUND", "there is no game %q", id)
}

func shuttingDown() *Error {
	return refusal(codes.Unavailable, "SHUTTING_DOWN", "the server is shutting down")
}

func requestReused(id string) *Error {
	return refusal(codes.InvalidArgument, "REQUEST_ID_REUSED", "the request id %q was already used for a different request", id)
}

func journalError(gameID string, err error) *Error {
	switch {
	case errors.Is(err, ErrNotFound):
		return notFound(gameID)
	case errors.Is(err, ErrFull):
		return refusal(codes.ResourceExhausted, "JOURNAL_FULL", "nothing was changed: %v", err)
	case errors.Is(err, ErrDamaged):
		return refusal(codes.DataLoss, "JOURNAL_DAMAGED", "the journal of the game %q cannot be read: %v", gameID, err)
	default:
		return refusal(codes.Unavailable, "JOURNAL_UNAVAILABLE",
			"the journal failed, so a change may or may not have been stored; send the request again: %v", err)
	}
}

// readError is journalError for a read. A full journal does not mean that nothing
// was changed then: the read may be the one that was to find that out.
func readError(gameID string, err error) *Error {
	if errors.Is(err, ErrNotFound) || errors.Is(err, ErrDamaged) {
		return journalError(gameID, err)
	}
	return refusal(codes.Unavailable, "JOURNAL_UNAVAILABLE", "the journal cannot be read just now; send the request again: %v", err)
}

// moveError puts the board's reason against a move into a refusal by one of the actors.
func moveError(by string, err error) *Error {
	illegal := new(board.IllegalMoveError)
	if !errors.As(err, &illegal) {
		return refusal(codes.InvalidArgument, "UNREADABLE_MOVE", "%v", err)
	}
	e := refusal(codes.FailedPrecondition, string(illegal.Rule), "%v", err).with("refused_by", by)
	var squares, choices []string
	for s := range illegal.Squares.Squares() {
		squares = append(squares, s.String())
	}
	for _, m := range illegal.Choices {
		choices = append(choices, m.String())
	}
	if len(choices) > 0 {
		e.Code = codes.InvalidArgument // the position allows it; the request fell short
		e = e.with("choices", strings.Join(choices, ","))
	}
	return e.with("squares", strings.Join(squares, ","))
}

func countPlies(n uint32) string {
	if n == 1 {
		return "1 ply"
	}
	return fmt.Sprint(n, " plies")
}
