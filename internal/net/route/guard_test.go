package route

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

var errStandIn = errors.New("the stand-in connects to nothing")

// standIn gives r a network that sends no packet, and returns the addresses that get dialled.
// Each lookup of a name takes its next answer; the last one stays.
func standIn(r *Route, dns map[string][]string) *[]string {
	var dialled []string
	r.connect = func(_ context.Context, _, address string) (net.Conn, error) {
		dialled = append(dialled, address)
		return nil, errStandIn
	}
	r.lookup = func(_ context.Context, _, host string) (ips []netip.Addr, _ error) {
		answers := dns[host]
		if len(answers) == 0 {
			return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
		}
		dns[host] = answers[min(1, len(answers)-1):]
		for text := range strings.FieldsSeq(answers[0]) {
			ips = append(ips, netip.MustParseAddr(text))
		}
		return ips, nil
	}
	return &dialled
}

func TestLooksPrivate(t *testing.T) {
	for want, hosts := range map[bool]string{
		true: `127.0.0.1 10.1.2.3 172.16.0.1 192.168.0.1 169.254.1.1 0.0.0.0 0.1.2.3 100.64.0.1 224.0.0.1 255.255.255.255
			:: ::1 fe80::1%eth0 fd00::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1::1
			localhost LOCALHOST. app.localhost printer.local db.internal intranet
			127.1 2130706433 0x7f.0.0.1 0177.0.0.1 １２７.０.０.１`,
		false: `203.0.113.7 172.32.0.1 100.128.0.1 2001:db8::1 ::ffff:203.0.113.7 64:ff9b::cb00:7107 3405803783
			shop.example localhost.example 10.0.0.1.example`,
	} {
		for host := range strings.FieldsSeq(hosts) {
			if got := looksPrivate(canonicalHost(host)); got != want {
				t.Errorf("%s: got %t", host, got)
			}
		}
	}
}

func TestGuard(t *testing.T) {
	const public = "203.0.113.7"
	for name, test := range map[string]struct {
		start, other []string // the answers of DNS
		host         string
		dialled      []string // none if it is unsafe
	}{
		"public to public":       {[]string{public}, []string{"203.0.113.8"}, "other.example", []string{"203.0.113.8:80"}},
		"public to private name": {[]string{public}, []string{"10.0.0.1"}, "other.example", nil},
		"public to mapped":       {[]string{public}, []string{"::ffff:10.0.0.1"}, "other.example", nil},
		"public to literal":      {[]string{public}, nil, "10.0.0.1", nil},
		"public to localhost":    {[]string{public}, nil, "localhost", nil},
		"public to mixed":        {[]string{public}, []string{"10.0.0.1 2001:db8::1 " + public}, "other.example", []string{public + ":80", "[2001:db8::1]:80"}},
		"start turns private":    {[]string{public, "10.0.0.1"}, nil, "start.example", nil},
		"start is mixed":         {[]string{"10.0.0.1 " + public}, nil, "10.0.0.1", nil},
		"start is unknown":       {nil, nil, "10.0.0.1", nil},
		"private to private":     {[]string{"10.0.0.1"}, []string{"10.0.0.2"}, "other.example", []string{"10.0.0.2:80"}},
		"start turns public":     {[]string{"10.0.0.1", public}, nil, "START.example.", []string{"10.0.0.1:80"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := New(parse("http://start.example"), nil)
			dialled := standIn(r, map[string][]string{"start.example": test.start, "other.example": test.other})
			if direct := r.Direct(t.Context()); direct != (len(test.start) > 0 && test.start[0] == "10.0.0.1") {
				t.Errorf("Direct is %t", direct)
			}
			_, err := get(r.Transport(), "http://"+test.host)
			if refused := cause.Of(err) == cause.Unsafe && hint.Of(err) != ""; refused != (test.dialled == nil) {
				t.Errorf("got %v", err)
			}
			if !slices.Equal(*dialled, test.dialled) {
				t.Errorf("dialled %v, want %v", *dialled, test.dialled)
			}
		})
	}
}

func TestNamesBehindAProxy(t *testing.T) {
	for _, test := range []struct {
		proxy, start string
		want         cause.Cause // Proxy if it got as far as the stand-in
	}{
		{"http://10.0.0.9", "shop.example", cause.Unsafe},
		{"socks5://10.0.0.9", "unknown.example", cause.Unsafe},
		{"http://10.0.0.9", "wiki.example", cause.Proxy},
		{"http://10.0.0.9", "localhost", cause.Proxy},
		{"socks5h://10.0.0.9", "shop.example", cause.Proxy},
		{"http://proxy.example", "shop.example", cause.Proxy},
	} {
		r := New(&url.URL{Host: test.start}, parse(test.proxy))
		standIn(r, map[string][]string{"shop.example": {"203.0.113.7"}, "wiki.example": {"10.0.0.1"}, "inside.example": {"10.0.0.2"}})
		if _, err := get(r.Transport(), "http://inside.example"); cause.Of(err) != test.want || r.Direct(t.Context()) {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}
