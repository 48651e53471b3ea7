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

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// client plays at one table, and sends a request again whenever its outcome is unknown.
type client struct {
	*run
	table    *table
	previous proto.Message // its last request with an id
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
	request := c.choose()
	if c.previous != nil && c.chance(0.1) {
		request = c.previous
	} else if requestID(request) != "" {
		c.previous = request
	}
	c.send(request, func() { c.AfterFunc(c.upTo(6*time.Second)>>(8*min(c.random.IntN(10), 1)), c.turn) })
}

// finish shows that the game still takes a change, and is whole.
func (c *client) finish() {
	c.calm()
	c.send(c.change(), func() {
		c.send(&boarddv1.AuditRequest{GameId: c.table.id}, func() { c.playing-- })
	})
}

// send calls next once the request has an answer that says what happened.
func (c *client) send(request proto.Message, next func()) {
	server, floor := c.server, c.table.acknowledged
	ctx, cancel := context.WithCancel(server.life)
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
		c.AfterFunc(c.upTo(time.Second), func() { c.send(request, next) })
	}
	if c.calmSince == 0 {
		c.AfterFunc(c.upTo(20*time.Second)+time.Second/10, func() { settle(false) }) // the caller's deadline
	}
	if c.log != nil {
		c.note("%s  client sends %s", c.table.id, describe(request))
	}
	server.games.Submit(ctx, request, func(response proto.Message, err error) {
		if answers++; answers > 1 {
			c.fail("%s was answered twice", describe(request))
		}
		code := status.Code(err)
		known := !settled && ctx.Err() == nil && code != codes.Unavailable && code != codes.ResourceExhausted
		if known {
			c.tally["answers checked"]++
			c.table.check(request, response, err, floor)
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
		if field := m.Descriptor().Fields().Get(i); m.Has(field) && field.Name() != protoreflect.Name("game_id") {
			words = append(words, fmt.Sprintf("%s=%v", field.Name(), m.Get(field)))
		}
	}
	return strings.Join(words, " ")
}
