package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/boardd/boardd/tests/bench/paxos"
)

// measurePaxos times the workbench's search against SPIN's verifier. Compiling is not timed for either.
func measurePaxos() {
	sound, buggy := compileVerifier(), compileVerifier("-DBUG")
	search := build(".", "./tests/bench/paxos/search")
	times := sample(
		searchTime(search),
		verifierTime(sound, "errors: 0\n", fmt.Sprintf(" %d states, stored\n", paxos.ModelStates)),
		searchTime(search, "-bug"),
		verifierTime(buggy, "errors: 1\n", "assertion violated (((chosen[0]==0)"),
	)
	row(fmt.Sprintf("a proof of Paxos, with %d states", paxos.States), "%.0f ms", times[0], "SPIN", times[1])
	row("a shortest run to its planted bug", "%.0f ms", times[2], "SPIN, depth first, to any such run", times[3])
	row("the same", "%.0f ms", times[2], "SPIN's proof", times[1])
}

// searchTime gives each search a new process, as SPIN has. In this one the search would
// gain from a heap that has already grown, and from a collector that is paced as in a server.
func searchTime(search string, args ...string) func() float64 {
	return func() float64 {
		cmd := exec.Command(search, args...)
		cmd.Stderr = os.Stderr
		seconds := strings.TrimSpace(string(must(cmd.Output())))
		return 1000 * must(strconv.ParseFloat(seconds, 64))
	}
}

// compileVerifier returns a new folder with the verifier in it, under SPIN's usual name of pan.
func compileVerifier(defines ...string) (folder string) {
	folder = must(os.MkdirTemp(scratch, "spin"))
	check(os.WriteFile(filepath.Join(folder, "paxos.pml"), []byte(paxos.Model), 0o600))
	runIn(folder, "spin", append(defines, "-a", "paxos.pml")...)
	runIn(folder, "gcc", "-O2", "-DSAFETY", "-o", "pan", "pan.c")
	return folder
}

// verifierTime reads the verdict from the verifier's report, since it exits with 0 even after an error.
func verifierTime(folder string, expected ...string) func() float64 {
	return func() float64 {
		began := time.Now()
		report := runIn(folder, "./pan")
		elapsed := time.Since(began)
		for _, phrase := range expected {
			if !strings.Contains(report, phrase) {
				log.Panicf("SPIN's report lacks %q:\n%s", phrase, report)
			}
		}
		return 1000 * elapsed.Seconds()
	}
}

func runIn(folder, name string, args ...string) string {
	cmd := exec.Command(name, args...)
	cmd.Dir = folder
	output, err := cmd.CombinedOutput()
	if err != nil {
		log.Panicf("%v: %v\n%s", cmd, err, output)
	}
	return string(output)
}
