//go:build unix

package postgres

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/boardd/boardd/internal/testkit"
)

func published(t *testing.T, url string) {
	testkit.SQL(t, url, "create publication everything for all tables")
	db := open(t, url)
	if n := number(t, db, `select count(*) from pg_class where relnamespace = 'boardd'::regnamespace and relkind = 'r'
		and relreplident <> 'f' and not exists(select from pg_index where indrelid = pg_class.oid and indisprimary)`); n != 0 {
		t.Errorf("%d tables cannot be updated under a publication", n)
	}
}

func libpqOptions(t *testing.T, url string) {
	for options, want := range map[string]string{
		"keepalives=1&keepalives_idle=30&keepalives_interval=5&keepalives_count=3":                       "<nil>",
		"keepalives=0&gssencmode=prefer&sslcompression=0&application_name=a&fallback_application_name=b": "<nil>",
		"keepalives_idle=soon":        `keepalives_idle must be a number from 0 to 32767, not "soon"`,
		"tcp_user_timeout=9s":         `tcp_user_timeout must be a number of milliseconds, not "9s"`,
		"gssencmode=require":          "gssencmode is not supported, except as gssencmode=disable",
		"hostaddr=127.0.0.1":          "hostaddr is not supported",
		"oauth_client_secret=hunter2": "oauth_client_secret is not supported",
	} {
		db, err := Open(t.Context(), url+"&"+options, quiet)
		if err == nil {
			_ = db.Close()
		}
		if got := fmt.Sprint(err); !strings.HasSuffix(got, want) {
			t.Errorf("%s: %s", options, got)
		}
	}
}

func slowRequest(t *testing.T, url string) {
	db := open(t, url)
	must(db.requests.Exec(t.Context(), "select pg_sleep($1)", 2*patience.Seconds()))(t)
}

// The lease's connection could not notice this: it is made afterwards, and works.
func silentConnection(t *testing.T, url, address string) {
	relay := testkit.StartRelay(t, address)
	db := open(t, strings.Replace(url, address, relay.Address, 1))
	relay.Switch(address)
	lease := must(db.Join(t.Context(), Node{ID: "a"}, time.Hour))(t)
	testkit.SQL(t, url, "update boardd.clock set read_at = now()")
	_, _ = db.requests.Exec(t.Context(), "select") // it has no deadline, so only the watchdog can end it
	must(lease.Renew(t.Context(), Report{}))(t)
	if number(t, db, "select count(*) from boardd.clock, boardd.nodes where read_at > renewed_at") != 1 {
		t.Error("the clock does not stand still to make up for the silence")
	}
}

func silentGame(t *testing.T, url, address string) {
	relay := testkit.StartRelay(t, address)
	h := newHost(t, open(t, strings.Replace(url, address, relay.Address, 1)))
	h.create(t)
	relay.Switch(address)
	woken := h.get(t)
	relay.Switch(address)
	if got := woken + " " + h.get(t) + " " + h.move(t, "e4"); got != "1 1 2" {
		t.Error(got)
	}
}

func silentHost(t *testing.T, url, address string) {
	relay := testkit.StartRelay(t, address)
	db := open(t, strings.Replace(url, address, relay.Address+","+address, 1)+"&connect_timeout=3600")
	relay.Switch("")
	_, _ = db.requests.Exec(t.Context(), "select")
	accepted := relay.Accepted()
	for range 5 {
		db.requests.Reset()
		number(t, db, "select 1")
	}
	if relay.Accepted() >= accepted+5 { // fewer may be pgx's attempts to cancel the request
		t.Error("new connections try the silent host first")
	}
}

func readOnlySession(t *testing.T, url string) {
	db := open(t, url)
	must(db.loops.Exec(t.Context(), "set default_transaction_read_only = on"))(t)
	if _, err := db.Nodes(t.Context()); err == nil {
		t.Fatal("a read-only session has written")
	}
	must(db.Nodes(t.Context()))(t)
}
