package tests

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/lessons"
	"github.com/boardd/boardd/internal/testkit"
)

func TestExplorePrintsARunThatCanBeReplayed(t *testing.T) {
	t.Parallel()
	cmd := command(t, "explore", "transfer", "--break", "--json", "--dashboard", "https://club.example")
	output, _ := cmd.Output()
	var got struct {
		workbench.Result
		Start, Link string
	}
	if err := json.Unmarshal(output, &got); err != nil || got.Holds || got.Complete || got.States == 0 || cmd.ProcessState.ExitCode() != 1 {
		t.Fatalf("%v, %v: %s", err, cmd.ProcessState, output)
	}
	contains(t, got.Link, "https://club.example/#/run?start=", "repeat+checking")
	if trace, err := workbench.Replay(must(lessons.Find(got.Start))(t).Program, got.Run...); err != nil || trace.Broken() == nil {
		t.Errorf("%v\n%v", err, trace)
	}
}

func TestExploreSucceedsOnlyIfAllHolds(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{
		"transfer --json":             `{"holds":true,"complete":true,`,
		"transfer --break --faults 0": "Every check holds",
		"--move e5 --move e4 --retry": `"e5" is refused`,
		"--move audit":                "Every check holds",
	} {
		output, ok := run(t, strings.Fields("explore "+args)...)
		if contains(t, output, want); !ok {
			t.Errorf("explore %s fails: %s", args, output)
		}
	}
	for args, want := range map[string]string{
		"":                       "name a scene, or a move",
		"nothing":                `no scene is called "nothing"`,
		"ask --break":            "no safeguard",
		"ask --move e4":          "its own position",
		"ask --faults -1":        "faults",
		"--move e4 --break":      "only a scene",
		"--move e4 --move e4":    `"e4" is refused`,
		"--move e5":              `"e5" is refused`,
		"--move audit --move e5": `"e5" is refused`,
		"--move e4 --fen 8/8":    "FEN",
	} {
		output, ok := run(t, strings.Fields("explore "+args)...)
		if contains(t, output, want); ok {
			t.Errorf("explore %s succeeds", args)
		}
	}
}

func TestExploreFailsAtItsBound(t *testing.T) {
	testkit.RaceOnlyLong(t, "makes two million random steps past the bound")
	t.Parallel()
	for args, want := range map[string]string{
		"transfer --states 5":        "stopped at its bound",
		"transfer --states 5 --json": `{"holds":false,"complete":false,`,
	} {
		output, ok := run(t, strings.Fields("explore "+args)...)
		if contains(t, output, want); ok {
			t.Errorf("explore %s succeeds", args)
		}
	}
}

func TestBreakWithNoSceneIsRefused(t *testing.T) {
	t.Parallel()
	output, ok := run(t, "scene", "--break")
	contains(t, output, "--break needs the name of a scene")
	if ok {
		t.Error("it succeeds")
	}
}
