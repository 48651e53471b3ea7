// Package gate decides on both ports, before a request is read, whether it will be and
// how much of it. It bounds the memory that callers can make the server hold.
package gate

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"log/slog"
	"net"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/shim"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Limits that the ports set for themselves.
const (
	MaxHeaderBytes = 16 << 10
	MaxImportBytes = 4 << 20
)

const (
	maxRequestBytes = 256 << 10 // of any call but an import
	// Such a request counts this many times, since its fields can grow manyfold in decoding.
	decodedWeight = 16
	// Every move is smaller than this, and so never lacks room.
	smallRequestBytes = 4 << 10
	maxHeldBytes      = 32 << 20 // by all larger requests together, until their calls end
	maxOutsiderCalls  = 1024     // at once
)

// Gate keeps count of what all calls hold.
type Gate struct {
	access  *shim.Access
	timeout time.Duration // for a client to send its request, or to take a response
	refused func(method, client string, err error)
	backlog backlog

	mu    sync.Mutex
	held  int            // bytes
	calls map[string]int // of each outsider
}

// New makes a gate that tells refused of each token that it turns away.
func New(access *shim.Access, timeout time.Duration, log *slog.Logger, refused func(method, client string, err error)) *Gate {
	return &Gate{access: access, timeout: timeout, refused: refused, backlog: backlog{log: log}, calls: map[string]int{}}
}

// Admission is one call's share of the server's memory.
type Admission struct {
	Caller actors.Caller

	gate     *Gate
	outsider string // a seat's token, or the host of a stranger or spectator; empty for a player or an admin
	limit    int    // of its request, in bytes
	weight   int    // how often each byte of a large request counts; 0 where none is allowed
	room     int    // that all large requests may hold, if this one is to have more
	held     int
}

// Admit lets a call in. It must then leave.
func (g *Gate) Admit(method, authorization, remoteAddress string) (*Admission, error) {
	standing, err := g.access.Standing(authorization, method)
	a := &Admission{gate: g, Caller: standing.Caller, limit: maxRequestBytes, weight: decodedWeight, room: maxHeldBytes}
	switch {
	case err != nil:
		g.refused(method, remoteAddress, err)
		return nil, err
	case standing.Stranger:
		a.outsider = "host " + hostOf(remoteAddress)
	case standing.Guest || (standing.Spectator && standing.Seat != actors.Seat{}):
		a.outsider = fmt.Sprint("seat ", standing.Seat)
	case standing.Spectator:
		a.outsider = "spectators at " + hostOf(remoteAddress)
	case method == boarddv1.GameService_ImportGames_FullMethodName:
		a.limit, a.weight = MaxImportBytes, 1
	case method == boarddv1.GameService_Play_FullMethodName:
		a.room += maxHeldBytes / 2 // a call must be read before it can be refused by its tag
	}
	if a.outsider != "" || mayBeEndless(method) { // these must not use up the others' room
		a.limit, a.weight = smallRequestBytes, 0
	}
	if a.outsider == "" {
		return a, nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.calls[a.outsider] >= maxOutsiderCalls {
		return nil, Exhausted("TOO_MANY_CALLS", "one seat, or one host without a player's token, may have %d calls under way", maxOutsiderCalls)
	}
	g.calls[a.outsider]++
	return a, nil
}

func hostOf(address string) string {
	host, _, _ := net.SplitHostPort(address)
	return host
}

// mayBeEndless reports whether a call can last for as long as its client likes.
func mayBeEndless(method string) bool {
	switch method {
	case boarddv1.GameService_WatchGame_FullMethodName, boarddv1.GameService_WatchGames_FullMethodName,
		boarddv1.DebugService_WatchMessages_FullMethodName, boarddv1.DebugService_Attach_FullMethodName:
		return true
	}
	return strings.HasPrefix(method, "/grpc.") // health and reflection
}

// Leave ends the call.
func (a *Admission) Leave() {
	if a.release(); a.outsider == "" {
		return
	}
	g := a.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.calls[a.outsider]--; g.calls[a.outsider] == 0 {
		delete(g.calls, a.outsider)
	}
}

// release gives back the room that was reserved.
func (a *Admission) release() {
	if a.held > 0 {
		a.gate.mu.Lock()
		defer a.gate.mu.Unlock()
		a.gate.held, a.held = a.gate.held-a.held, 0
	}
}

// Reserve makes room for the request at some size, packed or unpacked.
func (a *Admission) Reserve(size int64) error {
	if size > int64(a.limit) {
		return Exhausted("REQUEST_TOO_LARGE", "the request is larger than the %d KiB that this call takes", a.limit>>10)
	}
	more := int(size)*a.weight - a.held
	if more <= 0 || size <= smallRequestBytes {
		return nil
	}
	g := a.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.held+more > a.room {
		return Exhausted("TOO_MANY_UPLOADS", "large requests may take %d MiB together; send this one again later", maxHeldBytes>>20)
	}
	g.held, a.held = g.held+more, a.held+more
	return nil
}

// readAll reserves room as it reads.
func (a *Admission) readAll(from io.Reader) ([]byte, error) {
	return io.ReadAll(&metered{from: from, admission: a})
}

type metered struct {
	from      io.Reader
	admission *Admission
	size      int64
}

func (m *metered) Read(into []byte) (int, error) {
	n, err := m.from.Read(into)
	m.size += int64(n)
	if refusal := m.admission.Reserve(m.size); refusal != nil {
		return 0, refusal
	}
	return n, err
}

// unpack undoes the compression that a header has named.
func (a *Admission) unpack(encoding string, packed []byte) (data []byte, err error) {
	if encoding != "gzip" {
		return nil, status.Errorf(codes.Unimplemented, "a request can be compressed with gzip, but not with %.20q", encoding)
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		data, err = a.readAll(reader)
	}
	if err != nil {
		return nil, unreadable("is not valid gzip", err)
	}
	return data, nil
}

func decode(data []byte, request proto.Message) error {
	if err := proto.Unmarshal(data, request); err != nil {
		return Malformed("cannot be decoded: %v", err)
	}
	return nil
}

func (g *Gate) slowRequest() *actors.Error {
	return &actors.Error{Code: codes.DeadlineExceeded, Reason: "SLOW_CLIENT", Message: fmt.Sprintf("the request did not arrive within %v", g.timeout)}
}

// Exhausted refuses a call that is past a limit.
func Exhausted(reason, format string, args ...any) *actors.Error {
	return &actors.Error{Code: codes.ResourceExhausted, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// unreadable blames the request, unless a limit or the caller has ended the reading.
func unreadable(fault string, err error) error {
	if _, known := status.FromError(err); known {
		return err
	}
	return Malformed("%s: %v", fault, err)
}

// Malformed refuses a request for its form. The text goes on from "the request".
func Malformed(format string, args ...any) *actors.Error {
	return &actors.Error{Code: codes.InvalidArgument, Reason: "MALFORMED_REQUEST", Message: "the request " + fmt.Sprintf(format, args...)}
}

// StatusOf gives an error the status that grpc-go would.
func StatusOf(err error) *status.Status {
	if known, ok := status.FromError(err); ok {
		return known
	}
	return status.FromContextError(err)
}
