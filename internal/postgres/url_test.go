package postgres

import (
	"fmt"
	"strings"
	"testing"
)

func TestAVariableThatWouldBeIgnoredIsRefused(t *testing.T) {
	const url = "postgres://boardd@127.0.0.1/games"
	t.Setenv("PGGSSENCMODE", "disable")
	if _, err := parseURL(url); err != nil {
		t.Error(err)
	}
	t.Setenv("PGSSLMINPROTOCOLVERSION", "TLSv1.3")
	if _, err := parseURL(url); !strings.HasPrefix(fmt.Sprint(err), "PGSSLMINPROTOCOLVERSION: libpq's option ssl_min_protocol_version") {
		t.Errorf("got %v", err)
	}
}
