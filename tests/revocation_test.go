//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"testing"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// listsWith checks what a token gets for asking for the list of games.
func (s *server) listsWith(token, want string) {
	s.t.Helper()
	if got := s.firstAnswer(token, boarddv1.GameService_ListGames_FullMethodName, &boarddv1.ListGamesRequest{}); got != want {
		s.t.Fatalf("the token %q gets %s, and not %s", token, got, want)
	}
}

func TestRevokingTheLastTokenLetsNobodyElseIn(t *testing.T) {
	t.Parallel()
	for flag, withNoToken := range map[string]string{
		"--admin-token-file": "PermissionDenied ADMIN_ONLY", "--token-file": "Unauthenticated TOKEN_MISSING", "--watch-token-file": "Unauthenticated TOKEN_MISSING",
	} {
		file := write(t, filepath.Join(t.TempDir(), "tokens"), "leaked")
		s := serve(t, flag, file)
		for _, revoke := range []func(){
			func() { write(t, file, "#leaked") }, func() { write(t, file, "") }, func() { must(0, os.Remove(file))(t) },
		} {
			feed := must(s.WatchGames(bearing(t.Context(), "leaked"), &boarddv1.WatchGamesRequest{}))(t)
			must(feed.Recv())(t)
			revoke()
			s.reload()
			s.listsWith("leaked", wrongToken)
			s.listsWith("#leaked", wrongToken)
			if got := outcome(feed.Recv()); got != wrongToken {
				t.Errorf("%s: the open stream gets %s", flag, got)
			}
			if got := outcome(s.GetStats(t.Context(), &boarddv1.GetStatsRequest{})); got != withNoToken {
				t.Errorf("%s: a caller with no token gets %s", flag, got)
			}
			write(t, file, "leaked # and trusted again")
			s.reload()
		}
	}
}

func TestNoBadFileKeepsARevokedTokenAlive(t *testing.T) {
	t.Parallel()
	certificate, key, _ := selfSigned(t)
	folder := t.TempDir()
	admins, players := write(t, filepath.Join(folder, "admins"), "a1\na2\na3\na4"), write(t, filepath.Join(folder, "players"), "p")
	s := serve(t, "--admin-token-file", admins, "--token-file", players, "--tls-cert", certificate, "--tls-key", key)
	for _, step := range []struct{ badFile, badText, admins, revoked, kept string }{
		{players, "p\ntwo words", "a2\na3\na4", "a1", "p"},
		{players, "p\na4", "a3\na4", "a2", "p"},
		{players, "p", "a4\ntwo words", "a3", "a4"},
		{key, "", "a5", "a4", "a5"},
	} {
		write(t, step.badFile, step.badText)
		write(t, admins, step.admins)
		s.reload()
		s.says([2]string{"new --tls-ca " + certificate + " --token " + step.revoked, "not one of this server's"})
		if output, ok := s.cli("new", "--tls-ca", certificate, "--token", step.kept); !ok {
			t.Errorf("%+v: %s", step, output)
		}
	}
}
