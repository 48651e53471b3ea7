package tests

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// serveToBrowser starts a server with TLS, and returns the flag that has Chromium trust its key alone.
func serveToBrowser(t *testing.T, environment ...string) (*server, chromedp.ExecAllocatorOption) {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t) // browsers do not take Ed25519
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	template.Subject.CommonName = "boardd"
	certificate := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))(t)
	s := &server{t: t, data: t.TempDir(), environment: environment}
	for flag, block := range map[string]*pem.Block{
		"--tls-cert": {Type: "CERTIFICATE", Bytes: certificate},
		"--tls-key":  {Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))(t)},
	} {
		s.flags = append(s.flags, flag, write(t, filepath.Join(t.TempDir(), "pem"), string(pem.EncodeToMemory(block))))
	}
	digest := sha256.Sum256(must(x509.MarshalPKIXPublicKey(key.Public()))(t))
	roots := x509.NewCertPool()
	roots.AddCert(must(x509.ParseCertificate(certificate))(t))
	s.launch(grpc.WithTransportCredentials(credentials.NewClientTLSFromCert(roots, "127.0.0.1")))
	return s, chromedp.Flag("ignore-certificate-errors-spki-list", base64.StdEncoding.EncodeToString(digest[:]))
}

func TestDashboardWithTokensTLSAndSeats(t *testing.T) {
	t.Parallel()
	s, trust := serveToBrowser(t, "BOARDD_TOKEN=player-secret", "BOARDD_ADMIN_TOKEN=admin-secret")
	contains(t, s.url, "https://")
	host := openTab(t, s.url, trust)
	host.sees("h2", "This server needs a token")
	host.fill("Token", "player-secret")
	host.click("Use token")
	must(s.CreateGame(bearing(t.Context(), "player-secret"), &boarddv1.CreateGameRequest{GameId: "elsewhere"}))(t)
	host.sees(".entry", "elsewhere")
	host.sees(".hint", "need the admin token")
	host.sees(".ways :enabled", "Start a game")
	host.sees(".ways :disabled", "Open a lab board")
	host.click("New")
	host.fill("White", "<b>Vera</b>")
	host.fill("Minutes each", "30")
	host.click("Seated: each side gets a private link", "Create")
	whiteLink, blackLink := host.value("White's link"), host.value("Black's link")

	// The guest has nothing but the link.
	guest := openTab(t, blackLink, trust)
	guest.live()
	guest.sees(".side", "<b>Vera</b>")
	if address := await[string](guest, "location.href"); strings.Contains(address, "seat") {
		t.Errorf("the seat's token stays in the address: %s", address)
	}
	guest.drag("e2", "e4")
	guest.sees(".notice", "")

	host.visit(whiteLink)
	host.live()
	host.clickMove("e2", "e4")
	guest.holds("e4", "white pawn")
	guest.clickMove("c7", "c5")
	guest.sees(".exchange", "testmove c5")
	host.sees(".clock.running", "29:")
	host.sees(".moves button", "1e430:00")
	guest.click("Ask for a takeback")
	host.click("Accept")
	guest.holds("c7", "black pawn")
	guest.drag("c8", "f5")
	guest.sees(".why-not", "blocked by the pawn on d7")
	host.click("Offer draw")
	guest.click("Decline")
	host.lacks(".scoresheet .hint")
	guest.click("Resign", "Resign?")
	host.sees("h1", "White wins by resignation")

	host.click("Debugger")
	host.sees("h3", "The debugger needs the admin token")
	host.fill("Token", "admin-secret")
	host.click("Use token")
	host.sees(".checks", "holds")
	host.click("Sequence")
	_, trace := host.download("Save trace")
	contains(t, trace, `"testmove"`)
	if _, seat, _ := strings.Cut(whiteLink, "seat="); strings.Contains(trace, seat) || strings.Contains(trace, "-secret") {
		t.Error("the saved trace holds a token")
	}
}

func TestDashboardImportsAndExports(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	const good = "[White \"Légal\"]\n[Black \"Saint Brie\"]\n\n1. e4 e5 2. Nf3 {a comment} (2. f4 exf4) d6 1-0\n\n"
	p := openTab(t, serve(t).url+"/#/import")
	p.do(chromedp.EmulateViewport(1280, 720))
	p.fill("PGN", good+"[White \"Nobody\"]\n\n1. e4 Ke3 *\n")
	p.do(chromedp.Click("button[type=submit]"))
	p.sees("h2", "1 imported, 0 already here, 1 failed")
	p.sees(".warning", "Game 2, line 8")
	p.showsWhole("h2, .warning")
	await[bool](p, `((pgn, dataTransfer) => {
		dataTransfer.items.add(new File([pgn], "games.pgn"));
		return document.querySelector("[type=submit]:enabled") &&
			!document.querySelector(".drop").dispatchEvent(new DragEvent("drop", {dataTransfer, cancelable: true}));
	})(%s, new DataTransfer())`, good)
	p.sees("h2", "0 imported, 1 already here, 0 failed")

	await[bool](p, `history.state?.existed === 1`)
	p.click("Légal – Saint Brie")
	p.live()
	p.holds("e2", "white pawn")
	p.click("Next move")
	p.holds("e4", "white pawn")
	p.holds("e7", "black pawn")
	p.click("2Nf3")
	p.sees(".note", "a comment (2. f4 exf4)")
	p.click("Present position")
	p.holds("d6", "black pawn")
	_, pgn := p.download("Export PGN")
	contains(t, pgn, `[White "Légal"]`, "a comment", "d6 1-0")
	p.back()
	p.sees("h2", "0 imported, 1 already here, 0 failed")
}

func TestDashboardEndsGames(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	p, id := serve(t).openGame("4k3/8/8/8/8/8/8/R3K3 w - - 100 80")
	p.click("Claim draw")
	p.sees("h1", "Drawn by the 50-move rule")
	p.click("End or delete", "Delete", "Delete?")
	p.sees(".entry", "demo")
	p.lacks(".entry[href$='" + id + "']")

	p.click("New")
	p.fill("Kind", "chess960")
	p.fill("Position, 0 to 959", "0")
	p.click("Create")
	p.holds("a1", "white bishop")
	p.click("End or delete", "0–1", "0–1?")
	p.sees("h1", "Black wins by adjudication")

	p.click("Games", "demo", "End or delete", "Abort", "Abort?")
	p.sees("h1", "Aborted")
}
