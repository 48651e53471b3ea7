// Command release makes the release archives and their checksums. From the top of the checkout:
//
//	go run ./internal/release
//
// The version is the checkout's tag, or else its commit. The same commit and
// the same Go give the same bytes.
package main

import (
	"crypto/sha256"
	"debug/buildinfo"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/boardd/boardd/internal/licences"
)

func main() {
	targets := flag.String("targets", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64", "the systems to build for")
	out := flag.String("out", "release", "the folder for the archives")
	log.SetFlags(0)
	flag.Parse()
	if err := release(strings.Split(*targets, ","), *out); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(targets []string, out string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	site, err := siteFiles()
	if err != nil {
		return fmt.Errorf("the site: %w", err)
	}
	var sums strings.Builder
	for _, target := range targets {
		name, archive, err := pack(target, site)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

func pack(target string, site []file) (name string, archive []byte, err error) {
	system, processor, _ := strings.Cut(target, "/")
	scratch, err := os.MkdirTemp("", "boardd-release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // a temporary folder
	program, write, suffix := "boardd", writeTar, ".tar.gz"
	if system == "windows" {
		program, write, suffix = "boardd.exe", writeZip, ".zip"
	}
	binary := filepath.Join(scratch, program)
	build := exec.Command("go", "build", "-buildvcs=auto", "-trimpath", "-ldflags=-s -w", "-o", binary, "./cmd/boardd")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor), os.Stderr
	if err := build.Run(); err != nil {
		return "", nil, err
	}
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return "", nil, err
	}
	notices, err := licences.Of(build.Env, "./cmd/boardd")
	if err != nil {
		return "", nil, err
	}
	files, err := contents(binary, notices)
	if err != nil {
		return "", nil, err
	}
	name = fmt.Sprintf("boardd_%s_%s_%s", strings.Trim(info.Main.Version, "()"), system, processor)
	archive, err = write(name, builtAt(info), append(files, site...))
	return name + suffix, archive, err
}

func contents(binary string, notices []byte) ([]file, error) {
	files := []file{{"NOTICES", 0o644, notices}}
	add := func(path, name string, mode fs.FileMode) error {
		data, err := os.ReadFile(path)
		files = append(files, file{name, mode, data})
		return err
	}
	if err := add(binary, filepath.Base(binary), 0o755); err != nil {
		return nil, err
	}
	for _, pattern := range []string{"README.md", "CHANGELOG.md", "LICENSE", "docs/*.md", "docs/*.yml", "docs/images/*", "docs/lessons/*.md", "proto/boardd/v1/*.proto"} {
		paths, _ := filepath.Glob(pattern) // the patterns are well formed
		for _, path := range paths {
			if err := add(path, filepath.ToSlash(path), 0o644); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}
