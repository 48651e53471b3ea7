// Command boardd is a chess server in which every square is an actor, and its client.
package main

import (
	"context"
	"os"

	"github.com/boardd/boardd/internal/cli"
)

func main() { os.Exit(cli.Main(context.Background(), os.Args[1:], os.Stdout, os.Stderr)) }
