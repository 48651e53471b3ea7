package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// verb is one thing to do with a server. Each is both a command and a word of the shell.
type verb struct {
	name, args   string
	summary      string
	more         string // for --help
	least, most  int    // arguments, besides the game
	anyGame      bool   // it is about no one game
	gameOptional bool   // filters can take the game's place
	flags        []flagSet
	run          func(c *client, ctx context.Context, args []string) error
}

type flagSet func(*pflag.FlagSet, *client)

const many = 10_000

func onceFlags(flags *pflag.FlagSet, c *client) {
	flags.StringVar(&c.requestID, "request-id", "", "sent again with this `id`, the call takes effect once")
	refuseEmpty(flags, "request-id")
}

func versionFlags(flags *pflag.FlagSet, c *client) {
	flags.Uint64Var(&c.version, "expected-version", 0, "refuse unless the game is at this `version`")
	refuseEmpty(flags, "expected-version")
}

func traceFlags(flags *pflag.FlagSet, c *client) {
	flags.BoolVar(&c.trace, "trace", false, "show the messages that the call causes")
}

var (
	changeFlags = []flagSet{onceFlags, versionFlags}
	moveFlags   = []flagSet{onceFlags, versionFlags, traceFlags}
)

var playVerbs = []verb{
	{name: "new", args: "[NAME]", most: 1, anyGame: true, summary: "Start a game or a lab board", run: (*client).create, flags: []flagSet{onceFlags, creationFlags}},
	{name: "list", anyGame: true, summary: "List the games, newest first", run: (*client).list, flags: []flagSet{filterFlags}},
	{name: "show", summary: "Draw a game's board and list its moves", run: (*client).show},
	{name: "move", args: "MOVE...", least: 1, most: many, summary: "Play moves, in SAN or UCI", run: (*client).move, flags: moveFlags},
	{name: "legal", args: "[SQUARE]", most: 1, summary: "List the legal moves", run: (*client).legal},
	{name: "undo", args: "[PLIES]", most: 1, summary: "Take back half-moves", run: (*client).undo, flags: moveFlags},
	{name: "redo", args: "[PLIES]", most: 1, summary: "Play undone half-moves again", run: (*client).redo, flags: moveFlags},
	{name: "claim", args: "[MOVE]", most: 1, summary: "Claim a draw by repetition or fifty moves", more: "With a move, it is played and the draw claimed at once. If the claim is wrong, nothing changes.", run: (*client).claim, flags: changeFlags},
	{name: "resign", args: "[white|black]", most: 1, summary: "Resign for a side, by default the one to move", run: (*client).resign, flags: changeFlags},
	{name: "draw", args: "[accept|decline]", most: 1, summary: "Offer a draw, or answer the offer", more: offerHelp, run: (*client).draw, flags: changeFlags},
	{name: "takeback", args: "[accept|decline]", most: 1, summary: "Ask for a takeback, or answer", more: offerHelp, run: (*client).takeback, flags: changeFlags},
	{name: "delete", gameOptional: true, summary: "Delete a game for good, or all that pass the filters", more: deleteHelp, run: (*client).delete, flags: []flagSet{onceFlags, versionFlags, deleteFlags}},
}

var debugVerbs = []verb{
	{name: "send", args: "SQUARE MESSAGE [ARG...]", least: 2, most: 5, summary: "Send one message to a square", more: sendHelp, run: (*client).send, flags: moveFlags},
	{name: "audit", summary: "Check that squares, mirror and journal agree", run: (*client).audit},
	{name: "actors", summary: "Describe a game's actors", run: (*client).actors},
	{name: "nodes", args: "[GAME...]", most: 1000, anyGame: true, summary: "List a cluster's nodes, and say which hosts a game", run: (*client).nodes},
	{name: "fault", args: "ACTOR FAULT [MESSAGE] [COUNT] [DURATION]", least: 2, most: 5, summary: "Break an actor, or the messages to it", more: faultHelp, run: (*client).fault},
}

func verbCommands(verbs []verb) (commands []*cobra.Command) {
	for _, v := range verbs {
		use, fewest, games := v.name+" GAME "+v.args, 1, 1
		if v.anyGame {
			use, fewest, games = v.name+" "+v.args, 0, 0
		} else if v.gameOptional {
			use, fewest = v.name+" [GAME]", 0
		}
		cmd, c := clientCommand(&cobra.Command{
			Use: strings.TrimSpace(use), Short: v.summary, Long: strings.TrimSpace(v.summary + ".\n\n" + v.more),
			Args: arguments(fewest+v.least, games+v.most),
		}, func(ctx context.Context, c *client, args []string) error {
			if !v.anyGame && len(args) > 0 {
				c.game, args = args[0], args[1:]
			}
			return v.run(c, ctx, args)
		})
		for _, add := range v.flags {
			add(cmd.Flags(), c)
		}
		commands = append(commands, cmd)
	}
	return commands
}
