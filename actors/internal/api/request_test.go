package api

import (
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// A new RPC that is left out of the table, or given another's response, fails here.
func TestTheTableAgreesWithTheServices(t *testing.T) {
	for _, file := range []protoreflect.FileDescriptor{boarddv1.File_boardd_v1_game_service_proto, boarddv1.File_boardd_v1_square_service_proto, boarddv1.File_boardd_v1_admin_service_proto} {
		service := file.Services().Get(0)
		for i := range service.Methods().Len() {
			method := service.Methods().Get(i)
			request, err := protoregistry.GlobalTypes.FindMessageByName(method.Input().FullName())
			if err != nil {
				t.Fatal(err)
			}
			kind, hasID := KindOf(request.New().Interface()), method.Input().Fields().ByName("request_id") != nil
			switch {
			case method.IsStreamingServer():
			case kind.Class == Unknown && service.Name() != "AdminService":
				t.Errorf("%s is not in the table", method.Name())
			case kind.Changes() != hasID:
				t.Errorf("%s: a change, and only a change, takes a request id", method.Name())
			case kind.Respond != nil && kind.Respond(&boarddv1.GameEvent{}).ProtoReflect().Descriptor() != method.Output():
				t.Errorf("%s has the wrong response", method.Name())
			}
		}
	}
}
