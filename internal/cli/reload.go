package cli

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"log/slog"
	"os"
	"sync/atomic"

	"github.com/boardd/boardd/internal/server"
	"github.com/boardd/boardd/internal/shim"
)

// keys is the certificates that a server reads at its start and at each SIGHUP.
type keys struct {
	public, peers *tls.Config // nil for plain text
}

func (f *serveFlags) readKeys() (*keys, error) {
	public, publicErr := loadCertificate(f.certificate, f.key)
	peers, peersErr := f.cluster.loadTLS()
	return &keys{public, peers}, errors.Join(publicErr, peersErr)
}

// readTokens fails if a file is bad. It then gives those of the tokens in force that the file leaves.
func (f *serveFlags) readTokens() (shim.Tokens, error) {
	tokens, errs := f.Tokens, make([]error, 4)
	tokens.Player, errs[0] = f.token.reread(tokens.Player)
	tokens.Admin, errs[1] = f.adminToken.reread(tokens.Admin)
	tokens.Watch, errs[2] = f.watchToken.reread(tokens.Watch)
	tokens.Metrics, errs[3] = f.metricsToken.reread(tokens.Metrics)
	return tokens, errors.Join(errs...)
}

// following gives a configuration whose new connections use the latest keys.
func following(latest *atomic.Pointer[keys], part func(*keys) *tls.Config) *tls.Config {
	config := part(latest.Load()).Clone()
	if config == nil {
		return nil
	}
	own := func() *tls.Certificate { return &part(latest.Load()).Certificates[0] }
	config.Certificates = nil
	config.GetCertificate = func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return own(), nil }
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return own(), nil }
	if config.VerifyPeerCertificate != nil {
		config.VerifyPeerCertificate = func(chain [][]byte, verified [][]*x509.Certificate) error {
			return part(latest.Load()).VerifyPeerCertificate(chain, verified)
		}
	}
	return config
}

// reloadOn reads the tokens and the keys again at each signal. No bad file keeps another from revoking a token.
func (f *serveFlags) reloadOn(ctx context.Context, signals <-chan os.Signal, s *server.Server, log *slog.Logger) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-signals:
		}
		err := errors.Join(f.reloadTokens(s.Access), f.reloadKeys())
		inForce := log.With("admin_tokens", len(f.Tokens.Admin), "player_tokens", len(f.Tokens.Player),
			"watch_tokens", len(f.Tokens.Watch), "metrics_tokens", len(f.Tokens.Metrics))
		if err != nil {
			inForce.Error("reloaded in part: a bad file adds no token, and replaces no certificate", "error", err)
		} else {
			inForce.Info("reloaded the tokens and certificates")
		}
	}
}

func (f *serveFlags) reloadTokens(access *shim.Access) error {
	fresh, err := f.readTokens()
	if conflict := access.Set(fresh); conflict != nil {
		// A token has two roles. Those in force have one each, so the revocations alone can be applied.
		fresh.Player = stillListed(f.Tokens.Player, fresh.Player)
		fresh.Admin = stillListed(f.Tokens.Admin, fresh.Admin)
		fresh.Watch = stillListed(f.Tokens.Watch, fresh.Watch)
		fresh.Metrics = stillListed(f.Tokens.Metrics, fresh.Metrics)
		err = errors.Join(err, conflict, access.Set(fresh))
	}
	f.Tokens = fresh
	return err
}

func (f *serveFlags) reloadKeys() error {
	fresh, err := f.readKeys()
	if err == nil {
		f.keys.Store(fresh)
	}
	return err
}
