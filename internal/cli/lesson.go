package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/boardd/boardd/internal/lessons"
	"github.com/boardd/boardd/internal/lessons/tictactoe"
)

func sceneCommand() *cobra.Command {
	var broken bool
	cmd := &cobra.Command{
		Use: "scene [NAME]", Short: "Run a scene of the lessons, or list them", Args: arguments(0, 1),
		Long: "Run a scene of the lessons, or list them.\n\n" +
			"A scene runs real actors in a sandbox, needs no server, and always prints the same.",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listScenes(cmd.OutOrStdout())
			}
			run, err := lessons.Play(cmd.Context(), args[0], broken)
			if err != nil {
				return fmt.Errorf("%w; %q lists the scenes", err, cmd.CommandPath())
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), run.Transcript())
			return err
		},
	}
	for _, scene := range lessons.Scenes {
		cmd.ValidArgs = append(cmd.ValidArgs, scene.Name)
	}
	cmd.Flags().BoolVar(&broken, "break", false, "turn the scene's safeguard off")
	return cmd
}

func listScenes(out io.Writer) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "LESSON\tSCENE\tSHOWS\t--break TURNS OFF")
	for _, scene := range lessons.Scenes {
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\n", scene.Lesson, scene.Name, scene.Title, scene.Safeguard)
	}
	err := table.Flush()
	for line := range strings.Lines(text.String()) {
		fmt.Fprintln(out, strings.TrimSpace(line))
	}
	return err
}

func ticTacToeCommand() *cobra.Command {
	var trace bool
	cmd := &cobra.Command{
		Use: "tictactoe [COMMAND...]", Short: "Play tic-tac-toe on nine actors",
		Long: "Play tic-tac-toe on nine actors. It needs no server.\n\n" +
			"A command is " + tictactoe.Commands + ". With none given, it prompts until quit.",
		RunE: func(cmd *cobra.Command, commands []string) error {
			game, err := lessons.NewTicTacToe(cmd.Context())
			if err != nil {
				return err
			}
			defer game.Close()
			out := cmd.OutOrStdout()
			say := func(command string) string {
				seen, reply := game.Say(cmd.Context(), command)
				for _, message := range seen {
					if trace {
						fmt.Fprint(out, lessons.Line(message))
					}
				}
				return reply
			}
			if len(commands) > 0 {
				for _, command := range commands {
					fmt.Fprintf(out, "%s: %s\n", command, say(command))
				}
				fmt.Fprintln(out, game.Board())
				return nil
			}
			fmt.Fprintf(out, "Type %s; quit ends.\n%v\n%s\n> ", tictactoe.Commands, game.Board(), game.Status())
			input := bufio.NewScanner(cmd.InOrStdin())
			for input.Scan() && strings.TrimSpace(input.Text()) != "quit" {
				reply := say(input.Text())
				fmt.Fprintf(out, "%v\n%s\n> ", game.Board(), reply)
			}
			_, err = fmt.Fprintln(out)
			return errors.Join(input.Err(), err)
		},
	}
	cmd.Flags().BoolVar(&trace, "trace", false, "show the messages")
	return cmd
}
