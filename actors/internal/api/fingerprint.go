package api

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"math/rand/v2"
	"strconv"
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Digest is a hash that is long enough never to collide by chance.
type Digest [16]byte

// DigestOf hashes some bytes.
func DigestOf(data []byte) Digest {
	sum := sha256.Sum256(data)
	return Digest(sum[:len(Digest{})])
}

var idEncoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)

// String spells the digest in letters and digits that a game's id may have.
func (d Digest) String() string { return idEncoding.EncodeToString(d[:]) }

// Fingerprint identifies what a request asks for. A request without an id is
// like no other, so it gets a random one. Fingerprints are stored, so they are
// made from the fields and not from the wire form, which is not canonical.
func Fingerprint(request proto.Message) []byte {
	if RequestID(request) == "" {
		random := make([]byte, 0, len(Digest{}))
		return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(random, rand.Uint64()), rand.Uint64())
	}
	message := request.ProtoReflect()
	text := texts.Get().(*[128]byte)
	defer texts.Put(text)
	sum := DigestOf(appendFields(append(text[:0], message.Descriptor().Name()...), message))
	return sum[:]
}

var texts = sync.Pool{New: func() any { return new([128]byte) }}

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
	switch field.Kind() {
	case protoreflect.MessageKind:
		content = string(appendFields(nil, value.Message()))
	case protoreflect.Uint64Kind: // as String gives it, without fmt
		content = strconv.FormatUint(value.Uint(), 10)
	default:
		content = value.String()
	}
	text = strconv.AppendInt(append(text, ' '), int64(field.Number()), 10)
	text = strconv.AppendInt(append(text, ':'), int64(len(content)), 10)
	return append(append(text, ':'), content...)
}
