package sim

import (
	"context"
	"fmt"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/boardd/boardd/actors"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// client plays at one table, and sends a request again whenever its outcome is unknown.
type client struct {
	*run
	table    *table
	previous call // its last request with an id
}

// call is a request with the side that sends it, which is none unless the game is seated.
type call struct {
	request proto.Message
	seat    actors.Seat
}

func (c *client) turn() {
	if c.turnsLeft--; c.turnsLeft < 0 {
		c.finish()
		return
	}
	if c.chance(c.weather.powerLoss) {
		c.AfterFunc(c.upTo(20*time.Millisecond), func() {
			if c.calmSince == 0 {
				c.losePower()
			}
		})
	}
	if c.shared && c.chance(c.weather.handover) {
		c.AfterFunc(c.upTo(20*time.Millisecond), func() { c.server.handOver(c.table.id) })
	}
	next := call{c.choose(), c.seat()}
	if c.previous.request != nil && c.chance(0.1) {
		next = c.previous
	} else if requestID(next.request) != "" {
		c.previous = next
	}
	c.send(next, func() { c.AfterFunc(c.upTo(6*time.Second)>>(8*min(c.random.IntN(10), 1)), c.turn) })
}

// finish shows that the game still takes a change, and is whole.
func (c *client) finish() {
	c.calm()
	c.send(call{c.change(), c.seat()}, func() {
		c.send(call{request: &boarddv1.AuditRequest{GameId: c.table.id}}, func() { c.playing-- })
	})
}

// send calls next once the request has an answer that says what happened.
func (c *client) send(sent call, next func()) {
	server, floor, request := c.server, c.table.acknowledged, sent.request
	ctx, cancel := context.WithCancel(actors.WithCaller(server.life, actors.Caller{Admin: true, Seat: sent.seat}))
	c.table.sending(request)
	settled, answers := false, 0
	settle := func(known bool) {
		if settled {
			return
		}
		settled = true
		cancel()
		if known || (isChange(request) && requestID(request) == "") { // without an id it is not safe to repeat
			c.Go(next)
			return
		}
		c.tally["requests sent again"]++
		// A storm so fierce that nothing gets through must end too.
		if c.turnsLeft--; c.turnsLeft < 0 {
			c.calm()
		}
		c.AfterFunc(c.upTo(time.Second), func() { c.send(sent, next) })
	}
	if c.calmSince == 0 {
		c.AfterFunc(c.upTo(20*time.Second)+time.Second/10, func() { settle(false) }) // the caller's deadline
	}
	if c.log != nil {
		c.note("%s  client sends %s", c.table.id, describe(request))
	}
	server.submit(ctx, c.table.id, request, func(response proto.Message, err error) {
		if answers++; answers > 1 {
			c.fail("%s was answered twice", describe(request))
		}
		code := status.Code(err)
		known := !settled && ctx.Err() == nil && code != codes.Unavailable && code != codes.ResourceExhausted
		if known {
			c.tally["answers checked"]++
			c.table.check(sent, response, err, floor)
		}
		if !settled {
			c.note("%s  client hears %v %s", c.table.id, code, status.Convert(err).Message())
		}
		settle(known)
	})
}

func (c *client) newRequestID() string {
	c.requests++
	if c.chance(0.15) {
		return ""
	}
	return fmt.Sprintf("r%d", c.requests)
}

func isChange(request proto.Message) bool {
	_, ok := request.(interface{ GetRequestId() string })
	return ok
}

func requestID(request proto.Message) string {
	if r, ok := request.(interface{ GetRequestId() string }); ok {
		return r.GetRequestId()
	}
	return ""
}

// describe prints a request the same way in every build, as prototext does not.
func describe(request proto.Message) string {
	m := request.ProtoReflect()
	words := []string{strings.TrimSuffix(string(m.Descriptor().Name()), "Request")}
	for i := range m.Descriptor().Fields().Len() {
		field := m.Descriptor().Fields().Get(i)
		if !m.Has(field) || field.Name() == protoreflect.Name("game_id") {
			continue
		}
		value := m.Get(field).Interface()
		if inner, nested := value.(protoreflect.Message); nested {
			value = "{" + describe(inner.Interface()) + "}" // As it is, it would print as an address.
		}
		words = append(words, fmt.Sprintf("%s=%v", field.Name(), value))
	}
	return strings.Join(words, " ")
}
