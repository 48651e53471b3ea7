// Package gate decides on both ports, before a request is read, whether it will be and
// how much of it. It bounds the memory that callers can make the server hold.
package gate

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/connlimit"
	"github.com/boardd/boardd/internal/shim"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Limits that the ports set for themselves.
const (
	MaxHeaderBytes = 16 << 10
	MaxImportBytes = 4 << 20
	// MaxAddressBytes fits the largest filter and token in percent-encoding.
	MaxAddressBytes = 144 << 10
)

const (
	maxRequestBytes = 256 << 10 // of any call but an import
	// Such a request counts this many times, since its fields can grow manyfold in decoding.
	decodedWeight = 16
	// The largest filter has 1,000 ids and 64 tags.
	maxFilterBytes = 128 << 10
	// A watch keeps its filter as it was sent, transcoded and decoded. One that grows more in decoding is refused at once.
	filterWeight = 4
	// Every move is smaller than this, and so never lacks room.
	smallRequestBytes = 4 << 10
	maxHeldBytes      = 32 << 20 // by the larger requests of one pool, until their calls end
	maxOutsiderCalls  = 1024     // at once
)

// Gate keeps count of what all calls hold.
type Gate struct {
	access  *shim.Access
	timeout time.Duration // for a client to send its request, or to take a response
	refused func(method, client string, err error)
	backlog backlog

	mu    sync.Mutex
	held  map[pool]int   // bytes
	calls map[string]int // of each outsider
}

// pool is large requests that share their room. No party can use up another's,
// and watches, which may never end, cannot use up that of other calls.
type pool struct {
	admin, spectator, watches bool
	outsider                  string // set for the part of a pool that one seat or host holds
}

// New makes a gate that tells refused of each call that is turned away before any interceptor has seen it.
func New(access *shim.Access, timeout time.Duration, log *slog.Logger, refused func(method, client string, err error)) *Gate {
	return &Gate{access: access, timeout: timeout, refused: refused, backlog: backlog{log: log}, held: map[pool]int{}, calls: map[string]int{}}
}

// Admission is one call's share of the server's memory.
type Admission struct {
	Caller actors.Caller

	gate           *Gate
	method, client string
	conn           *connlimit.Conn // that it keeps busy, if any
	outsider       string          // a seat's token, or the host of a stranger or spectator; empty for a player or an admin
	limit          int             // of its request, in bytes
	weight         int             // how often each byte of a large request counts; 0 where none is allowed
	pool           pool
	room           int  // that the pool's requests may hold, if this one is to have more
	quarter        bool // its outsider may hold only a quarter of that
	held           int
}

// Admit lets in a call on a Play stream. It must then leave.
func (g *Gate) Admit(method, authorization, remoteAddress string) (*Admission, error) {
	return g.admit(method, authorization, origin{address: remoteAddress})
}

func (g *Gate) admit(method, authorization string, from origin) (*Admission, error) {
	standing, err := g.access.Standing(authorization, method)
	if err != nil {
		return nil, g.Refuse(method, from.address, err)
	}
	a := &Admission{gate: g, method: method, client: from.address, Caller: standing.Caller, outsider: outsiderOf(standing, method, from)}
	a.setLimits(standing, method)
	if a.outsider != "" {
		if err := a.countOutsider(from); err != nil {
			return nil, a.Refuse(err)
		}
	}
	if from.conn == nil {
		return a, nil
	}
	if !standing.Stranger {
		a.conn = from.conn
		a.conn.BeginCall()
	}
	g.identify(from, standing, method, authorization)
	return a, nil
}

func outsiderOf(standing shim.Standing, method string, from origin) string {
	switch {
	case standing.Stranger:
		return "host " + connlimit.Host(from.address).String()
	case standing.Guest || (standing.Spectator && standing.Seat != actors.Seat{}):
		return fmt.Sprint("seat ", standing.Seat)
	case !standing.Spectator:
		return ""
	case from.alone && isWatch(method) && connlimit.Host(from.address).IsLoopback():
		// A proxy on this machine speaks for all spectators. The limits on connections and on watchers bound these.
		return ""
	default:
		return "spectators at " + connlimit.Host(from.address).String()
	}
}

func (a *Admission) setLimits(standing shim.Standing, method string) {
	a.pool, a.room = pool{admin: standing.Admin, spectator: standing.Spectator}, maxHeldBytes
	switch {
	case standing.Stranger || standing.Guest:
		a.limit = smallRequestBytes
	case method == boarddv1.GameService_WatchGames_FullMethodName:
		a.limit, a.weight, a.pool.watches = maxFilterBytes, filterWeight, true
	case method == boarddv1.GameService_ListGames_FullMethodName && standing.Spectator:
		a.limit, a.weight = maxFilterBytes, decodedWeight
	case standing.Spectator || mayBeEndless(method):
		a.limit = smallRequestBytes
	case method == boarddv1.GameService_ImportGames_FullMethodName:
		a.limit, a.weight = MaxImportBytes, 1
	case method == boarddv1.GameService_Play_FullMethodName:
		a.limit, a.weight = maxRequestBytes, decodedWeight
		a.room += maxHeldBytes / 2 // a call must be read before it can be refused by its tag
	default:
		a.limit, a.weight = maxRequestBytes, decodedWeight
	}
}

func (a *Admission) countOutsider(from origin) error {
	a.quarter = a.weight > 0 && !connlimit.Host(from.address).IsLoopback() // which may be a proxy
	g := a.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.calls[a.outsider] >= maxOutsiderCalls {
		return Exhausted("TOO_MANY_CALLS", "one seat, or one host without a player's token, may have %d calls under way", maxOutsiderCalls)
	}
	g.calls[a.outsider]++
	return nil
}

func isWatch(method string) bool {
	return method == boarddv1.GameService_WatchGame_FullMethodName || method == boarddv1.GameService_WatchGames_FullMethodName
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

// Refuse reports a call that will reach no interceptor, and returns its error. A nil error is no refusal.
func (g *Gate) Refuse(method, client string, err error) error {
	if err != nil {
		g.refused(method, client, err)
	}
	return err
}

// Refuse is [Gate.Refuse] for a call that was let in.
func (a *Admission) Refuse(err error) error { return a.gate.Refuse(a.method, a.client, err) }

// Leave ends the call.
func (a *Admission) Leave() {
	a.release()
	if a.conn != nil {
		a.conn.EndCall()
	}
	if a.outsider == "" {
		return
	}
	g := a.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	g.calls[a.outsider]--
	if g.calls[a.outsider] == 0 {
		delete(g.calls, a.outsider)
	}
}

// release gives back the room that was reserved.
func (a *Admission) release() {
	if a.held > 0 {
		a.gate.mu.Lock()
		defer a.gate.mu.Unlock()
		a.hold(-a.held)
	}
}

// hold needs the gate's lock.
func (a *Admission) hold(bytes int) {
	a.held += bytes
	a.gate.held[a.pool] += bytes
	if a.quarter {
		a.gate.held[a.ownPart()] += bytes
	}
	if a.gate.held[a.ownPart()] == 0 {
		delete(a.gate.held, a.ownPart())
	}
}

func (a *Admission) ownPart() pool {
	part := a.pool
	part.outsider = a.outsider
	return part
}

// Reserve makes room for the request at some size, packed or unpacked.
func (a *Admission) Reserve(size int64) error { return a.reserve(size, a.limit) }

func (a *Admission) reserve(size int64, limit int) error {
	if size > int64(limit) {
		return Exhausted("REQUEST_TOO_LARGE", "the request is larger than the %d KiB that this call takes", limit>>10)
	}
	more := int(size)*a.weight - a.held
	if more <= 0 || size <= smallRequestBytes {
		return nil
	}
	g := a.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case g.held[a.pool]+more > a.room:
		return Exhausted("TOO_MANY_UPLOADS", "large requests may take %d MiB together; send this one again later", maxHeldBytes>>20)
	case a.quarter && g.held[a.ownPart()]+more > a.room/4:
		return Exhausted("TOO_MANY_UPLOADS", "the large requests of one seat or host may take %d MiB together; send this one again later", a.room/4>>20)
	}
	a.hold(more)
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
