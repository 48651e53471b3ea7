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

// keys is what a server reads from files, at its start and at each SIGHUP.
type keys struct {
	tokens        shim.Tokens
	public, peers *tls.Config // nil for plain text
}

func (f *serveFlags) readKeys() (*keys, error) {
	c, errs := &keys{}, make([]error, 5)
	c.tokens.PublicWatch = f.Tokens.PublicWatch
	c.tokens.Player, errs[0] = f.token.read()
	c.tokens.Admin, errs[1] = f.adminToken.read()
	c.tokens.Watch, errs[2] = f.watchToken.read()
	c.public, errs[3] = loadCertificate(f.certificate, f.key)
	c.peers, errs[4] = f.cluster.loadTLS()
	return c, errors.Join(errs...)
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

// reloadOn reads the keys again at each signal. If any is bad, all stay as they were.
func (f *serveFlags) reloadOn(ctx context.Context, signals <-chan os.Signal, s *server.Server, log *slog.Logger) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-signals:
		}
		fresh, err := f.readKeys()
		if err == nil {
			err = s.Access.Set(fresh.tokens)
		}
		if err != nil {
			log.Error("cannot reload, so the old tokens and certificates stay", "error", err)
			continue
		}
		f.keys.Store(fresh)
		log.Info("reloaded the tokens and certificates")
	}
}
