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
			"A scene runs real actors on the workbench, needs no server, and always prints the same.",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && broken {
				return fmt.Errorf("--break needs the name of a scene; %q lists the scenes", cmd.CommandPath())
			}
			if len(args) == 0 {
				return listScenes(cmd.OutOrStdout())
			}
			run, err := lessons.Play(args[0], broken)
			if err != nil {
				return fmt.Errorf("%w; %q lists the scenes", err, cmd.CommandPath())
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), run.Transcript())
			return err
		},
	}
	cmd.ValidArgs = sceneNames()
	cmd.Flags().BoolVar(&broken, "break", false, "turn the scene's safeguard off")
	return cmd
}

func sceneNames() (names []string) {
	for _, scene := range lessons.Scenes {
		names = append(names, scene.Name)
	}
	return names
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
			var game lessons.TicTacToe
			out := cmd.OutOrStdout()
			say := func(command string) (string, error) {
				seen, reply, err := game.Say(command)
				for _, message := range seen {
					if trace {
						fmt.Fprint(out, lessons.Line(message))
					}
				}
				return reply, err
			}
			for _, command := range commands {
				reply, err := say(command)
				if err != nil {
					return err
				}
				fmt.Fprintf(out, "%s: %s\n", command, reply)
			}
			if len(commands) > 0 {
				_, err := fmt.Fprintln(out, game.Picture())
				return err
			}
			fmt.Fprintf(out, "Type %s; quit ends.\n%s\n%s\n> ", tictactoe.Commands, game.Picture(), tictactoe.Status(tictactoe.Empty{}))
			input := bufio.NewScanner(cmd.InOrStdin())
			for input.Scan() && strings.TrimSpace(input.Text()) != "quit" {
				reply, err := say(input.Text())
				if err != nil {
					return err
				}
				fmt.Fprintf(out, "%s\n%s\n> ", game.Picture(), reply)
			}
			_, err := fmt.Fprintln(out)
			return errors.Join(input.Err(), err)
		},
	}
	cmd.Flags().BoolVar(&trace, "trace", false, "show the messages")
	return cmd
}
