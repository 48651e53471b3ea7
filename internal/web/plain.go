package web

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/internal/gate"
	"github.com/boardd/boardd/internal/tracing"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// addPlainRoutes adds the routes for plain GETs. Each stands for a method of the API.
func (c *Config) addPlainRoutes(routes *http.ServeMux) {
	routes.Handle("GET /games/{file}", c.route(boarddv1.GameService_ExportGame_FullMethodName, exportRequest, c.Services.sendPGN))
	routes.Handle("GET /games/events", c.route(boarddv1.GameService_WatchGames_FullMethodName, feedRequest, c.Services.sendEvents))
	routes.Handle("GET /games/{id}/events", c.route(boarddv1.GameService_WatchGame_FullMethodName, watchRequest, c.Services.sendEvents))
}

// plainCall is the call that a plain GET stands for.
type plainCall struct {
	method   string
	request  proto.Message
	headOnly bool // the client wants no body
}

// route admits a request as the method that it stands for. The token may be in
// the address, since neither a link nor an EventSource can send a header.
// The function serve returns an error only if it has written nothing.
func (c *Config) route(
	method string, read func(*http.Request) (proto.Message, error), serve func(context.Context, http.ResponseWriter, plainCall) error,
) http.HandlerFunc {
	answer := func(w http.ResponseWriter, r *http.Request) error {
		authorization := r.Header.Get("Authorization")
		if token := r.URL.Query().Get("token"); token != "" {
			authorization = "Bearer " + token
		}
		a, err := c.Gate.AdmitHTTP(method, authorization, r)
		if err != nil {
			return err
		}
		defer a.Leave()
		if err := checkAddress(r, authorization); err != nil {
			return a.Refuse(err)
		}
		request, err := read(r)
		switch {
		case errors.Is(err, errNoRoute):
			return err
		case err != nil:
			return a.Refuse(err)
		default:
			return serve(callContext(r, authorization), w, plainCall{method, request, r.Method == http.MethodHead})
		}
	}
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		err := answer(w, r)
		if err != nil && !putOff(w, r, err) {
			refusePlainly(w, err)
		}
	}
}

// callContext holds what gRPC would tell the interceptors about a call.
func callContext(r *http.Request, authorization string) context.Context {
	headers := tracing.Metadata(r)
	headers.Set("authorization", authorization)
	client, _ := netip.ParseAddrPort(r.RemoteAddr) // The port takes only TCP.
	return peer.NewContext(metadata.NewIncomingContext(r.Context(), headers), &peer.Peer{Addr: net.TCPAddrFromAddrPort(client)})
}

// checkAddress refuses what no call over gRPC could hold, and so no method expects.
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
	refusal := gate.StatusOf(err)
	if refusal.Code() == codes.Unauthenticated {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	http.Error(w, refusal.Message(), cmp.Or(httpStatuses[refusal.Code()], http.StatusInternalServerError))
}

// errNoRoute is not logged, since its request stands for no call.
var errNoRoute = status.Error(codes.NotFound, "a game is at /games/ID.pgn, and its events are at /games/ID/events")

func exportRequest(r *http.Request) (proto.Message, error) {
	id, isPGN := strings.CutSuffix(r.PathValue("file"), ".pgn")
	if !isPGN {
		return nil, errNoRoute
	}
	return &boarddv1.ExportGameRequest{GameId: id}, nil
}

func (s *Services) sendPGN(ctx context.Context, w http.ResponseWriter, call plainCall) error {
	response, err := s.call(ctx, call.method, call.request)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/x-chess-pgn; charset=utf-8")
	_, _ = io.WriteString(w, response.(*boarddv1.ExportGameResponse).Pgn) // the client may be gone
	return nil
}

func watchRequest(r *http.Request) (proto.Message, error) {
	if err := checkQuery(r, "after_version", "cursor"); err != nil {
		return nil, err
	}
	query := r.URL.Query()
	request := &boarddv1.WatchGameRequest{GameId: r.PathValue("id"), Cursor: cmp.Or(r.Header.Get(lastEventID), query.Get("cursor"))}
	if after := query.Get("after_version"); after != "" {
		version, err := strconv.ParseUint(after, 10, 64)
		if err != nil {
			return nil, gate.Malformed("resumes after %.30q, which is no version of a game", after)
		}
		request.AfterVersion = &version
	}
	return request, nil
}

func feedRequest(r *http.Request) (proto.Message, error) {
	if err := checkQuery(r, "game", "tag", "cursor"); err != nil {
		return nil, err
	}
	query := r.URL.Query()
	request := &boarddv1.WatchGamesRequest{GameIds: query["game"], Cursor: cmp.Or(r.Header.Get(lastEventID), query.Get("cursor"))}
	for _, tag := range query["tag"] {
		name, value, ok := strings.Cut(tag, "=")
		if !ok {
			return nil, gate.Malformed("has the tag %.30q, which should be NAME=VALUE", tag)
		}
		request.Tags = append(request.Tags, &boarddv1.Tag{Name: name, Value: value})
	}
	return request, nil
}
