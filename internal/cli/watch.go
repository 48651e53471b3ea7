package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func watchCommand() *cobra.Command {
	var after int64
	cmd, _ := clientCommand(&cobra.Command{
		Use: "watch GAME", Short: "Follow a game until interrupted, through restarts of the server", Args: arguments(1, 1),
	}, func(ctx context.Context, c *client, args []string) error {
		request := &boarddv1.WatchGameRequest{GameId: args[0]}
		if after >= 0 {
			request.AfterVersion = new(uint64(after))
		}
		ctx, stop := untilSignal(ctx)
		defer stop()
		return c.watch(ctx, request)
	})
	cmd.Flags().Int64Var(&after, "after-version", -1, "begin with the change after this `version`; -1 begins with the present")
	return cmd
}

func (c *client) watch(ctx context.Context, request *boarddv1.WatchGameRequest) error {
	for begun := false; ; {
		stream, err := c.games.WatchGame(ctx, request)
		var header metadata.MD
		if err == nil {
			header, _ = stream.Header() // if it fails, so does Recv
			begun = begun || header != nil
		}
		for err == nil {
			var event *boarddv1.WatchGameResponse
			if event, err = stream.Recv(); err == nil {
				request.AfterVersion = &event.Game.Version
				err = c.print(event, nil, func() { c.printEvent(event) })
			}
		}
		if code := status.Code(err); ctx.Err() == nil && (!begun || (code != codes.Unavailable && code != codes.ResourceExhausted)) {
			return err
		}
		if header != nil && ctx.Err() == nil {
			c.interrupted(err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(250 * time.Millisecond):
		}
	}
}

func (c *client) printEvent(event *boarddv1.WatchGameResponse) {
	switch {
	case event.Move != nil:
		c.printf("\n%s %s\n", words(event.Kind), event.Move.San)
	case event.Plies > 0:
		c.printf("\n%s %d\n", words(event.Kind), event.Plies)
	case event.Kind != boarddv1.EventKind_EVENT_KIND_PRESENT:
		c.printf("\n%s\n", words(event.Kind))
	}
	c.printGame(event.Game)
}

func messagesCommand() *cobra.Command {
	cmd, _ := clientCommand(&cobra.Command{
		Use: "messages GAME", Short: "Follow the messages between a game's actors until interrupted", Args: arguments(1, 1),
	}, func(ctx context.Context, c *client, args []string) error {
		ctx, stop := untilSignal(ctx)
		defer stop()
		stream, err := c.debug.WatchMessages(ctx, &boarddv1.WatchMessagesRequest{GameId: args[0]})
		for err == nil {
			seen, failure := stream.Recv()
			err = c.print(seen, failure, func() {
				if seen.Missed > 0 {
					c.printf("(%d messages missed)\n", seen.Missed)
				}
				c.printMessages([]*boarddv1.Message{seen.Message})
			})
		}
		if ctx.Err() != nil {
			return nil // an interrupt is the usual way to end
		}
		return err
	})
	return cmd
}
