package cli

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/boardd/boardd/actors"
	"github.com/boardd/boardd/internal/heap"
	"github.com/boardd/boardd/internal/server"
	"github.com/boardd/boardd/internal/textfile"
)

const defaultAddress = "127.0.0.1:7064"

// serveFlags are the flags of a server, as given.
type serveFlags struct {
	server.Config
	cluster                  clusterFlags
	token, adminToken        secret
	watchToken, metricsToken secret
	keys                     atomic.Pointer[keys]
	certificate, key         string
	dispatcher               string
	logLevel, logFormat      string
}

func serveCommand() *cobra.Command {
	f := &serveFlags{Config: server.Config{Games: actors.DefaultConfig(nil)}}
	cmd := &cobra.Command{
		Use: "serve", Short: "Serve games until interrupted", Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := f.config(cmd.Flags(), cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			if f.logFormat == jsonFormat {
				redirectLibraries(config.Games.Logger)
			}
			heap.Pace()
			ctx, stop := untilSignal(cmd.Context())
			defer stop()
			hangUps := make(chan os.Signal, 1)
			signal.Notify(hangUps, syscall.SIGHUP)
			defer signal.Stop(hangUps)
			s, err := server.Start(ctx, config)
			if err != nil {
				return err
			}
			go f.reloadOn(ctx, hangUps, s, config.Games.Logger)
			if f.logFormat == jsonFormat {
				welcomeInJSON(cmd.OutOrStdout(), s)
			} else {
				welcome(ctx, cmd.OutOrStdout(), s, config)
			}
			return s.Run(ctx)
		},
	}
	f.add(cmd.Flags())
	return cmd
}

func (f *serveFlags) add(flags *pflag.FlagSet) {
	games, policy := &f.Games, &f.Games.Policy
	flags.SortFlags = false
	flags.StringVar(&f.GRPC, "grpc", defaultAddress, "serve gRPC on this `address`")
	flags.StringVar(&f.HTTP, "http", "127.0.0.1:8064", "serve the dashboard, JSON and metrics on this `address`, or \"off\"")
	flags.StringVar(&f.Data, "data", "", "keep the games in this `folder` (default: boardd in the user's data folder)")
	flags.StringVar(&f.Postgres, "postgres", "", "keep the games in this PostgreSQL database instead, given as a `URL`")
	f.cluster.add(flags)
	f.token.addFlags(flags, "token", "playing needs this `token`")
	f.adminToken.addFlags(flags, "admin-token", "the `token` for the arbiter, debugging, lab boards, deleting and backups")
	f.watchToken.addFlags(flags, "watch-token", "a spectator's `token`, which reads, lists, watches and exports, and changes nothing")
	f.metricsToken.addFlags(flags, "metrics-token", "a scraper's `token`, which reads /metrics and nothing else")
	flags.BoolVar(&f.Tokens.PublicWatch, "public-watch", false, "let anyone be a spectator, with no token")
	flags.BoolVar(&f.Insecure, "insecure", false, "serve other machines without a token")
	flags.StringVar(&f.certificate, "tls-cert", "", "serve TLS with the certificate chain in this PEM `file`")
	flags.StringVar(&f.key, "tls-key", "", "the certificate's key, in this PEM `file`")
	flags.StringSliceVar(&f.Origins, "allow-origin", nil, "let pages of this `site`, such as https://club.example, call the API")
	flags.StringSliceVar(&f.Hosts, "allow-host", nil, "without --token, answer HTTP under this `name` too, and not only localhost or an IP address")
	flags.StringVar(&f.dispatcher, "dispatcher", "queue", "\"queue\": a game's actors share a goroutine; \"goroutine\": each gets its own")

	flags.DurationVar(&policy.HangTimeout, "hang-timeout", policy.HangTimeout, "replace an actor that stays this long on one message")
	flags.DurationVar(&policy.ReplyTimeout, "reply-timeout", policy.ReplyTimeout, "try again after this much silence")
	flags.IntVar(&policy.Budget, "restart-budget", policy.Budget, "rebuild a game when one actor fails more often than this in a row")
	flags.DurationVar(&policy.Backoff, "restart-backoff", policy.Backoff, "the pause before an actor's second restart, which then doubles")
	flags.IntVar(&games.Rebuilds, "rebuild-budget", games.Rebuilds, "set a game aside when this many rebuilds have not helped")
	flags.DurationVar(&games.SetAside, "set-aside", games.SetAside, "how long a game stays set aside")
	flags.DurationVar(&games.Idle, "idle-timeout", games.Idle, "put a game to sleep after this long without a call")
	flags.DurationVar(&f.Patience, "client-timeout", 30*time.Second, "end a call whose client takes this long to send its request, or to take a response")
	flags.DurationVar(&f.Drain, "drain-timeout", 10*time.Second, "how long calls under way may take at shutdown")

	flags.IntVar(&f.MaxGames, "max-games", 10_000_000, "the most games to store")
	flags.IntVar(&games.MaxLiveGames, "max-live-games", games.MaxLiveGames, "the most games to keep awake")
	flags.IntVar(&games.MaxQueue, "max-queue", games.MaxQueue, "the most calls of one class to queue in one game, for each seat, the admins, the spectators and all others")
	flags.IntVar(&games.MaxWatchers, "max-watchers", games.MaxWatchers, "the most watches to keep open, for the seats, the admins, the spectators and all others")
	flags.IntVar(&games.MaxLongBytes, "max-long-bytes", games.MaxLongBytes, "the most memory for live games to take beyond 256 KiB each")
	flags.StringVar(&f.logLevel, "log-level", "info", "debug, info, warn or error")
	addLogFormat(flags, &f.logFormat)
	flags.DurationVar(&f.SlowCall, "slow-call", 200*time.Millisecond, "log a call that takes this long")
	flags.VisitAll(func(flag *pflag.Flag) {
		if _, isList := flag.Value.(pflag.SliceValue); !isList { // an empty list allows nothing
			refuseEmpty(flags, flag.Name)
		}
	})
}

func (f *serveFlags) config(flags *pflag.FlagSet, logTo io.Writer) (server.Config, error) {
	var tokensErr error
	f.Tokens, tokensErr = f.readTokens()
	first, keysErr := f.readKeys()
	f.keys.Store(first)
	c, errs := f.Config, make([]error, 4)
	errs[0] = errors.Join(tokensErr, keysErr)
	c.Games.Logger, errs[1] = newLogger(logTo, f.logLevel, f.logFormat)
	c.Cluster, errs[2] = f.cluster.config(c.Postgres)
	c.Version = version()
	c.TLS = following(&f.keys, func(k *keys) *tls.Config { return k.public })
	c.Cluster.TLS = following(&f.keys, func(k *keys) *tls.Config { return k.peers })
	if c.Data == "" && c.Postgres == "" {
		c.Data, errs[3] = defaultDataFolder()
	} else if c.Data != "" && c.Postgres != "" {
		errs[3] = errors.New(`give --data or --postgres, not both; "boardd migrate" copies the one into the other`)
	}
	if c.HTTP == "off" {
		c.HTTP = ""
	}
	switch f.dispatcher {
	case "queue":
	case "goroutine":
		c.Games.Dispatcher = actors.Goroutines
	default:
		errs = append(errs, fmt.Errorf("--dispatcher must be queue or goroutine, not %q", f.dispatcher))
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		if n, err := flags.GetInt(flag.Name); err == nil {
			errs = append(errs, within(flag.Name, n, 1, math.MaxInt32))
		}
		if d, err := flags.GetDuration(flag.Name); err == nil && (d < time.Millisecond || d > 1000*time.Hour) {
			errs = append(errs, fmt.Errorf("--%s must be from 1ms to 1000h, not %v", flag.Name, d))
		}
	})
	return c, errors.Join(errs...)
}

func loadCertificate(certificateFile, keyFile string) (*tls.Config, error) {
	if certificateFile == "" && keyFile == "" {
		return nil, nil
	}
	pair, err := loadKeyPair("--tls", certificateFile, keyFile)
	return &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}, err
}

// loadKeyPair reads the files of the flags PREFIX-cert and PREFIX-key.
func loadKeyPair(prefix, certificateFile, keyFile string) (pair tls.Certificate, err error) {
	if certificateFile == "" || keyFile == "" {
		return pair, fmt.Errorf("TLS needs both %[1]s-cert and %[1]s-key", prefix)
	}
	certificate, certificateErr := textfile.ReadPEM(certificateFile)
	key, keyErr := textfile.ReadPEM(keyFile)
	if err := errors.Join(certificateErr, keyErr); err != nil {
		return pair, err
	}
	if pair, err = tls.X509KeyPair(certificate, key); err != nil {
		return pair, fmt.Errorf("%[1]s-cert %[2]s with %[1]s-key %[3]s: %[4]w", prefix, certificateFile, keyFile, err)
	}
	return pair, nil
}

func defaultDataFolder() (string, error) {
	base, err := os.UserHomeDir()
	switch xdg, local := os.Getenv("XDG_DATA_HOME"), os.Getenv("LocalAppData"); {
	case filepath.IsAbs(xdg):
		base = xdg
	case runtime.GOOS == "windows" && local != "":
		base = local
	case err != nil:
		return "", fmt.Errorf("there is no data folder for this user, so name one with --data: %w", err)
	case runtime.GOOS == "darwin":
		base = filepath.Join(base, "Library", "Application Support")
	default:
		base = filepath.Join(base, ".local", "share")
	}
	return filepath.Join(base, "boardd"), nil
}
