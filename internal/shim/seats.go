package shim

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"

	"github.com/boardd/boardd/actors"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// seats makes and reads seat tokens, "seat.GAME.CREATED.white.MAC", with
// "white-1" for the first that replaces it. A token carries its own proof, so
// none is stored, and reading one wakes no game.
type seats struct{ secret []byte }

const seatPrefix = "seat."

var sides = map[string]boarddv1.Color{"white": boarddv1.Color_COLOR_WHITE, "black": boarddv1.Color_COLOR_BLACK}

func (s seats) sign(claim string) string {
	mac := hmac.New(sha256.New, s.secret)
	mac.Write([]byte(claim))
	return claim + "." + base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:18])
}

func (s seats) token(game *boarddv1.Game, color boarddv1.Color) string {
	side, reissues := "white", game.WhiteReissues
	if color == boarddv1.Color_COLOR_BLACK {
		side, reissues = "black", game.BlackReissues
	}
	if reissues > 0 {
		side += fmt.Sprint("-", reissues)
	}
	return s.sign(seatPrefix + game.Id + "." + strconv.FormatInt(game.CreateTime.AsTime().UnixNano(), 36) + "." + side)
}

func (s seats) read(token string) (seat actors.Seat, valid bool) {
	if !strings.HasPrefix(token, seatPrefix) {
		return seat, false
	}
	parts := strings.SplitN(token, ".", 6)
	if len(parts) != 5 || !hmac.Equal([]byte(token), []byte(s.sign(strings.Join(parts[:4], ".")))) {
		return seat, false
	}
	created, err := strconv.ParseInt(parts[2], 36, 64)
	side, number, _ := strings.Cut(parts[3], "-")
	reissues, _ := strconv.ParseUint(number, 10, 32) // 0 for the first
	return actors.Seat{GameID: parts[1], Created: created, Color: sides[side], Reissues: uint32(reissues)}, err == nil
}

// addTokens gives the answer to the creation of a seated game its two tokens. The answer may be nil.
func (s seats) addTokens(created *boarddv1.CreateGameResponse) {
	if game := created.GetGame(); game.GetSeated() {
		created.WhiteToken, created.BlackToken = s.token(game, boarddv1.Color_COLOR_WHITE), s.token(game, boarddv1.Color_COLOR_BLACK)
	}
}
