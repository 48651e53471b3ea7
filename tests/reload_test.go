//go:build unix

package tests

import (
	"bytes"
	"crypto/tls"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// reload returns once the server has logged what became of it.
func (s *server) reload() {
	before := strings.Count(s.log.String(), "reload")
	must(0, s.process.Process.Signal(syscall.SIGHUP))(s.t)
	eventually(s.t, "a reload", func() bool { return strings.Count(s.log.String(), "reload") > before })
}

func TestTokensAreReplacedWithoutARestart(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	file := write(t, filepath.Join(folder, "tokens"), "# the club's page\r\nold-secret\r\nkept-secret\r\n")
	s := serve(t, "--token-file", file, "--admin-token", "admin-secret")
	if output, ok := s.cli("new", "g", "--token-file", file); !ok {
		t.Fatal(output)
	}
	watch := func(token string) boarddv1.GameService_WatchGameClient {
		stream := must(s.WatchGame(bearing(t.Context(), token), &boarddv1.WatchGameRequest{GameId: "g"}))(t)
		must(stream.Recv())(t)
		return stream
	}
	old, kept := watch("old-secret"), watch("kept-secret")

	for text, complaint := range map[string]string{"new-secret\ntwo words": "token 4 of", "admin-secret": "must differ"} {
		write(t, file, "old-secret\nkept-secret\n"+text)
		s.reload()
		contains(t, s.log.String(), complaint)
		watch("old-secret")
	}
	write(t, file, "old-secret\nkept-secret\nnew-secret")
	s.reload()
	write(t, file, "kept-secret\nnew-secret")
	s.reload()
	if got := outcome(old.Recv()) + ", " + s.firstAnswer("old-secret", boarddv1.GameService_ListGames_FullMethodName, &boarddv1.ListGamesRequest{}); got != "Unauthenticated TOKEN_WRONG, Unauthenticated TOKEN_WRONG" {
		t.Errorf("the old token gets %s", got)
	}
	must(s.MakeMove(bearing(t.Context(), "new-secret"), &boarddv1.MakeMoveRequest{GameId: "g", Move: "e4"}))(t)
	must(kept.Recv())(t)

	s.cli("abort", "g", "--token", "admin-secret")
	s.cli("import", "--lock", write(t, filepath.Join(t.TempDir(), "a.pgn"), "1. e4 *"), "--token", "admin-secret")
	eventually(t, "the abort and the import are logged", func() bool {
		return strings.Contains(s.log.String(), `"admin action" method=ImportGames`) && strings.Contains(s.log.String(), `"admin action" method=AbortGame client=127.0.0.1:`)
	})
	if contains(t, s.log.String(), `"refused a token" method=ListGames client=127.0.0.1:`); strings.Contains(s.log.String(), "-secret") {
		t.Error("a token was logged")
	}
}

func TestACertificateIsReplacedWithoutARestart(t *testing.T) {
	t.Parallel()
	certificate, key, first := selfSigned(t)
	s := serve(t, "--tls-cert", certificate, "--tls-key", key)
	shows := func(want []byte) {
		t.Helper()
		for _, address := range []string{s.address, strings.TrimPrefix(s.url, "https://")} {
			conn := must(tls.Dial("tcp", address, &tls.Config{InsecureSkipVerify: true, NextProtos: []string{"h2"}}))(t)
			if !bytes.Equal(conn.ConnectionState().PeerCertificates[0].Raw, want) {
				t.Errorf("%s shows another certificate", address)
			}
			_ = conn.Close()
		}
	}
	newCertificate, newKey, second := selfSigned(t)
	must(0, os.Rename(newCertificate, certificate))(t)
	s.reload() // which finds that the key does not match
	shows(first)
	must(0, os.Rename(newKey, key))(t)
	s.reload()
	shows(second)
}
