package cluster

import (
	"context"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/boardd/boardd/actors"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const maxLocated = 1000

// Service is the ClusterService of a node. Without one it lists nothing.
type Service struct {
	boarddv1.UnsafeClusterServiceServer
	Node *Node
}

func (s Service) ListNodes(_ context.Context, request *boarddv1.ListNodesRequest) (*boarddv1.ListNodesResponse, error) {
	if len(request.GameIds) > maxLocated {
		return nil, &actors.Error{Code: codes.InvalidArgument, Reason: "INVALID_FIELD", Message: "game_ids: are at most 1000", Metadata: map[string]string{"field": "game_ids"}}
	}
	response := &boarddv1.ListNodesResponse{Hosts: map[string]string{}}
	if s.Node == nil || s.Node.Alone() {
		return response, nil
	}
	m, err := s.Node.serving()
	if err != nil {
		return nil, notServing()
	}
	for _, n := range *m.nodes.Load() {
		response.Nodes = append(response.Nodes, &boarddv1.Node{
			Id: n.ID, Address: n.Address, GrpcAddress: n.GRPC, JoinTime: timestamppb.New(n.Joined),
			LiveGames: uint64(n.LiveGames), Moves: uint64(n.Moves), Self: n.ID == m.id,
		})
	}
	view := m.view.Load()
	for _, id := range request.GameIds {
		response.Hosts[id], _ = splitActorAddress(view.host(id))
	}
	return response, nil
}
