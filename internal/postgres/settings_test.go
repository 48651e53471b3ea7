//go:build unix

package postgres

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/boardd/boardd/internal/testkit"
)

// until asks until a query gives true, since a database announces no such change.
func until(t *testing.T, db *DB, query string) {
	t.Helper()
	for ticks, never := time.Tick(10*time.Millisecond), time.After(2*time.Minute); number(t, db, "select ("+query+")::int") == 0; {
		select {
		case <-ticks:
		case <-never:
			t.Fatal("this never came about: ", query)
		}
	}
}

func TestTheDatabasesSettings(t *testing.T) {
	t.Parallel()
	server := testkit.StartPostgres(t)
	t.Run("cannot hide a silent connection", func(t *testing.T) { hiddenActivity(t, server) })
	t.Run("cannot make a slow copy look silent", func(t *testing.T) { slowCopy(t, server.NewDatabase(t)) })
	t.Run("do not get tcp_user_timeout", func(t *testing.T) { userTimeout(t, server.NewDatabase(t)) })
	t.Run("cannot keep a commit from the standby", func(t *testing.T) { synchronousCommits(t, server) })
}

func hiddenActivity(t *testing.T, server *testkit.Postgres) {
	for user, c := range map[string]struct{ setup, options string }{
		"by_role":   {setup: "alter role by_role set role = by_role_owner"},
		"by_option": {options: "&options=-c%20role%3Dby_option_owner"},
		"untracked": {setup: "alter role untracked set track_activities = off"},
		"revoked":   {setup: "revoke all on pg_stat_activity from public; revoke all on function pg_stat_get_activity from public"},
	} {
		url := server.NewDatabase(t)
		testkit.SQL(t, url, fmt.Sprintf(`create role %[1]s_owner; create role %[1]s login in role %[1]s_owner;
			do $$ begin execute format('grant create on database %%I to %[1]s_owner', current_database()); end $$;`, user)+c.setup)
		t.Run(user, func(t *testing.T) {
			t.Parallel()
			relay := testkit.StartRelay(t, server.Address)
			db := open(t, strings.Replace(url, "boardd@"+server.Address, user+"@"+relay.Address, 1)+c.options)
			if testkit.Long() {
				must(db.requests.Exec(t.Context(), "select pg_sleep($1)", 2*patience.Seconds()))(t) // which must be left to finish
			}
			conn := must(db.requests.Acquire(t.Context()))(t)
			defer conn.Release()
			relay.Switch(server.Address)
			defer time.AfterFunc(time.Minute, func() { t.Error("the silence is not noticed"); relay.Mend() }).Stop()
			_, _ = conn.Exec(t.Context(), "select") // it has no deadline, so only the watchdog can end it
		})
	}
}

func slowCopy(t *testing.T, url string) {
	testkit.OnlyLong(t, "outwaits the watchdog")
	db, rows := open(t, url+"&track_activities=off"), 0
	must(db.requests.Exec(t.Context(), "create table numbers (n int)"))(t)
	must(db.requests.CopyFrom(t.Context(), pgx.Identifier{"numbers"}, []string{"n"}, pgx.CopyFromFunc(func() ([]any, error) {
		rows++
		if rows > 1 {
			return nil, nil
		}
		time.Sleep(3 * patience)
		return []any{rows}, nil
	})))(t)
}

func userTimeout(t *testing.T, url string) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has the option")
	}
	conn := must(open(t, url+"&tcp_user_timeout=9000").requests.Acquire(t.Context()))(t)
	defer conn.Release()
	raw := must(conn.Conn().PgConn().Conn().(*socket).Conn.(syscall.Conn).SyscallConn())(t)
	must(0, raw.Control(func(fd uintptr) {
		if got := must(syscall.GetsockoptInt(int(fd), syscall.IPPROTO_TCP, 18))(t); got != 9000 {
			t.Errorf("the socket's TCP_USER_TIMEOUT is %d", got)
		}
	}))(t)
}

func synchronousCommits(t *testing.T, server *testkit.Postgres) {
	url := server.NewDatabase(t)
	reloaded, observer := open(t, url), open(t, server.NewDatabase(t))
	databases := map[string]*DB{"local by a later reload": reloaded}
	for setting, want := range map[string]string{"off": "on", "local": "on", "remote_write": "on", "remote_apply": "remote_apply"} {
		databases[setting] = open(t, url+"&synchronous_commit="+setting)
		if number(t, databases[setting], "select (current_setting('synchronous_commit') = '"+want+"')::int") == 0 {
			t.Errorf("%s does not become %s", setting, want)
		}
	}
	testkit.SQL(t, url, "create table numbers (n int)")
	testkit.SQL(t, url, "alter system set synchronous_commit = local")
	standby := server.StartStandby() // which reloads the settings
	until(t, observer, "exists(select from pg_stat_replication where sync_state = 'sync')")
	standby.Crash()

	committed := make(chan string, len(databases))
	for name, db := range databases {
		go func() {
			if _, err := db.requests.Exec(t.Context(), "insert into numbers values (1)"); err != nil {
				t.Error(err)
			}
			committed <- name
		}()
	}
	// A commit that has not waited shows its row.
	until(t, reloaded, fmt.Sprint("(select count(*) from pg_stat_activity where wait_event = 'SyncRep' and query like 'insert into numbers%') + (select count(*) from numbers) = ", len(databases)))
	early := number(t, reloaded, "select count(*) from numbers")
	standby.Start()
	for n := range int64(len(databases)) {
		if name := <-committed; n < early {
			t.Errorf("with %s, a commit does not wait for the standby", name)
		}
	}
}

// The names are those of PostgreSQL 18. Three mean the same to libpq and to the server.
func TestNoOptionOfLibpqBecomesASetting(t *testing.T) {
	for _, name := range strings.Fields(`host hostaddr port dbname user password passfile require_auth channel_binding connect_timeout
		client_encoding options application_name fallback_application_name keepalives keepalives_idle keepalives_interval keepalives_count
		tcp_user_timeout replication gssencmode sslmode requiressl sslnegotiation sslcompression sslcert sslkey sslkeylogfile sslpassword
		sslcertmode sslrootcert sslcrl sslcrldir sslsni requirepeer ssl_min_protocol_version ssl_max_protocol_version min_protocol_version
		max_protocol_version krbsrvname gsslib gssdelegation service scram_client_key scram_server_key target_session_attrs load_balance_hosts
		oauth_issuer oauth_client_id oauth_client_secret oauth_scope`) {
		config, err := parseURL("postgres://boardd@127.0.0.1/chess?application_name=a&" + name + "=1")
		if err != nil || slices.Contains([]string{"client_encoding", "options", "application_name"}, name) {
			continue
		}
		if config.ConnConfig.RuntimeParams[name] != "" {
			t.Errorf("%s is sent to the server", name)
		}
	}
}
