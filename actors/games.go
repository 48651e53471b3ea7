package actors

import (
	"context"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/access"
	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/archive"
	"github.com/boardd/boardd/actors/internal/feed"
	"github.com/boardd/boardd/actors/internal/host"
	"github.com/boardd/boardd/actors/internal/inspect"
	"github.com/boardd/boardd/actors/internal/watch"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// Games is every game of one journal. A game gets its actors when it is
// called, and sleeps again when it has been idle. Games is safe for concurrent use.
//
// Responses and events share memory with the games: read them, and clone one
// before you change it.
type Games struct {
	host      *host.Host
	audiences watch.Audiences
	watches   watch.Quota
	hub       *feed.Hub
	archive   *archive.Archive
	inspector inspect.Inspector
}

// New returns the games of a journal. It reads no game until one is called, or its flag falls.
func New(config Config) *Games {
	if config.System == nil {
		config.System = NewSystem()
	}
	config.Journal = upgradingJournal{config.Journal}
	gs := &Games{hub: feed.NewHub()}
	gs.host = host.New(config.Config, host.Hooks{
		OnGone: gs.audiences.End, OnCatalog: gs.hub.Nudge,
		OnPublish: func(event *boarddv1.GameEvent) {
			gs.audiences.Publish(event)
			gs.hub.Nudge()
		},
		OnWake: func(g *host.Game) {
			if config.OnWake != nil {
				config.OnWake(g.ID, &g.Post)
			}
			gs.inspector.OnWake(g)
		},
	})
	gs.watches.Limit, gs.archive = config.MaxWatchers, archive.New(gs.host)
	gs.inspector.Host, gs.inspector.MaxRecorded = gs.host, config.MaxRecorded
	gs.host.Start()
	return gs
}

// Call sends a request and waits for the response, which must be of type R.
// It returns by ctx's deadline whatever the game is doing; a change may then
// still take effect.
func Call[R proto.Message](ctx context.Context, gs *Games, request proto.Message) (R, error) {
	response, err := host.Wait(ctx, func(done func(proto.Message, error)) { gs.Submit(ctx, request, done) })
	if err != nil {
		var none R
		return none, err
	}
	return response.(R), nil
}

// Submit sends any unary request of GameService or SquareService, or of
// AdminService, or an audit. It does not block, and calls done once, with the
// response or an [*Error]; done must not block either. A request whose ctx ends
// before its turn is dropped, with ctx's error. If ctx has an OpenTelemetry span
// that is recording, the call's wait and its messages become that span's children.
func (gs *Games) Submit(ctx context.Context, request proto.Message, done func(proto.Message, error)) {
	job := gs.inspector.Trace(host.Job{Request: request, Done: done})
	gs.host.Submit(ctx, gs.inspector.Spans(ctx, job))
}

// WatchGame sends a game's changes in order, with no gap and no repeat, until
// ctx ends, the game is deleted, or the stream falls too far behind.
func (gs *Games) WatchGame(ctx context.Context, request *boarddv1.WatchGameRequest, stream Stream[*boarddv1.WatchGameResponse]) error {
	if err := access.MayReach(api.CallerOf(ctx), request); err != nil {
		return err
	}
	return gs.watch(ctx, request.GameId, func() error { return gs.audiences.Watch(ctx, gs.host, request, stream) })
}

// WatchGames sends the games in play, and then the changes of all games, each
// game's in order, until ctx ends. It wakes none. All such watches together get
// a limited share of the processors, and lag if they need more.
func (gs *Games) WatchGames(ctx context.Context, request *boarddv1.WatchGamesRequest, stream Stream[*FeedResponse]) error {
	if err := access.MayReach(api.CallerOf(ctx), request); err != nil {
		return err
	}
	return gs.watch(ctx, api.CallerOf(ctx).Seat.GameID, func() error { return gs.hub.Watch(ctx, gs.host, request, stream) })
}

// watch runs a stream in one of its caller's places.
func (gs *Games) watch(ctx context.Context, gameID string, run func() error) error {
	return gs.watches.Run(api.CallerOf(ctx).QuotaGroupIn(gameID), run)
}

// ImportGames plays each game of a PGN file through the squares, and reports
// on each in order. A game's id is a hash of its content, so that an import
// can be run again: it finds the games that it has made, and finishes any that
// it left unplayed. An unfinished import with a game's [Pairing] is brought up
// to date with it, and keeps its id.
func (gs *Games) ImportGames(ctx context.Context, request *boarddv1.ImportGamesRequest, stream Stream[*boarddv1.ImportGamesResponse]) error {
	return gs.archive.Import(ctx, request, stream)
}

// ExportGame is [Call] for an export, which reads a sleeping game from the journal, and leaves it asleep.
func (gs *Games) ExportGame(ctx context.Context, request *boarddv1.ExportGameRequest) (*boarddv1.ExportGameResponse, error) {
	return gs.archive.Export(ctx, request)
}

// Stats returns the present figures.
func (gs *Games) Stats() Stats { return gs.host.Stats() }

// Watchers returns the number of open watches.
func (gs *Games) Watchers() int64 { return gs.watches.Open() }

// GetStats returns the figures that the API offers.
func (gs *Games) GetStats(ctx context.Context) (*boarddv1.GetStatsResponse, error) {
	return gs.host.GetStats(ctx)
}

// Close refuses new calls, lets those under way finish until ctx ends, and
// then stops every game and watch. It does not close the journal.
func (gs *Games) Close(ctx context.Context) error {
	defer gs.audiences.Close()
	return gs.host.Close(ctx)
}
