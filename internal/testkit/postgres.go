//go:build unix

package testkit

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// Postgres is a database server of one test's own, on loopback.
type Postgres struct {
	Address string

	t         testing.TB
	bin, dir  string
	as        *syscall.Credential
	process   *exec.Cmd
	ended     chan struct{}
	databases int
}

// StartPostgres runs a new server until the test ends, or skips.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	// Debian keeps the server's programs off the PATH.
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if path, err := exec.LookPath("initdb"); err == nil {
		found = append(found, path)
	}
	if len(found) == 0 {
		Lack(t, "PostgreSQL's initdb on PATH")
	}
	initdb, err := filepath.EvalSymlinks(found[len(found)-1]) // the other programs are beside it
	if err != nil {
		t.Fatal(err)
	}
	p := newPostgres(t, filepath.Dir(initdb))
	p.run("initdb", "--no-sync", "--auth", "trust", "--username", "boardd", "--locale", "C", "--encoding", "UTF8")
	p.Start()
	return p
}

// StartStandby runs a synchronous copy of the server until the test ends.
func (p *Postgres) StartStandby() *Postgres {
	p.t.Helper()
	standby := newPostgres(p.t, p.bin)
	standby.run("pg_basebackup", "--no-sync", "--checkpoint", "fast", "--write-recovery-conf", "--dbname", p.url("postgres"))
	standby.Start()
	SQL(p.t, p.url("postgres"), "alter system set synchronous_standby_names = '*'")
	SQL(p.t, p.url("postgres"), "select pg_reload_conf()")
	return standby
}

// Promote returns once a standby takes writes.
func (p *Postgres) Promote() {
	p.t.Helper()
	SQL(p.t, p.url("postgres"), "select pg_promote()")
}

func newPostgres(t testing.TB, bin string) *Postgres {
	t.Helper()
	dir, err := os.MkdirTemp("", "boardd-postgres") //nolint:usetesting // t.TempDir is closed to the user that the server runs as
	if err != nil {
		t.Fatal(err)
	}
	p := &Postgres{t: t, bin: bin, dir: dir, Address: FreeAddress(t)}
	t.Cleanup(func() {
		p.Crash()
		p.check(os.RemoveAll(dir))
	})
	if os.Geteuid() == 0 { // as whom it refuses to run
		nobody, err := user.Lookup("nobody")
		p.check(err)
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		p.as = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		p.check(os.Chown(dir, uid, gid))
	}
	return p
}

func (p *Postgres) run(name string, args ...string) {
	p.t.Helper()
	if output, err := p.command(name, args...).CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v\n%s", name, err, output)
	}
}

func (p *Postgres) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *Postgres) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(p.bin, name), append(args, "-D", filepath.Join(p.dir, "data"))...)
	cmd.Dir, cmd.SysProcAttr = p.dir, &syscall.SysProcAttr{Credential: p.as}
	return cmd
}

// Start returns once the server takes connections.
func (p *Postgres) Start() {
	p.t.Helper()
	host, port, _ := net.SplitHostPort(p.Address)
	log, err := os.Create(filepath.Join(p.dir, "log"))
	p.check(err)
	// No fsync: a busy disk would make leases lapse, and a crash of the process alone loses nothing.
	process, ended := p.command("postgres", "-F", "-h", host, "-p", port, "-k", ""), make(chan struct{})
	process.Stderr = log
	p.check(process.Start())
	p.check(log.Close())
	p.process, p.ended = process, ended
	go func() {
		_ = process.Wait() // it ends by a signal
		close(ended)
	}()
	for ticks := time.Tick(20 * time.Millisecond); execute(p.url("postgres"), "select") != nil; {
		select {
		case <-ticks:
		case <-ended:
			text, _ := os.ReadFile(log.Name())
			p.t.Fatalf("PostgreSQL did not start:\n%s", text)
		}
	}
}

// Crash stops the server with no checkpoint, so that its next start must recover.
func (p *Postgres) Crash() {
	if p.process != nil {
		_ = p.process.Process.Signal(syscall.SIGQUIT) // it may have ended already
		<-p.ended
	}
}

func (p *Postgres) url(database string) string {
	return fmt.Sprintf("postgres://boardd@%s/%s?sslmode=disable", p.Address, database)
}

// NewDatabase returns the URL of an empty database.
func (p *Postgres) NewDatabase(t testing.TB) string {
	t.Helper()
	p.databases++
	name := fmt.Sprint("games", p.databases)
	SQL(t, p.url("postgres"), "create database "+name)
	return p.url(name)
}

// SQL runs statements on a database.
func SQL(t testing.TB, url, statements string) {
	t.Helper()
	if err := execute(url, statements); err != nil {
		t.Fatal(err)
	}
}

func execute(url, statements string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx) //nolint:errcheck // the statements' outcome is known by then
	_, err = conn.Exec(ctx, statements)
	return err
}
