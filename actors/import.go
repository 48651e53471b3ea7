package actors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/board/pgn"
	"github.com/boardd/boardd/piece"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

const (
	importPrefix   = "pgn-"
	maxImportTime  = 10 * time.Minute // of one call, as a small compressed file can be a huge one
	maxImports     = 4                // at once
	maxImportGames = 100_000          // in one call
	importWindow   = 64               // games under way together, which share their syncs
)

type imported struct {
	response *boarddv1.ImportGamesResponse
	err      error
}

// ImportGames plays each game of a PGN file through the squares, and reports
// on each in order. A game's id is a hash of its content, so that an import
// can be run again: it finds the games that it has made, and finishes any that
// it left unplayed.
func (gs *Games) ImportGames(ctx context.Context, request *boarddv1.ImportGamesRequest, stream Stream[*boarddv1.ImportGamesResponse]) error {
	if err := CallerOf(ctx).mayReach(request); err != nil {
		return err
	}
	defer gs.importing.Add(-1)
	if gs.importing.Add(1) > maxImports {
		return refusal(codes.ResourceExhausted, "TOO_MANY_IMPORTS", "%d imports are running already", maxImports)
	}
	ctx, cancel := context.WithTimeout(ctx, maxImportTime)
	defer cancel()
	reader, copies := pgn.NewReader(&trickle{ctx.Err, request.Pgn}), map[digest]uint32{}
	var underWay []<-chan imported
	report := func(leave int) error {
		for ; len(underWay) > leave; underWay = underWay[1:] {
			result := <-underWay[0]
			if result.err != nil {
				return result.err
			}
			if err := stream.Send(result.response); err != nil {
				return err
			}
		}
		return nil
	}
	for count := 0; ; count++ {
		game, err := reader.Next()
		result := make(chan imported, 1)
		switch bad := new(pgn.Error); {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, io.EOF) && count > 0:
			return report(0)
		case errors.Is(err, io.EOF):
			return badField("pgn", "holds no game")
		case count == maxImportGames:
			return cmp.Or[error](report(0), refusal(codes.ResourceExhausted, "TOO_MANY_IMPORTS", "one call imports at most %d games", maxImportGames))
		case errors.As(err, &bad):
			result <- imported{response: &boarddv1.ImportGamesResponse{Number: uint32(bad.Number), Line: uint32(bad.Line), Error: bad.Err.Error()}}
		case err != nil:
			return cmp.Or[error](report(0), badField("pgn", "%v", err))
		default:
			var earlier uint32
			if count < len(request.EarlierCopies) {
				earlier = request.EarlierCopies[count]
			}
			gs.importGame(ctx, game, copies, earlier, result)
		}
		underWay = append(underWay, result)
		if err := report(importWindow); err != nil {
			return err
		}
	}
}

// trickle gives a file in small pieces, so that unpacking it stops soon after its caller has left.
type trickle struct {
	stopped func() error
	rest    []byte
}

func (t *trickle) Read(into []byte) (int, error) {
	n := copy(into[:min(len(into), 512)], t.rest)
	if t.rest = t.rest[n:]; len(t.rest) == 0 {
		return n, io.EOF
	}
	return n, t.stopped()
}

// importGame submits the creation before it returns, so that games are listed in the file's order.
func (gs *Games) importGame(ctx context.Context, game *pgn.Game, copies map[digest]uint32, earlier uint32, result chan<- imported) {
	response := &boarddv1.ImportGamesResponse{Number: uint32(game.Number), Line: uint32(game.Line)}
	var score strings.Builder
	if err := pgn.Write(&score, game); err != nil {
		response.Error = err.Error()
		result <- imported{response: response}
		return
	}
	// Two games of one file are two games, even if they are alike to the letter.
	content := digestOf([]byte(score.String()))
	hash := digestOf(fmt.Append(content[:], earlier+copies[content]))
	copies[content]++

	creation := &boarddv1.CreateGameRequest{
		GameId: importPrefix + idEncoding.EncodeToString(hash[:])[:18], Fen: game.Start.FEN(), Chess960: game.Start.IsChess960(), PlayOn: true,
	}
	for _, tag := range game.Tags {
		creation.Tags = append(creation.Tags, &boarddv1.Tag{Name: tag.Name, Value: tag.Value})
	}
	play := &actorv1.PlayScore{GameId: creation.GameId, RequestId: "import", ExpectedVersion: proto.Uint64(1), Result: game.Result}
	position := game.Start
	for _, p := range game.Moves {
		play.Moves = append(play.Moves, position.UCI(p.Move))
		position.Make(p.Move)
	}
	gs.submit(&call{ctx: ctx, request: creation, score: score.String(), done: func(_ proto.Message, err error) {
		go func() {
			err := gs.finishImport(ctx, play, err, response)
			result <- imported{response, err}
		}()
	}})
}

func (gs *Games) finishImport(ctx context.Context, play *actorv1.PlayScore, creation error, response *boarddv1.ImportGamesResponse) (err error) {
	defer gs.visit(play.GameId)()
	if status.Code(creation) == codes.AlreadyExists {
		var found *boarddv1.GetGameResponse
		if found, creation = Call[*boarddv1.GetGameResponse](ctx, gs, &boarddv1.GetGameRequest{GameId: play.GameId}); found.GetGame().GetVersion() > 1 {
			response.Game, response.Existed = found.Game, true
			return nil
		}
	}
	if creation != nil {
		return creation
	}
	response.Game, err = Call[*boarddv1.Game](ctx, gs, play)
	return err
}

// visit is for work that goes through many games. It returns a function that
// puts the game back to sleep, if that is how it was found.
func (gs *Games) visit(id string) (leave func()) {
	if gs.find(id) != nil {
		return func() {}
	}
	return func() { gs.sleep(id) }
}

// playScore has the squares make each move of an imported game, and commits them as one change.
func (c *coordinator) playScore(score *actorv1.PlayScore) error {
	played := int(c.draft.past.len())
	if played == len(score.Moves) {
		if game, open := c.draft.game.(board.Unfinished); open && score.Result != "*" {
			winner := piece.White
			if score.Result == "0-1" {
				winner = piece.Black
			}
			c.draft.end(game.Adjudicate(winner, score.Result != "1/2-1/2"), c.draft.clocks.left)
		}
		return c.commit(&boarddv1.GameEvent{Kind: boarddv1.EventKind_EVENT_KIND_IMPORTED, Plies: uint32(played)})
	}
	intent, err := c.draft.read(score.Moves[played])
	if err != nil {
		return err
	}
	return c.move(intent, func(a *action) error {
		if _, err := c.draft.play(a); err != nil {
			return err
		}
		return c.playScore(score)
	})
}
