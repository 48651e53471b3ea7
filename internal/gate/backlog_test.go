package gate

import (
	"context"
	"log/slog"
	"net"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding"
	"google.golang.org/protobuf/types/known/emptypb"
)

// hold has a backlog take a response of some size on a new connection.
func hold(t *testing.T, b *backlog, size int) (_ *response, isOpen func() bool) {
	t.Helper()
	conn, _ := net.Pipe()
	r, err := b.add(&emptypb.Empty{}, size, conn)
	if err != nil {
		t.Fatal(err)
	}
	return r, func() bool { return conn.SetDeadline(time.Time{}) == nil }
}

func TestAFullBacklogClosesOnlyWhoHoldsMostOfItsOlderHalf(t *testing.T) {
	const half = maxBacklogBytes / 2
	b := &backlog{log: slog.New(slog.DiscardHandler)}
	sent, reader := hold(t, b, half)
	sent.Free()
	_, cancelled := hold(t, b, half)
	runtime.GC()
	first, patient := hold(t, b, 1)
	oldest, deaf := hold(t, b, half-1)
	oldest.Ref()
	oldest.Free()
	next, slow := hold(t, b, half)
	last, newest := hold(t, b, 1)
	if got := [...]bool{reader(), cancelled(), patient(), deaf(), slow(), newest()}; got != [...]bool{true, true, true, false, true, true} {
		t.Error("the connections that are open:", got)
	}
	for _, r := range []*response{first, oldest, next, last} {
		r.Free()
	}
	if left := b.bytes.Load(); left != 0 {
		t.Error(left, "bytes are left")
	}
}

// queue is a stream that sends nothing until its responses are freed.
type queue struct {
	grpc.ServerStream
	taken chan *response
}

func (queue) Context() context.Context { return context.Background() }

func (q queue) SendMsg(r any) error {
	q.taken <- r.(*response)
	return nil
}

func TestAStreamWaitsItsTurnOnceTheBacklogIsHalfFull(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, q := &Gate{timeout: time.Hour}, queue{taken: make(chan *response, 3)}
		stream := &gatedStream{ServerStream: q, call: &grpcCall{Admission: &Admission{gate: g}}}
		hold(t, &g.backlog, maxBacklogBytes/2-messageOverhead)
		go func() {
			for range cap(q.taken) {
				if err := stream.SendMsg(&emptypb.Empty{}); err != nil {
					t.Error(err)
				}
			}
		}()
		if synctest.Wait(); len(q.taken) != 2 {
			t.Errorf("%d responses were taken at once", len(q.taken))
		}
		for range cap(q.taken) {
			(<-q.taken).Free()
		}
	})
}

// grpc-go does not promise to call Free on a buffer that is not of its own making.
func TestGRPCFreesAResponseOnceItIsSent(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	r, _ := hold(t, &backlog{}, 1)
	server := grpc.NewServer(grpc.ForceServerCodecV2(responseCodec{encoding.GetCodecV2("proto")}),
		grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error { return stream.SendMsg(r) }))
	go server.Serve(listener) //nolint:errcheck // the call below fails if this does
	defer server.Stop()
	client, err := grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close() //nolint:errcheck // the test is over
	err = client.Invoke(t.Context(), "/any.Service/Method", &emptypb.Empty{}, &emptypb.Empty{})
	if err != nil {
		t.Fatal(err)
	}
	select {
	case <-r.sent:
	case <-time.After(2 * time.Minute):
		t.Error("the response is never freed")
	}
}
