package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"google.golang.org/grpc"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func watchCommand() *cobra.Command {
	var after int64
	var tags []string
	var cursor string
	cmd, _ := clientCommand(&cobra.Command{
		Use: "watch [GAME...]", Short: "Follow one game or all until interrupted, through restarts of the server", Args: arguments(0, many),
		Long: "Follow games until interrupted, through restarts of the server.\n\nOne game is drawn at each change. Of several, or of all, each change is a line.",
	}, func(ctx context.Context, c *client, ids []string) (err error) {
		ctx, stop := untilSignal(ctx)
		defer stop()
		if len(ids) == 1 && len(tags) == 0 && cursor == "" {
			return c.watchOne(ctx, ids[0], after)
		} else if after >= 0 {
			return errors.New("--after-version is for one game; a watch of several goes on from --cursor")
		}
		request := &boarddv1.WatchGamesRequest{GameIds: ids, Cursor: cursor}
		if request.Tags, err = parseTags(tags); err != nil {
			return err
		}
		return keepWatching(ctx, c, c.games.WatchGames, request, func(event *boarddv1.WatchGamesResponse) error {
			request.Cursor = event.Cursor
			return c.print(event, nil, func() { c.printEventLine(event) })
		})
	})
	cmd.Flags().Int64Var(&after, "after-version", -1, "begin with the change after this `version`; -1 begins with the present")
	cmd.Flags().StringArrayVar(&tags, "tag", nil, "only games with this tag, as `NAME=VALUE`")
	cmd.Flags().StringVar(&cursor, "cursor", "", "go on from this `cursor`, which --json prints")
	cmd.Flags().Lookup("tag").Annotations = map[string][]string{typedOnly: {}} // BOARDD_TAG is for new games
	return cmd
}

func (c *client) watchOne(ctx context.Context, id string, after int64) error {
	request := &boarddv1.WatchGameRequest{GameId: id}
	if after >= 0 {
		request.AfterVersion = new(uint64(after))
	}
	return keepWatching(ctx, c, c.games.WatchGame, request, func(event *boarddv1.WatchGameResponse) error {
		request.AfterVersion, request.Cursor = &event.Game.Version, event.Cursor
		return c.print(event, nil, func() { c.printEvent(event) })
	})
}

// keepWatching opens a watch again whenever it breaks. It is for take to move the request on.
func keepWatching[Q, R any](ctx context.Context, c *client, watch func(context.Context, Q, ...grpc.CallOption) (grpc.ServerStreamingClient[R], error), request Q, take func(*R) error) error {
	for begun := false; ; {
		stream, err := watch(ctx, request)
		var header metadata.MD
		if err == nil {
			header, _ = stream.Header() // if it fails, so does Recv
			begun = begun || header != nil
		}
		for err == nil {
			var event *R
			if event, err = stream.Recv(); err == nil {
				err = take(event)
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
	case event.Kind == boarddv1.EventKind_EVENT_KIND_RESET:
		c.printf("\nthe game has been restored or made anew, so the watch starts afresh\n")
		return // the game follows
	case event.Move != nil:
		c.printf("\n%s %s\n", words(event.Kind), event.Move.San)
	case event.Plies > 0:
		c.printf("\n%s %d\n", words(event.Kind), event.Plies)
	case event.Kind != boarddv1.EventKind_EVENT_KIND_PRESENT:
		c.printf("\n%s\n", words(event.Kind))
	}
	c.printGame(event.Game)
}

func (c *client) printEventLine(event *boarddv1.WatchGamesResponse) {
	if event.Kind == boarddv1.EventKind_EVENT_KIND_RESET {
		c.printf("the changes since the cursor are no longer known, so all games follow\n")
	} else if game := event.Game; game != nil {
		what := strings.TrimSpace(words(event.Kind) + " " + event.Move.GetSan())
		c.printf("%s\n", strings.TrimSpace(fmt.Sprintf("%-14s  %-16s  %-7s  %-15s  %s", game.Id, what, game.Result, state(game), players(game))))
	}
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
