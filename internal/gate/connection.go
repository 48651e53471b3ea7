package gate

import (
	"context"
	"fmt"
	"net/http"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/connlimit"
	"github.com/boardd/boardd/internal/shim"
)

type connectionKey struct{}

// WithConnection gives the context for the requests of a connection on the HTTP port.
func WithConnection(ctx context.Context, conn *connlimit.Conn) context.Context {
	return context.WithValue(ctx, connectionKey{}, conn)
}

// AdmitHTTP lets in a call on the HTTP port, whose address may hold its request. It must then leave.
func (g *Gate) AdmitHTTP(method, authorization string, r *http.Request) (*Admission, error) {
	conn := r.Context().Value(connectionKey{}).(*connlimit.Conn)
	a, err := g.admit(method, authorization, origin{address: r.RemoteAddr, conn: conn, alone: r.ProtoMajor == 1})
	if err != nil {
		return nil, err
	}
	if err := a.reserve(int64(len(r.URL.RawQuery)), MaxAddressBytes); err != nil {
		a.Leave()
		return nil, a.Refuse(err)
	}
	return a, nil
}

// origin is where a call comes from.
type origin struct {
	address string
	conn    *connlimit.Conn // nil for a call on a Play stream, which has been let in itself
	alone   bool            // no other call can be under way on the connection
}

// identify gives a connection the highest rank that its calls have shown. In HTTP/1
// only the latest counts, since a proxy may send another client's on the same connection.
func (g *Gate) identify(from origin, standing shim.Standing, method, authorization string) {
	counts := func(rank connlimit.Rank) bool { return from.alone || rank > from.conn.Rank() }
	client := connlimit.Client{Rank: rankOf(standing, authorization)}
	if !counts(client.Rank) {
		return
	}
	withoutToken, err := g.access.Standing("", method)
	switch {
	case client.Rank == connlimit.Seat:
		client.Seat = fmt.Sprint(standing.Seat)
	case err == nil && withoutToken == standing:
		// The call would have the same standing without its header, so the header proves nothing.
		client.Rank = min(client.Rank, connlimit.Anonymous)
	}
	if counts(client.Rank) {
		from.conn.SetClient(client)
	}
}

func rankOf(standing shim.Standing, authorization string) connlimit.Rank {
	switch {
	case standing.Stranger:
		return connlimit.Unknown
	case authorization == "":
		return connlimit.Anonymous
	case standing.Seat != actors.Seat{}:
		return connlimit.Seat
	case standing.Spectator:
		return connlimit.Spectator
	case standing.Admin:
		return connlimit.Admin
	default:
		return connlimit.Player
	}
}
