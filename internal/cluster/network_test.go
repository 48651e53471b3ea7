package cluster

import (
	"net"
	"strings"
	"testing"

	"github.com/asynkron/protoactor-go/remote"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/boardd/boardd/internal/testkit"
)

func TestAMemberTakesNoMessagesForItsPortsLastOne(t *testing.T) {
	if testkit.Race {
		t.Skip("Proto.Remote has races of its own")
	}
	n, err := New(nil, Config{Listen: testkit.FreeAddress(t)})
	if err != nil {
		t.Fatal(err)
	}
	m, err := n.newMember()
	if err != nil {
		t.Fatal(err)
	}
	defer m.stop(t.Context())
	for id, want := range map[string]codes.Code{m.id: codes.OK, "departed": codes.NotFound} {
		conn, err := grpc.Dial(actorAddress(id, n.config.Advertise), n.config.remote(t.Context(), "peer").DialOptions...) //nolint:staticcheck // as the library dials
		if err != nil {
			t.Fatal(err)
		}
		stream, err := remote.NewRemotingClient(conn).Receive(t.Context())
		if err == nil {
			hello := &remote.ConnectRequest{ConnectionType: &remote.ConnectRequest_ServerConnection{ServerConnection: &remote.ServerConnection{}}}
			_ = stream.Send(&remote.RemoteMessage{MessageType: &remote.RemoteMessage_ConnectRequest{ConnectRequest: hello}}) // a refusal shows in Recv
			_, err = stream.Recv()
		}
		if _ = conn.Close(); status.Code(err) != want {
			t.Errorf("%s: %v", id, err)
		}
	}
}

// The library reports a port in use by a panic, and joins host and port with a bare colon.
func TestTheLibrarysFailureToListenIsAnError(t *testing.T) {
	if testkit.Race {
		t.Skip("Proto.Remote has races of its own")
	}
	for _, address := range []string{"127.0.0.1:0", "[::1]:0"} {
		t.Run(address, func(t *testing.T) {
			taken, err := net.Listen("tcp", address)
			if err != nil {
				t.Skip("this machine has no such address:", err)
			}
			defer taken.Close() //nolint:errcheck // nothing is written to it
			n := &Node{config: Config{Listen: taken.Addr().String(), Advertise: taken.Addr().String()}}
			_, err = startNetwork(&member{node: n, id: "late"})
			if err == nil || !strings.Contains(err.Error(), "listen tcp "+n.config.Listen+": bind") {
				t.Errorf("got %v", err)
			}
		})
	}
}
