package archive

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/actors/internal/api"
	"github.com/boardd/boardd/actors/internal/search"
	"github.com/boardd/boardd/actors/internal/storage"
	"github.com/boardd/boardd/actors/internal/tags"
	"github.com/boardd/boardd/board"
	"github.com/boardd/boardd/board/pgn"
	actorv1 "github.com/boardd/boardd/proto/boardd/actor/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// outline is as much of a score as it takes to tell whether two are of one game.
type outline struct {
	content  api.Digest // of its text
	moves    []board.Move
	recorded bool   // it gives a result
	result   string // that one, or that of a final mate or stalemate, or "*"
}

func outlineOf(game *pgn.Game, text string) outline {
	o := outline{content: api.DigestOf([]byte(text)), recorded: game.Result != "*" && game.Result != "", result: game.Result}
	o.moves = make([]board.Move, len(game.Moves))
	for i, ply := range game.Moves {
		o.moves[i] = ply.Move
	}
	if !o.recorded {
		o.result = game.Outcome().Result
	}
	return o
}

// shared counts the plies with which both scores begin.
func (o *outline) shared(other *outline) (plies int) {
	for plies < min(len(o.moves), len(other.moves)) && o.moves[plies] == other.moves[plies] {
		plies++
	}
	return plies
}

// isPrefixOf reports whether another score begins with all the moves of this one.
func (o *outline) isPrefixOf(other *outline) bool { return o.shared(other) == len(o.moves) }

// resembles reports whether two scores agree in at least half of the shorter one.
func (o *outline) resembles(other *outline) bool {
	return 2*o.shared(other) >= min(len(o.moves), len(other.moves))
}

func (o *outline) endsLike(other *outline) bool {
	return o.result == other.result && slices.Equal(o.moves, other.moves)
}

// score is a game of a file.
type score struct {
	outline
	text     string
	start    board.Position
	tags     []*boarddv1.Tag
	pairing  search.Pairing
	paired   bool   // its tags are known, and so it has a pairing
	copy     uint32 // how many games just like it come before it in its file
	mayBeCut bool   // its file may stop before the game does
}

func newScore(game *pgn.Game, text string) *score {
	s := &score{outline: outlineOf(game, text), text: text, start: game.Start, tags: tags.FromFile(game)}
	s.pairing, s.paired = search.PairingOf(game)
	return s
}

// storedScore reads back the score that a game was stored with.
func storedScore(text string) (*score, error) {
	game, err := pgn.NewReader(strings.NewReader(text)).Next()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", storage.ErrDamaged, err)
	}
	return newScore(game, text), nil
}

// id is that of a game which is created from the score. Two games of one file are two games, even if they are alike to the letter.
func (s *score) id(copies uint32) string {
	return api.ImportPrefix + api.DigestOf(fmt.Append(s.content[:], copies)).String()[:18]
}

func (s *score) creation(id string) *boarddv1.CreateGameRequest {
	return &boarddv1.CreateGameRequest{GameId: id, Fen: s.start.FEN(), Chess960: s.start.IsChess960(), PlayOn: true, Tags: s.tags}
}

// firstPlay asks for the score's moves in a game that has just been created.
func (s *score) firstPlay(id string, lock bool) *actorv1.PlayScore {
	play := s.play(id)
	play.RequestId, play.ExpectedVersion, play.Lock = "import", proto.Uint64(1), lock
	return play
}

// update asks for a game to be brought up to date with the score.
func (s *score) update(id string) *actorv1.PlayScore {
	play := s.play(id)
	play.RevisedScore = s.text
	return play
}

func (s *score) play(id string) *actorv1.PlayScore {
	play := &actorv1.PlayScore{GameId: id, Result: "*"}
	if s.recorded {
		play.Result = s.result
	}
	position := s.start
	for _, move := range s.moves {
		play.Moves = append(play.Moves, position.UCI(move))
		position.Make(move)
	}
	return play
}

func (s *score) finalFEN() string {
	position := s.start
	for _, move := range s.moves {
		position.Make(move)
	}
	return position.FEN()
}
