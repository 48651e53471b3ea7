// Command peer is the plain way to serve chess in Go, for comparison: a rules
// library behind grpc-go, with no actors and no disk. It is a module of its
// own, so that boardd does not depend on that library.
package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"strings"
	"sync"

	"github.com/corentings/chess/v2"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

type table struct {
	sync.Mutex
	game *chess.Game
}

var tables sync.Map

// play takes "ID" to start a game or "ID SAN" to move, and answers with the FEN.
func play(_ any, _ context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
	var request wrapperspb.StringValue
	if err := decode(&request); err != nil {
		return nil, err
	}
	id, move, moves := strings.Cut(request.Value, " ")
	if !moves {
		tables.Store(id, &table{game: chess.NewGame()})
	}
	found, _ := tables.Load(id)
	t, ok := found.(*table)
	if !ok {
		return nil, fmt.Errorf("no game %q", id)
	}
	t.Lock()
	defer t.Unlock()
	if moves {
		if err := t.game.PushNotationMove(move, chess.AlgebraicNotation{}, nil); err != nil {
			return nil, err
		}
	}
	return wrapperspb.String(t.game.FEN()), nil
}

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	server := grpc.NewServer()
	server.RegisterService(&grpc.ServiceDesc{ServiceName: "Peer", Methods: []grpc.MethodDesc{{MethodName: "Play", Handler: play}}}, nil)
	fmt.Println("gRPC", listener.Addr())
	log.Fatal(server.Serve(listener))
}
