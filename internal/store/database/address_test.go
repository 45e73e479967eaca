package database

import (
	"crypto/tls"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

func TestLibpqParametersAreNotSentToTheServer(t *testing.T) {
	config, settings, err := parseAddress("postgres://u@db.invalid/d?keepalives=1&keepalives_idle=30&hostaddr=127.0.0.1&gssencmode=disable" +
		"&sslcompression=0&client_encoding=auto&fallback_application_name=shop&search_path=a,b&statement_timeout=5s&ssl_min_protocol_version=TLSv1.3")
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(config.RuntimeParams, settings); got != "map[application_name:shop statement_timeout:5s] map[search_path:a,b]" {
		t.Errorf("the startup message and the session's settings are %s", got)
	}
	if config.TLSConfig.MinVersion != tls.VersionTLS13 || config.TLSConfig.ServerName != "db.invalid" {
		t.Errorf("TLS is from version %x on, with %q", config.TLSConfig.MinVersion, config.TLSConfig.ServerName)
	}
}

func TestWhereAnAddressLeads(t *testing.T) {
	for address, want := range map[string]string{
		"db.invalid/d?hostaddr=127.0.0.2&sslmode=require":                       "[127.0.0.2]:5432",
		"db.invalid/d?hostaddr=127.0.0.2,::1&sslmode=require":                   "[127.0.0.2 ::1]:5432",
		"a.invalid:1,b.invalid:2/d?hostaddr=127.0.0.2,::1":                      "[127.0.0.2]:1 [127.0.0.2]:1 plain [::1]:2 [::1]:2 plain",
		"a.invalid:1,127.0.0.3:2/d?hostaddr=127.0.0.2,&sslmode=require":         "[127.0.0.2]:1 [127.0.0.3]:2",
		"/d?hostaddr=127.0.0.2&port=7&sslmode=require":                          "[127.0.0.2]:7",
		"%2Fvar%2Frun%2Fpostgresql/d?hostaddr=127.0.0.2&port=7&sslmode=require": "[127.0.0.2]:7",
	} {
		config, _, err := parseAddress("postgres://u@" + address)
		if err != nil {
			t.Fatalf("%s: %v", address, err)
		}
		var got []string
		for _, attempt := range attemptsOf(config) {
			ips, _ := config.LookupFunc(t.Context(), attempt.Host)
			got = append(got, fmt.Sprint(ips, ":", attempt.Port))
			if attempt.TLSConfig == nil {
				got = append(got, "plain")
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}

func TestKeepalives(t *testing.T) {
	dialerOf := func(query string) *net.Dialer {
		config, err := pgx.ParseConfig("postgres://u@db.invalid/d?" + query)
		if err != nil {
			t.Fatal(err)
		}
		dialer, err := takeKeepalives(config)
		if err != nil {
			t.Fatal(err)
		}
		return dialer
	}
	want := net.KeepAliveConfig{Enable: true, Idle: 30 * time.Second, Interval: 10 * time.Second, Count: 5}
	if got := dialerOf("keepalives_idle=30&keepalives_interval=10&keepalives_count=5").KeepAliveConfig; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if off := dialerOf("keepalives=0"); off.KeepAliveConfig.Enable || off.KeepAlive >= 0 {
		t.Errorf("keepalives=0 gives %+v", off)
	}
}

func TestMistakesInAnAddress(t *testing.T) {
	for query, want := range map[string]string{
		"keepalives=yes": "keepalives takes a whole number", "hostaddr=db.invalid": "takes IP addresses", "host=a,b&hostaddr=::1": "2 hosts",
		"gssencmode=require": "not supported", "sslcrl=revoked.pem": "sslcrl is not supported", "ssl_min_protocol_version=3": "TLSv1.3",
	} {
		if _, _, err := parseAddress("postgres://u:hush@db.invalid/d?" + query); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v, want %q", query, err, want)
		}
	}
}
