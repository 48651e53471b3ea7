package web

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/test/bufconn"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/gate"
	"github.com/boardd/boardd/internal/tracing"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// plain is the routes for plain GETs. It is a client of the bridge, so its calls
// are checked and sent to their game's node like any others.
type plain struct {
	gate       *gate.Gate
	connection *grpc.ClientConn
	games      boarddv1.GameServiceClient
}

// pipeBytes is how many bytes of a stream wait for a slow client.
const pipeBytes = 64 << 10

func newPlain(gate *gate.Gate, pipe *bufconn.Listener) *plain {
	connection, err := grpc.NewClient("passthrough:///bridge",
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return pipe.DialContext(ctx) }),
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithStaticStreamWindowSize(pipeBytes),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxBufferBytes)))
	if err != nil {
		panic(err) // the options are compiled in
	}
	return &plain{gate, connection, boarddv1.NewGameServiceClient(connection)}
}

func (b *plain) addRoutes(routes *http.ServeMux) {
	routes.Handle("GET /games/{file}", b.route(boarddv1.GameService_ExportGame_FullMethodName, b.pgn))
	routes.Handle("GET /games/events", b.route(boarddv1.GameService_WatchGames_FullMethodName, b.allEvents))
	routes.Handle("GET /games/{id}/events", b.route(boarddv1.GameService_WatchGame_FullMethodName, b.gameEvents))
}

// route admits a request as the method that it stands for. The token may be in
// the address, since neither a link nor an EventSource can send a header.
func (b *plain) route(method string, serve func(context.Context, http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		authorization := r.Header.Get("Authorization")
		if token := r.URL.Query().Get("token"); token != "" {
			authorization = "Bearer " + token
		}
		w.Header().Set("Cache-Control", "no-store")
		a, err := b.gate.AdmitHTTP(method, authorization, r)
		if err == nil {
			defer a.Leave()
			err = a.Refuse(checkAddress(r, authorization))
		}
		if err == nil {
			ctx, cancel := context.WithCancel(metadata.AppendToOutgoingContext(tracing.Relay(r), "authorization", authorization))
			defer cancel()
			err = serve(ctx, w, r)
			// The bridge has logged its own errors, which arrive as a bare status.
			if _, refusedHere := errors.AsType[*actors.Error](err); refusedHere {
				err = a.Refuse(err)
			}
		}
		if err != nil && !putOff(w, r, err) {
			refusePlainly(w, err)
		}
	}
}

// checkAddress refuses what gRPC could not carry, and would report as the server's own fault.
func checkAddress(r *http.Request, authorization string) error {
	text, err := url.QueryUnescape(r.URL.RawQuery)
	switch _, queryErr := url.ParseQuery(r.URL.RawQuery); {
	case err != nil || queryErr != nil || !utf8.ValidString(r.URL.Path+text+r.Header.Get(lastEventID)):
		return gate.Malformed("has an address that is not UTF-8 in percent-encoding")
	case strings.ContainsFunc(authorization, func(r rune) bool { return r < ' ' || r > '~' }):
		return gate.Malformed("has a token that is not printable ASCII")
	default:
		return nil
	}
}

// checkQuery refuses unknown parameters: a misspelt filter must not pass in silence.
func checkQuery(r *http.Request, known ...string) error {
	known = append(known, "token")
	for name := range r.URL.Query() {
		if !slices.Contains(known, name) {
			return gate.Malformed("has the parameter %.30q, and this route takes only %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

var httpStatuses = map[codes.Code]int{
	codes.InvalidArgument: http.StatusBadRequest, codes.FailedPrecondition: http.StatusBadRequest,
	codes.Unauthenticated: http.StatusUnauthorized, codes.PermissionDenied: http.StatusForbidden, codes.NotFound: http.StatusNotFound,
	codes.ResourceExhausted: http.StatusTooManyRequests, codes.Unavailable: http.StatusServiceUnavailable,
}

func refusePlainly(w http.ResponseWriter, err error) {
	refusal := status.Convert(err)
	if refusal.Code() == codes.Unauthenticated {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	http.Error(w, refusal.Message(), cmp.Or(httpStatuses[refusal.Code()], http.StatusInternalServerError))
}

func (b *plain) pgn(ctx context.Context, w http.ResponseWriter, r *http.Request) error {
	id, isPGN := strings.CutSuffix(r.PathValue("file"), ".pgn")
	if !isPGN {
		return status.Error(codes.NotFound, "a game is at /games/ID.pgn, and its events are at /games/ID/events")
	}
	response, err := b.games.ExportGame(ctx, &boarddv1.ExportGameRequest{GameId: id})
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/x-chess-pgn; charset=utf-8")
	_, _ = io.WriteString(w, response.Pgn) // the client may be gone
	return nil
}

func (b *plain) gameEvents(ctx context.Context, w http.ResponseWriter, r *http.Request) error {
	if err := checkQuery(r, "after_version", "cursor"); err != nil {
		return err
	}
	query := r.URL.Query()
	request := &boarddv1.WatchGameRequest{GameId: r.PathValue("id"), Cursor: cmp.Or(r.Header.Get(lastEventID), query.Get("cursor"))}
	if after := query.Get("after_version"); after != "" {
		version, err := strconv.ParseUint(after, 10, 64)
		if err != nil {
			return gate.Malformed("resumes after %.30q, which is no version of a game", after)
		}
		request.AfterVersion = &version
	}
	stream, err := b.games.WatchGame(ctx, request)
	if err != nil {
		return err
	}
	return sendEvents(w, r, stream, (*boarddv1.WatchGameResponse).GetCursor)
}

func (b *plain) allEvents(ctx context.Context, w http.ResponseWriter, r *http.Request) error {
	if err := checkQuery(r, "game", "tag", "cursor"); err != nil {
		return err
	}
	query := r.URL.Query()
	request := &boarddv1.WatchGamesRequest{GameIds: query["game"], Cursor: cmp.Or(r.Header.Get(lastEventID), query.Get("cursor"))}
	for _, tag := range query["tag"] {
		name, value, ok := strings.Cut(tag, "=")
		if !ok {
			return gate.Malformed("has the tag %.30q, which should be NAME=VALUE", tag)
		}
		request.Tags = append(request.Tags, &boarddv1.Tag{Name: name, Value: value})
	}
	stream, err := b.games.WatchGames(ctx, request)
	if err != nil {
		return err
	}
	return sendEvents(w, r, stream, (*boarddv1.WatchGamesResponse).GetCursor)
}
