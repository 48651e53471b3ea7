package actors

import (
	"errors"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/actors/internal/api"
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

// GRPCStatus gives the error its form on the wire.
func (e *Error) GRPCStatus() *status.Status { return (*api.Error)(e).GRPCStatus() }

// CheckGameID returns the refusal for an id that no game can have, or nil.
func CheckGameID(id string) error { return public(api.CheckGameID(id)) }

// public gives a refusal the type that callers can name. Every error that leaves this package passes it.
func public(err error) error {
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		return (*Error)(refusal)
	}
	return err
}

func result[R any](response R, err error) (R, error) { return response, public(err) }
