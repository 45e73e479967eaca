package database

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

// pgx knows only some of libpq's connection parameters, and sends the others to the server, which refuses them.
// This file takes those others out of the startup message, and does what libpq does with them.

const defaultConnectTimeout = 10 * time.Second

var (
	// sessionParameters are set once a connection is open, because PgBouncer refuses them in the startup message.
	sessionParameters = []string{"search_path", "tcp_user_timeout"}
	// ignoredParameters affect neither which servers are trusted nor what is stored.
	ignoredParameters = []string{"client_encoding", "gssdelegation", "gsslib", "load_balance_hosts", "sslcompression"}
	// unsupportedParameters ask for a check that pgx cannot make, so to ignore them would be unsafe.
	unsupportedParameters = []string{"requirepeer", "sslcrl", "sslcrldir"}

	tlsVersions = map[string]uint16{
		"": 0, "tlsv1": tls.VersionTLS10, "tlsv1.1": tls.VersionTLS11, "tlsv1.2": tls.VersionTLS12, "tlsv1.3": tls.VersionTLS13,
	}
)

// parseAddress reads a postgres:// address. It also returns the settings to make on each new connection.
func parseAddress(address string) (_ *pgx.ConnConfig, settings map[string]string, _ error) {
	config, err := pgx.ParseConfig(address)
	if err == nil && isSocket(config.Host) && hostaddrOf(config) != "" {
		// With no host, pgx has chosen the local socket and left TLS out, where libpq uses hostaddr as the host.
		config, err = pgx.ParseConfig(withParameter(address, "host", hostaddrOf(config)))
	}
	if err != nil || isMalformed(address) { // err is dropped because it quotes the address, with its password
		return nil, nil, hint.Wrap(errors.New("the address of the database cannot be read, or a file that it names"),
			"write postgres://user:password@host:5432/name?sslmode=require; in the password, percent-encode @ / ? # and %, or set PGPASSWORD")
	}
	if err := errors.Join(applyHostaddr(config), applyKeepalives(config), applyTLSVersions(config), refuseUnsupported(config)); err != nil {
		return nil, nil, hint.Wrap(fmt.Errorf("in the address of the database, %w", err), "correct or remove that parameter in "+hint.DB)
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, defaultConnectTimeout)
	config.RuntimeParams["application_name"] = cmp.Or(take(config, "application_name"), take(config, "fallback_application_name"), "pagedrain")
	for _, name := range ignoredParameters {
		delete(config.RuntimeParams, name)
	}
	settings = map[string]string{}
	for _, name := range sessionParameters {
		if value := take(config, name); value != "" {
			settings[name] = value
		}
	}
	return config, settings, nil
}

// isMalformed catches addresses that pgx accepts but misreads. After an unescaped /, & or #, a part of the password
// would be taken for the name of a host or database, and would then appear in error messages.
func isMalformed(address string) bool {
	// libpq allows a socket's folder as the host, with its slashes percent-encoded. url.Parse does not.
	parsed, err := url.Parse(strings.NewReplacer("%2F", "-", "%2f", "-").Replace(address))
	return err != nil || !strings.Contains(address, "://") || strings.ContainsAny(parsed.Path+parsed.Fragment, "@=")
}

func withParameter(address, name, value string) string {
	separator := "?"
	if strings.Contains(address, "?") {
		separator = "&"
	}
	return address + separator + name + "=" + url.QueryEscape(value)
}

func isSocket(host string) bool {
	network, _ := pgconn.NetworkAddress(host, 0)
	return network == "unix"
}

// take removes a parameter from the startup message, and returns its value or "".
func take(config *pgx.ConnConfig, name string) string {
	value := config.RuntimeParams[name]
	delete(config.RuntimeParams, name)
	return value
}

// attemptsOf returns each host that pgx will try, once with TLS and once without if sslmode allows both.
func attemptsOf(config *pgx.ConnConfig) []*pgconn.FallbackConfig {
	return append([]*pgconn.FallbackConfig{{Host: config.Host, Port: config.Port, TLSConfig: config.TLSConfig}}, config.Fallbacks...)
}

func hostaddrOf(config *pgx.ConnConfig) string {
	return cmp.Or(config.RuntimeParams["hostaddr"], os.Getenv("PGHOSTADDR"))
}

// applyHostaddr connects to the IP addresses of hostaddr, one for each host. The hosts' names are then not looked up,
// but still serve to check certificates and to find a password in .pgpass.
func applyHostaddr(config *pgx.ConnConfig) error {
	list := hostaddrOf(config)
	delete(config.RuntimeParams, "hostaddr")
	if list == "" {
		return nil
	}
	hosts := slices.CompactFunc(attemptsOf(config), func(a, b *pgconn.FallbackConfig) bool { return a.Host == b.Host && a.Port == b.Port })
	ips := strings.Split(list, ",")
	if len(hosts) > 1 && len(hosts) != len(ips) {
		return fmt.Errorf("there are %d hosts, but hostaddr has %d addresses", len(hosts), len(ips))
	}
	ipsByHost := map[string][]string{}
	for i, ip := range ips {
		if ip == "" { // this host is looked up as usual
			continue
		}
		if _, err := netip.ParseAddr(ip); err != nil {
			return errors.New("hostaddr takes IP addresses; a name belongs in host")
		}
		host := hosts[min(i, len(hosts)-1)].Host // a single host has all the addresses
		ipsByHost[host] = append(ipsByHost[host], ip)
	}
	lookUp := config.LookupFunc
	config.LookupFunc = func(ctx context.Context, host string) ([]string, error) {
		if ips, given := ipsByHost[host]; given {
			return ips, nil
		}
		return lookUp(ctx, host)
	}
	return nil
}

func applyKeepalives(config *pgx.ConnConfig) error {
	dialer, err := takeKeepalives(config)
	config.DialFunc = dialer.DialContext // pgx bounds the dial by ConnectTimeout
	return err
}

// takeKeepalives returns a dialer with the address's TCP keepalives. A value that is 0 or left out is Go's default.
func takeKeepalives(config *pgx.ConnConfig) (_ *net.Dialer, mistakes error) {
	number := func(name, fallback string) int {
		value, err := strconv.Atoi(cmp.Or(take(config, name), fallback))
		if err != nil {
			mistakes = errors.Join(mistakes, fmt.Errorf("%s takes a whole number", name))
		}
		return value
	}
	dialer := &net.Dialer{KeepAliveConfig: net.KeepAliveConfig{
		Enable:   number("keepalives", "1") != 0,
		Idle:     time.Duration(number("keepalives_idle", "0")) * time.Second,
		Interval: time.Duration(number("keepalives_interval", "0")) * time.Second,
		Count:    number("keepalives_count", "0"),
	}}
	if !dialer.KeepAliveConfig.Enable {
		dialer.KeepAlive = -1 // otherwise Go falls back on its own keepalives
	}
	return dialer, mistakes
}

func applyTLSVersions(config *pgx.ConnConfig) error {
	minVersion, minKnown := tlsVersions[strings.ToLower(take(config, "ssl_min_protocol_version"))]
	maxVersion, maxKnown := tlsVersions[strings.ToLower(take(config, "ssl_max_protocol_version"))]
	if !minKnown || !maxKnown {
		return errors.New("ssl_min_protocol_version and ssl_max_protocol_version take a version such as TLSv1.3")
	}
	for _, attempt := range attemptsOf(config) {
		if attempt.TLSConfig != nil {
			attempt.TLSConfig.MinVersion, attempt.TLSConfig.MaxVersion = minVersion, maxVersion
		}
	}
	return nil
}

func refuseUnsupported(config *pgx.ConnConfig) error {
	if mode := take(config, "gssencmode"); !slices.Contains([]string{"", "disable", "prefer"}, mode) {
		return errors.New("gssencmode can only be disable or prefer, as GSSAPI encryption is not supported")
	}
	for _, name := range unsupportedParameters {
		if take(config, name) != "" {
			return fmt.Errorf("%s is not supported", name)
		}
	}
	return nil
}
