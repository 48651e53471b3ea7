//go:build linux

package tests

import (
	"bufio"
	"debug/elf"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/boardd/boardd/internal/testkit"
)

func TestTheManualsUnitIsValidAndHardened(t *testing.T) {
	t.Parallel()
	analyze := testkit.Program(t, "systemd-analyze")
	_, unit, _ := strings.Cut(readText(t, "../docs/operating.md"), "```ini\n")
	unit, _, _ = strings.Cut(unit, "```")
	contains(t, unit, "User=boardd\n", "StateDirectory=boardd\n", "ExecReload=")
	// The programs that a unit names must exist.
	unit = strings.NewReplacer("/usr/local/bin/boardd", binary, "/bin/kill", binary).Replace(unit)
	file := write(t, filepath.Join(t.TempDir(), "boardd.service"), unit)
	// The threshold is in tenths. A misspelt setting gets only a warning, which begins with the file's name.
	for _, args := range [][]string{{"verify"}, {"security", "--offline=true", "--threshold=19"}} {
		output, err := exec.CommandContext(t.Context(), analyze, append(args, file)...).CombinedOutput()
		if err != nil || strings.Contains(string(output), file+":") {
			t.Errorf("%s: %v\n%s", args[0], err, output)
		}
	}
}

// dockerfileSays returns the arguments of the Dockerfile's last instruction that begins with these words.
func dockerfileSays(t *testing.T, words string) string {
	t.Helper()
	text := strings.ReplaceAll(readText(t, "../Dockerfile"), "\\\n", "")
	found := regexp.MustCompile("(?m)^"+words+" (.*)$").FindAllStringSubmatch(text, -1)
	if found == nil {
		t.Fatalf("the Dockerfile has no %s", words)
	}
	return found[len(found)-1][1]
}

func TestTheImageIsBuiltWithTheToolchainOfReleases(t *testing.T) {
	t.Parallel()
	toolchain := regexp.MustCompile(`(?m)^toolchain go(.*)$`).FindStringSubmatch(readText(t, "../go.mod"))[1]
	contains(t, readText(t, "../Dockerfile"), "FROM golang:"+toolchain+" ")
}

// This follows the Dockerfile without a container engine. A folder stands for the image's root.
func TestTheDockerfilesProgramServesAndItsProbeTells(t *testing.T) {
	testkit.OnlyLong(t, "builds a release")
	t.Parallel()
	root := must(os.MkdirTemp("", "boardd-image"))(t) //nolint:usetesting // t.TempDir is closed to the image's user
	t.Cleanup(func() { must(0, os.RemoveAll(root))(t) })
	must(0, os.Chmod(root, 0o755))(t)
	build := exec.CommandContext(t.Context(), "sh", "-c", dockerfileSays(t, "RUN"))
	build.Dir, build.Env = testkit.Root(t), append(os.Environ(), "out="+filepath.Join(root, "out"))
	output, err := build.CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	for _, copied := range regexp.MustCompile(` /out/\S+`).FindAllString(readText(t, "../Dockerfile"), -1) {
		must(os.Stat(root + copied[1:]))(t)
	}
	program := filepath.Join(root, "out", "boardd")
	file := must(elf.Open(program))(t)
	defer file.Close() //nolint:errcheck // only read
	if slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Error("the binary needs a dynamic loader, which the image lacks")
	}

	var user syscall.Credential
	must(fmt.Sscanf(dockerfileSays(t, "USER"), "%d:%d", &user.Uid, &user.Gid))(t)
	if user.Uid == 0 {
		t.Fatal("the image runs as root")
	}
	contains(t, dockerfileSays(t, "COPY --from=build --chown="+dockerfileSays(t, "USER")), dockerfileSays(t, "VOLUME"))
	volume := root + dockerfileSays(t, "VOLUME")
	must(0, os.MkdirAll(volume, 0o755))(t)
	as := &syscall.SysProcAttr{}
	if os.Geteuid() == 0 { // nobody else can change its user
		as.Credential = &user
		must(0, os.Chown(volume, int(user.Uid), int(user.Gid)))(t)
	}
	environment := strings.Fields(strings.ReplaceAll(dockerfileSays(t, "ENV"), "=/", "="+root+"/"))
	inImage := func(words string, settings ...string) *exec.Cmd {
		var args []string
		must(0, json.Unmarshal([]byte(dockerfileSays(t, words)), &args))(t) // in this form no shell keeps signals from the program
		cmd := exec.CommandContext(t.Context(), filepath.Join(root, "out", args[0]), args[1:]...)
		cmd.Dir, cmd.Env, cmd.SysProcAttr = root, slices.Concat(environment, settings), as
		return cmd
	}

	refusal, err := inImage("ENTRYPOINT").CombinedOutput()
	if err == nil {
		t.Error("it exits with 0 without a token")
	}
	contains(t, string(refusal), "set --token")

	settings := []string{"BOARDD_TOKEN=secret", "BOARDD_GRPC=" + testkit.FreeAddress(t), "BOARDD_HTTP=127.0.0.1:0", "BOARDD_TIMEOUT=2m"}
	serving := inImage("ENTRYPOINT", settings...)
	banner := bufio.NewReader(must(serving.StdoutPipe())(t))
	must(0, serving.Start())(t)
	contains(t, must(banner.ReadString('\n'))(t), "boardd is serving")
	contains(t, string(must(inImage("HEALTHCHECK .* CMD", settings...).Output())(t)), "serving")
	if len(must(os.ReadDir(volume))(t)) == 0 {
		t.Error("the games are not in the volume")
	}
	must(0, serving.Process.Signal(syscall.SIGTERM))(t)
	must(0, serving.Wait())(t)
	probe := inImage("HEALTHCHECK .* CMD", settings...)
	output, _ = probe.CombinedOutput()
	if probe.ProcessState.ExitCode() != 1 {
		t.Errorf("with no server the probe ends with %v: %s", probe.ProcessState, output)
	}
}
