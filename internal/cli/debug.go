package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const faultHelp = `ACTOR is a square or "coordinator". FAULT is crash, hang, stop, drop, delay or repeat.
With a MESSAGE, such as replace, the fault waits until the actor is next sent one.
COUNT strikes that many messages. DURATION, such as 2s, is how long to hang or delay.`

func (c *client) audit(ctx context.Context, _ []string) error {
	response, err := c.debug.Audit(ctx, &boarddv1.AuditRequest{GameId: c.game})
	err = c.print(response, err, func() {
		if response.Consistent {
			c.printf("the 64 squares, the mirror and the journal agree on %s\n", response.Fold)
		}
		for _, problem := range response.Problems {
			c.printf("%s\n", problem)
		}
	})
	if err == nil && !response.Consistent {
		return errReported
	}
	return err
}

func (c *client) actors(ctx context.Context, _ []string) error {
	response, err := c.debug.ListActors(ctx, &boarddv1.ListActorsRequest{GameId: c.game})
	return c.print(response, err, func() {
		table, untroubled := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0), 0
		fmt.Fprintln(table, "ACTOR\tSTATE\tGENERATION\tMAILBOX\tLAST FAILURE")
		for _, a := range response.Actors {
			if a.Name != "coordinator" && a.State == boarddv1.ActorState_ACTOR_STATE_IDLE && a.Restarts+a.MailboxDepth == 0 {
				untroubled++
				continue
			}
			fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%s\n", a.Name, words(a.State), a.Generation, a.MailboxDepth, cmp.Or(a.LastFailure, "-"))
		}
		fmt.Fprintf(table, "%d other squares\tidle\t1\t0\t-\n", untroubled)
		_ = table.Flush() // like every other write to the terminal
		c.printf("calls queued: %d; rebuilds: %d\n", response.QueuedCalls, response.Rebuilds)
	})
}

func (c *client) fault(ctx context.Context, args []string) error {
	request := &boarddv1.InjectFaultRequest{
		GameId: c.game, Actor: args[0], Fault: boarddv1.Fault(boarddv1.Fault_value["FAULT_"+strings.ToUpper(args[1])]),
	}
	if request.Fault == boarddv1.Fault_FAULT_UNSPECIFIED {
		return fmt.Errorf("the fault must be crash, hang, stop, drop, delay or repeat, not %q", args[1])
	}
	for _, word := range args[2:] {
		if count, err := strconv.ParseUint(word, 10, 32); err == nil {
			request.Count = uint32(count)
		} else if d, err := time.ParseDuration(word); err == nil {
			request.Duration = durationpb.New(d)
		} else if request.OnMessage == "" {
			request.OnMessage = word
		} else {
			return fmt.Errorf("%q is neither a count nor a duration", word)
		}
	}
	response, err := c.debug.InjectFault(ctx, request)
	return c.print(response, err, func() {
		if request.OnMessage == "" && request.Fault <= boarddv1.Fault_FAULT_STOP {
			c.printf("made %s %s\n", request.Actor, words(request.Fault))
		} else {
			c.printf("the fault waits for the next %s to %s\n", cmp.Or(request.OnMessage, "message"), request.Actor)
		}
	})
}
