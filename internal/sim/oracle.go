package sim

import (
	"math"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/boardd/boardd/piece"
	journalv1 "github.com/boardd/boardd/proto/boardd/journal/v1"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// table is one game as the disk has it, against which every answer is checked.
type table struct {
	*run
	id       string
	creation *boarddv1.CreateGameRequest

	model        model
	entries      []*journalv1.Entry
	boards       []*cells            // one for each entry
	versions     map[string]int      // by request id, or by fingerprint where there is none
	refused      map[string]bool     // by request id, until it is sent again
	anonymous    int                 // changes without an id that were sent, and neither stored nor refused
	turnStart    *boarddv1.GameEvent // the event with which the present turn began
	acknowledged int                 // the highest version that any client has heard of
}

func newTable(r *run, id string) *table {
	creation := proto.CloneOf(openings[r.random.IntN(len(openings))])
	creation.GameId, creation.RequestId = id, "create"
	return &table{run: r, id: id, creation: creation, versions: map[string]int{}, refused: map[string]bool{}}
}

func (t *table) latest() *boarddv1.Game {
	t.sync()
	return t.entries[len(t.entries)-1].Event.Game
}

// sync takes in the entries that have reached the disk.
func (t *table) sync() {
	t.oracle.Read(t.id, uint64(len(t.entries)+1), math.MaxInt, func(entries []*journalv1.Entry, _ error) {
		for _, entry := range entries {
			t.entries = append(t.entries, entry)
			if err := t.model.apply(entry.Event); err != nil {
				t.fail("%s: the stored version %d is no legal change: %v", t.id, len(t.entries), err)
				t.model.ply = 0
			}
			t.boards = append(t.boards, t.model.now())
			t.checkClocks(entry.Event)
			key := strings.TrimLeft(entry.RequestId, "wb:") // a side's ids are stored with its letter
			if t.refused[key] {
				t.fail("%s: request %q was refused, and has since been stored as version %d", t.id, key, len(t.entries))
			}
			if key == "" && entry.Fingerprint != nil {
				key = string(entry.Fingerprint)
				t.accountForAnonymous()
			}
			if earlier := t.versions[key]; earlier != 0 && key != "" { // a fallen flag is no request
				t.fail("%s: request %q took effect twice, as versions %d and %d", t.id, entry.RequestId, earlier, len(t.entries))
			}
			t.versions[key] = len(t.entries)
			t.tally["changes stored"]++
		}
	})
}

// sending notes that a request may take effect from now on.
func (t *table) sending(request proto.Message) {
	t.sync()
	if delete(t.refused, requestID(request)); isChange(request) && requestID(request) == "" {
		t.anonymous++
	}
}

// accountForAnonymous notes that a change without an id was stored or refused.
// The journal does not say which one it was, so they can only be counted.
func (t *table) accountForAnonymous() {
	if t.anonymous--; t.anonymous < 0 {
		t.fail("%s: a change without a request id was stored twice, or both stored and refused", t.id)
	}
}

// check judges an answer to a request that was sent when version floor had been acknowledged.
func (t *table) check(sent call, response proto.Message, err error, floor int) {
	t.sync()
	request := sent.request
	var stored int
	if id := requestID(request); id != "" {
		stored, t.refused[id] = t.versions[id], err != nil
	} else if isChange(request) && err != nil {
		t.accountForAnonymous()
	}
	switch response := response.(type) {
	case nil:
		if code := status.Code(err); stored != 0 {
			t.fail("%s: %s was refused (%v), yet is stored as version %d", t.id, describe(request), err, stored)
		} else if !isChange(request) || !slices.Contains([]codes.Code{codes.Aborted, codes.FailedPrecondition, codes.InvalidArgument, codes.PermissionDenied}, code) {
			t.fail("%s: %s failed: %v", t.id, describe(request), err)
		}
	case *boarddv1.AuditResponse:
		if !response.Consistent {
			t.fail("%s: the audit finds %q", t.id, response.Problems)
		}
	case *boarddv1.WhatAmIResponse:
		t.checkSquare(request.(*boarddv1.WhatAmIRequest).Square, response, floor)
	case interface{ GetGame() *boarddv1.Game }:
		t.checkGame(request, response.GetGame(), stored, floor)
		t.checkSeat(sent, response.GetGame())
	}
}

// checkSeat wants a side of a seated game to have acted for itself alone.
func (t *table) checkSeat(sent call, game *boarddv1.Game) {
	if !game.Seated || game.Version < 2 || t.violation != nil {
		return
	}
	side, before, allowed := sent.seat.Color, t.entries[game.Version-2].Event.Game, true
	switch sent.request.(type) {
	case *boarddv1.MakeMoveRequest:
		allowed = before.Turn == side
		t.tally["seated moves"]++
	case *boarddv1.AnswerTakebackRequest:
		allowed = before.TakebackOffer != side
	case *boarddv1.AnswerDrawRequest:
		allowed = before.DrawOffer != side
	case *boarddv1.ResignRequest:
		allowed = game.Winner != side
	case *boarddv1.UndoRequest, *boarddv1.RedoRequest:
		allowed = false
	}
	if !allowed {
		t.fail("%s: %v was allowed to send %s", t.id, side, describe(sent.request))
	}
}

func (t *table) checkGame(request proto.Message, game *boarddv1.Game, stored, floor int) {
	switch version := int(game.Version); {
	case version > len(t.entries) || !sameButForClocks(game, t.entries[version-1].Event.Game):
		t.fail("%s: %s was answered with a version %d that is not on the disk", t.id, describe(request), version)
	case requestID(request) != "" && version != stored:
		t.fail("%s: %s was answered with version %d, but is stored as %d", t.id, describe(request), version, stored)
	case requestID(request) == "" && (version < floor || (version == floor && isChange(request))):
		t.fail("%s: %s was answered with version %d after version %d was acknowledged", t.id, describe(request), version, floor)
	default:
		t.acknowledged = max(t.acknowledged, version)
	}
}

// sameButForClocks allows for GetGame, which reads a running clock afresh.
func sameButForClocks(answered, stored *boarddv1.Game) bool {
	answered = proto.CloneOf(answered)
	answered.Clocks = stored.Clocks
	return proto.Equal(answered, stored)
}

// checkSquare wants what the square held at some version during the call, and so no half move.
func (t *table) checkSquare(name string, response *boarddv1.WhatAmIResponse, floor int) {
	s, _ := piece.ParseSquare(name)
	got := cell{piece: pieceOf(response.Kind, response.Color)}
	for _, step := range response.History {
		got.history += stepText(step.FromSquare, step.ToSquare, step.Captured != 0)
	}
	if !slices.ContainsFunc(t.boards[floor-1:], func(c *cells) bool { return c[s] == got }) {
		t.fail("%s: %s says it is %v with the history %q, as at no version since %d", t.id, name, got.piece, got.history, floor)
	}
}
