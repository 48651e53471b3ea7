package play

import (
	"context"
	"io"
	"log/slog"
	"net"
	"strconv"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/gate"
	"github.com/boardd/boardd/internal/journal"
	"github.com/boardd/boardd/internal/shim"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// deaf is a client that sends a call to each of some games, and takes no answer until it is told to.
type deaf struct {
	grpc.ServerStream
	ctx                   context.Context //nolint:containedctx // a stream carries its context
	calls                 int
	sent, offered, listen chan struct{}
	offer                 sync.Once
}

func (d *deaf) Context() context.Context   { return d.ctx }
func (*deaf) SendHeader(metadata.MD) error { return nil }

func (d *deaf) Recv() (*boarddv1.PlayRequest, error) {
	if d.calls--; d.calls < 0 {
		close(d.sent)
		return nil, io.EOF
	}
	return &boarddv1.PlayRequest{Call: &boarddv1.PlayRequest_Undo{Undo: &boarddv1.UndoRequest{GameId: strconv.Itoa(d.calls)}}}, nil
}

func (d *deaf) Send(*boarddv1.PlayResponse) error {
	d.offer.Do(func() { close(d.offered) })
	<-d.listen
	return nil
}

func TestAnswersThatASeatDoesNotReadCountAsItsCalls(t *testing.T) {
	const allowed = 1024
	store, err := journal.New(&journal.Memory{}, journal.Options{})
	if err != nil {
		t.Fatal(err)
	}
	games := actors.New(actors.DefaultConfig(store))
	defer games.Close(t.Context()) //nolint:errcheck // the test is over
	handle := shim.Handler(games, store)
	created := make(chan proto.Message, 1)
	handle(t.Context(), "", &boarddv1.CreateGameRequest{Seated: true}, func(response proto.Message, _ error) { created <- response })
	seat := "Bearer " + (<-created).(*boarddv1.CreateGameResponse).WhiteToken
	access, err := shim.NewAccess(shim.Tokens{Player: []string{"site"}}, store)
	if err != nil {
		t.Fatal(err)
	}
	entrance := gate.New(access, time.Hour, slog.New(slog.DiscardHandler), func(string, string, error) {})
	admit := func() codes.Code {
		_, err := entrance.Admit(boarddv1.GameService_GetGame_FullMethodName, seat, "")
		return status.Code(err)
	}
	unchecked := func(ctx context.Context, _ string, _ any) (context.Context, func(any, error), error) {
		return ctx, func(any, error) {}, nil
	}
	server := New(entrance, unchecked, handle, 1)
	defer server.Close()

	client := &deaf{
		ctx:   peer.NewContext(metadata.NewIncomingContext(t.Context(), metadata.Pairs("authorization", seat)), &peer.Peer{Addr: &net.TCPAddr{}}),
		calls: allowed, sent: make(chan struct{}), offered: make(chan struct{}), listen: make(chan struct{}),
	}
	ended := make(chan error)
	go func() { ended <- server.Serve(client) }()
	<-client.sent
	<-client.offered
	if got := admit(); got != codes.ResourceExhausted {
		t.Errorf("beside %d unread answers, one more call is %v", allowed, got)
	}
	close(client.listen)
	if err := <-ended; err != nil || admit() != codes.OK {
		t.Errorf("once they are read, the stream ends with %v, and a call is %v", err, admit())
	}
}
