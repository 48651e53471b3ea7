package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const connectTimeout = 5 * time.Second

// The planner is told to use the indexes, since a plan is kept, and one that was
// made for empty tables would scan them for long after they had grown.
//
// A commit waits for the disk of the primary, and of any synchronous standby. That
// is set even where it is so already, since a reload then cannot change it.
const sessionSettings = `
	set default_transaction_isolation = 'read committed';
	set idle_in_transaction_session_timeout = '3s';
	set tcp_user_timeout = '10s'; set tcp_keepalives_idle = '10s'; set tcp_keepalives_interval = '2s';
	set enable_seqscan = off; set enable_hashjoin = off; set enable_mergejoin = off; set jit = off;
	set plan_cache_mode = force_generic_plan;
	select set_config('synchronous_commit', case current_setting('synchronous_commit') when 'remote_apply' then 'remote_apply' else 'on' end, false)`

// unsupported has the options of libpq that pgx lacks, and would send to the
// server as settings. With each are the values that ask for nothing.
var unsupported = map[string][]string{
	"gssencmode": {"disable", "prefer"}, "gssdelegation": {"0"}, "sslcompression": {"0"}, "load_balance_hosts": {"disable"}, "requiressl": {"0"},
	"hostaddr": nil, "gsslib": nil, "requirepeer": nil, "replication": nil,
	"sslcrl": nil, "sslcrldir": nil, "sslkeylogfile": nil, "ssl_min_protocol_version": nil, "ssl_max_protocol_version": nil,
	"oauth_issuer": nil, "oauth_client_id": nil, "oauth_client_secret": nil, "oauth_scope": nil, "oauth_ca_file": nil,
	"scram_client_key": nil, "scram_server_key": nil,
}

// haveVariables are those of them that libpq also reads from the environment, and that say where or how safely to connect.
var haveVariables = []string{
	"gssencmode", "hostaddr", "requirepeer", "requiressl", "sslcrl", "sslcrldir", "ssl_min_protocol_version", "ssl_max_protocol_version",
}

// parseURL gives the settings for connections to a database that takes writes.
func parseURL(url string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil { // which may quote the password
		return nil, errors.New("--postgres wants a URL such as postgres://USER@HOST:5432/DATABASE, and any files that it names must be readable")
	}
	c := config.ConnConfig
	given := options(c.RuntimeParams)
	for _, name := range slices.Sorted(maps.Keys(unsupported)) {
		value, source := given.take(name), "--postgres"
		if value == "" && slices.Contains(haveVariables, name) {
			source = "PG" + strings.ToUpper(strings.ReplaceAll(name, "_", ""))
			value = os.Getenv(source)
		}
		if value != "" && !slices.Contains(unsupported[name], value) {
			return nil, unsupportedOption(source, name)
		}
	}
	dialer, err := given.takeKeepalives()
	if err != nil {
		return nil, err
	}
	dialer.Control, err = given.takeUserTimeout()
	if err != nil {
		return nil, err
	}
	given["application_name"] = cmp.Or(given["application_name"], given.take("fallback_application_name"), "boardd")
	c.DialFunc, c.ConnectTimeout = dialer.DialContext, cmp.Or(c.ConnectTimeout, connectTimeout)

	// A connection to a standby is refused, and one whose server has become one is closed.
	c.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	const readOnly = "25006"
	survives := c.OnPgError
	c.OnPgError = func(conn *pgconn.PgConn, err *pgconn.PgError) bool {
		return err.Code != readOnly && survives(conn, err)
	}
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		if _, err := conn.Exec(ctx, sessionSettings); err != nil {
			return err
		}
		return identify(ctx, conn)
	}
	return config, nil
}

func unsupportedOption(source, name string) error {
	if harmless := unsupported[name]; harmless != nil {
		return fmt.Errorf("%s: libpq's option %s is not supported, except as %s=%s", source, name, name, harmless[0])
	}
	return fmt.Errorf("%s: libpq's option %s is not supported", source, name)
}

// options are those of a URL that pgx has not taken for itself.
type options map[string]string

func (o options) take(name string) string {
	defer delete(o, name)
	return o[name]
}

func (o options) takeKeepalives() (*net.Dialer, error) {
	var errs []error
	number := func(name, otherwise string) int {
		text := cmp.Or(o.take(name), otherwise)
		n, err := strconv.ParseUint(text, 10, 15)
		if err != nil {
			errs = append(errs, fmt.Errorf("--postgres: %s must be a number from 0 to 32767, not %q", name, text))
		}
		return int(n)
	}
	return &net.Dialer{KeepAlive: -1, KeepAliveConfig: net.KeepAliveConfig{
		Enable:   number("keepalives", "1") != 0,
		Idle:     time.Duration(number("keepalives_idle", "0")) * time.Second,
		Interval: time.Duration(number("keepalives_interval", "0")) * time.Second,
		Count:    number("keepalives_count", "0"),
	}}, errors.Join(errs...)
}

// takeUserTimeout gives a dialler's Control for tcp_user_timeout. In a URL that is
// an option of the client's socket, though the server has a setting of the same name.
func (o options) takeUserTimeout() (func(network, address string, raw syscall.RawConn) error, error) {
	text := cmp.Or(o.take("tcp_user_timeout"), "0")
	milliseconds, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return nil, fmt.Errorf("--postgres: tcp_user_timeout must be a number of milliseconds, not %q", text)
	}
	if milliseconds != 0 && runtime.GOOS != "linux" {
		return nil, errors.New("--postgres: libpq's option tcp_user_timeout is supported only on Linux")
	}
	return func(network, _ string, raw syscall.RawConn) error {
		if milliseconds == 0 || !strings.HasPrefix(network, "tcp") {
			return nil
		}
		var refusal error
		err := raw.Control(func(fd uintptr) { refusal = setUserTimeout(syscall.SetsockoptInt, fd, int(milliseconds)) })
		return cmp.Or(err, refusal)
	}, nil
}

// tcpUserTimeout is Linux's TCP_USER_TIMEOUT.
const tcpUserTimeout = 18

// setUserTimeout is generic so that it compiles for Windows, where a descriptor has another type.
func setUserTimeout[FD ~int | ~uintptr](set func(FD, int, int, int) error, fd uintptr, milliseconds int) error {
	return set(FD(fd), syscall.IPPROTO_TCP, tcpUserTimeout, milliseconds)
}
