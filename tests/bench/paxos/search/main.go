// Command search times one default search of Paxos, and prints the seconds that it took.
// It fails if the search's result is wrong.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/tests/bench/paxos"
)

func main() {
	log.SetFlags(0)
	buggy := flag.Bool("bug", false, "plant the bug")
	flag.Parse()

	began := time.Now()
	result, err := workbench.Search(context.Background(), paxos.Program(*buggy), workbench.Options{})
	elapsed := time.Since(began)
	if err != nil {
		log.Fatal(err)
	}
	err = paxos.CheckResult(result, *buggy)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(elapsed.Seconds())
}
