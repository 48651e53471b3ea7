//go:build unix

package tests

import (
	"context"
	"syscall"
	"testing"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

func TestDashboardKeepsAPauseThroughSilence(t *testing.T) {
	t.Parallel()
	s := serve(t)
	net := networkTo(t, s.url)
	id := s.create(&boarddv1.CreateGameRequest{})
	p := openTab(t, net.url+"/#/game/"+id+"?tab=debugger")
	p.live()
	p.click("Pause game")
	p.sees(".paused", "")
	p.drag("e2", "e4")
	p.sees("[data-held]", "call")

	must(0, s.process.Process.Signal(syscall.SIGSTOP))(t)
	p.shows(".banner", "The connection is lost. Reconnecting")
	must(0, s.process.Process.Signal(syscall.SIGCONT))(t)
	p.lacks(".banner")
	p.sees(".paused", "")
	p.neverSays("has resumed")

	net.change()
	p.shows(".banner", "Reconnecting")
	p.lacks(".banner")
	p.click("Deliver next")
	p.sees("[data-held]", "testmove")

	// The pause now belongs to the new stream, and ends with it. One that stayed would hold the audit.
	p.click("Games")
	ctx, cancel := context.WithTimeout(t.Context(), pagePatience)
	defer cancel()
	must(s.Audit(ctx, &boarddv1.AuditRequest{GameId: id}))(t)
}
