package main

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/boardd/boardd/internal/licences"
)

// The engine is sent in parts of this size, so that the page can show its progress, and go on after a failure.
const partBytes = 256 << 10

// The tag leaves out gRPC's debugging pages. Their templates would keep the linker from dropping unused methods.
var engineArguments = []string{"-tags=grpcnotrace", "github.com/boardd/boardd/internal/site/engine"}

//go:embed worker.js
var workerScript string

// engineFiles returns the engine's parts, the script that describes and starts them, and their licences.
func engineFiles() (map[string][]byte, error) {
	environment := append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	gzipped, err := compile(environment)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	var parts []string
	for part := range slices.Chunk(gzipped, partBytes) {
		name := fmt.Sprintf("engine-%d.js", len(parts))
		files[name], parts = binaryScript(part), append(parts, name)
	}
	runtime, err := goRuntimeScript()
	if err != nil {
		return nil, err
	}
	description, err := json.Marshal(map[string]any{"parts": parts, "worker": string(runtime) + workerScript})
	if err != nil {
		return nil, err
	}
	files["engine.js"] = dataScript(description)
	files["notices.txt"], err = licences.Of(environment, engineArguments...)
	return files, err
}

// compile returns the engine gzipped, since many hosts do not compress what they send.
func compile(environment []string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "boardd-site")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // a temporary folder
	path := filepath.Join(scratch, "engine.wasm")
	build := exec.Command("go", append([]string{"build", "-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-o", path}, engineArguments...)...)
	build.Env, build.Stderr = environment, os.Stderr
	if err := build.Run(); err != nil {
		return nil, fmt.Errorf("go build: %w", err)
	}
	wasm, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var gzipped bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&gzipped, gzip.BestCompression) // the level is valid
	_, err = packer.Write(wasm)
	err = errors.Join(err, packer.Close())
	return gzipped.Bytes(), err
}

// goRuntimeScript returns the JavaScript half of Go's runtime, which must come from the toolchain that has compiled the engine.
func goRuntimeScript() ([]byte, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	return os.ReadFile(filepath.Join(string(bytes.TrimSpace(root)), "lib", "wasm", "wasm_exec.js"))
}
