package actors

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
	"strconv"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/piece"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	maxGameID = 64
	maxToken  = 128 // bytes in a request id, an xtra or a message's name
)

// change is a request that changes a game.
type change interface {
	proto.Message
	GetRequestId() string
}

// CheckGameID returns the refusal for an id that no game can have, or nil.
func CheckGameID(id string) error {
	if id == "" {
		return badField("game_id", "is missing")
	}
	for i, c := range []byte(id) {
		letter, digit := (c|0x20)-'a' < 26, c-'0' < 10
		if i >= maxGameID || (!letter && !digit && c != '-' && c != '_') {
			return badField("game_id", "%.70q is not up to %d letters, digits, '-' and '_'", id, maxGameID)
		}
	}
	return nil
}

func checkToken(field, token string) error {
	if len(token) > maxToken {
		return badField(field, "is %d bytes long, and the limit is %d", len(token), maxToken)
	}
	return nil
}

// digest is a hash that is long enough never to collide by chance.
type digest [16]byte

func digestOf(data []byte) digest {
	sum := sha256.Sum256(data)
	return digest(sum[:len(digest{})])
}

// fingerprint identifies what a request asks for. A request without an id is
// like no other, so it gets a random one. Fingerprints are stored, so they are
// made from the fields and not from the wire form, which is not canonical.
func fingerprint(request change) []byte {
	if request.GetRequestId() == "" {
		random := make([]byte, 0, len(digest{}))
		return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(random, rand.Uint64()), rand.Uint64())
	}
	message := request.ProtoReflect()
	sum := digestOf(appendFields(append(make([]byte, 0, 128), message.Descriptor().Name()...), message))
	return sum[:]
}

func appendFields(text []byte, message protoreflect.Message) []byte {
	fields := message.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		if name := field.Name(); name == "request_id" || name == "trace" || !message.Has(field) {
			continue
		}
		if value := message.Get(field); !field.IsList() {
			text = appendValue(text, field, value)
		} else {
			for j := range value.List().Len() {
				text = appendValue(text, field, value.List().Get(j))
			}
		}
	}
	return text
}

// appendValue writes " NUMBER:LENGTH:VALUE".
func appendValue(text []byte, field protoreflect.FieldDescriptor, value protoreflect.Value) []byte {
	var content string
	if field.Message() != nil {
		content = string(appendFields(nil, value.Message()))
	} else {
		content = value.String()
	}
	text = strconv.AppendInt(append(text, ' '), int64(field.Number()), 10)
	text = strconv.AppendInt(append(text, ':'), int64(len(content)), 10)
	return append(append(text, ':'), content...)
}

func expectedVersion(request change) (uint64, bool) {
	if move, ok := request.(*boarddv1.MakeMoveRequest); ok { // spares the commonest call the reflection
		return move.GetExpectedVersion(), move.ExpectedVersion != nil
	}
	message := request.ProtoReflect()
	field := message.Descriptor().Fields().ByName("expected_version")
	return message.Get(field).Uint(), message.Has(field)
}

func parseSquare(field, text string) (piece.Square, error) {
	s, err := piece.ParseSquare(text)
	if err != nil {
		return 0, badField(field, "%v", err)
	}
	return s, nil
}

// route is a message that names the two squares of a move.
type route interface {
	GetFromSquare() string
	GetToSquare() string
	GetCastle() bool
}

func parseIntent(r route, promotion boarddv1.Kind) (intent board.Intent, err error) {
	intent.Castle = r.GetCastle()
	if intent.From, err = parseSquare("from_square", r.GetFromSquare()); err != nil {
		return intent, err
	}
	if intent.To, err = parseSquare("to_square", r.GetToSquare()); err != nil {
		return intent, err
	}
	intent.Promotion, err = parseKind("promotion", promotion)
	return intent, err
}

func parseKind(field string, kind boarddv1.Kind) (piece.Kind, error) {
	if kind < 0 || kind > boarddv1.Kind_KIND_KING {
		return piece.None, badField(field, "%d is not a kind of piece", kind)
	}
	return piece.Kind(max(kind, boarddv1.Kind_KIND_NONE) - boarddv1.Kind_KIND_NONE), nil
}

func parseColor(color boarddv1.Color) (piece.Color, error) {
	if color != boarddv1.Color_COLOR_WHITE && color != boarddv1.Color_COLOR_BLACK {
		return 0, badField("color", "must be COLOR_WHITE or COLOR_BLACK")
	}
	return piece.Color(color - boarddv1.Color_COLOR_WHITE), nil
}

func parsePiece(kind boarddv1.Kind, color boarddv1.Color) (piece.Piece, error) {
	k, err := parseKind("kind", kind)
	if err != nil || k == piece.None {
		return piece.Blank, err
	}
	c, err := parseColor(color)
	return piece.Of(c, k), err
}

// pageSize gives the size that a caller asked for, within bounds.
func pageSize(asked, usual uint32) int {
	const most = 1000
	if asked == 0 {
		return int(usual)
	}
	return int(min(asked, most))
}
