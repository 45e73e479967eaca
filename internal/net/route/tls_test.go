package route

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync/atomic"
	"testing"
	"time"

	"github.com/smallstep/pkcs7"
)

// An identity is a certificate with its key.
type identity struct {
	*x509.Certificate
	key *ecdsa.PrivateKey
}

// issue returns a certificate for 127.0.0.1 and shop.example that says where its issuer is published. With no issuer,
// it is a root.
func issue(t *testing.T, issuer *identity, issuerAt string, edits ...func(*x509.Certificate)) *identity {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: rand.Text()}, NotAfter: time.Now().Add(time.Hour),
		IsCA: true, BasicConstraintsValid: true,
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, DNSNames: []string{"shop.example"},
	}
	if issuerAt != "" {
		template.IssuingCertificateURL = []string{issuerAt}
	}
	for _, edit := range edits {
		edit(template)
	}
	if issuer == nil {
		issuer = &identity{template, key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Certificate, key.Public(), issuer.key)
	if err != nil {
		t.Fatal(err)
	}
	certificate, err := x509.ParseCertificate(der)
	if err != nil {
		t.Fatal(err)
	}
	return &identity{certificate, key}
}

// publish serves a certificate's file, and counts its downloads.
func publish(t *testing.T, file []byte) (string, *atomic.Int32) {
	downloads := new(atomic.Int32)
	return serve(t, "http", func(w http.ResponseWriter, _ *http.Request) {
		downloads.Add(1)
		_, _ = w.Write(file)
	}).URL, downloads
}

func publishDER(t *testing.T, of *identity) string {
	address, _ := publish(t, of.Raw)
	return address
}

func serveTLS(t *testing.T, config *tls.Config) *httptest.Server {
	server := httptest.NewUnstartedServer(http.HandlerFunc(echo))
	server.Config.ErrorLog, server.TLS = log.New(io.Discard, "", 0), config
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}

func serveChain(t *testing.T, leaf *identity, others ...*identity) *httptest.Server {
	chain := tls.Certificate{Certificate: [][]byte{leaf.Raw}, PrivateKey: leaf.key}
	for _, other := range others {
		chain.Certificate = append(chain.Certificate, other.Raw)
	}
	return serveTLS(t, &tls.Config{Certificates: []tls.Certificate{chain}})
}

func trusting(t *testing.T, root *identity, start string) *Route {
	r := newRoute(t, start, nil)
	r.roots = x509.NewCertPool()
	r.roots.AddCert(root.Certificate)
	return r
}

func TestAMissingIntermediateIsDownloadedOnce(t *testing.T) {
	root := issue(t, nil, "")
	middle := issue(t, root, "")
	bundle, err := pkcs7.DegenerateCertificate(middle.Raw)
	if err != nil {
		t.Fatal(err)
	}
	for form, file := range map[string][]byte{
		"DER": middle.Raw, "PEM": pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: middle.Raw}), "PKCS #7": bundle,
	} {
		address, downloads := publish(t, file)
		site := serveChain(t, issue(t, middle, address))
		r := trusting(t, root, site.URL)
		for range 2 {
			if body, err := get(r.Transport(), site.URL+"/list"); body != "/list" {
				t.Errorf("%s: got %q, %v", form, body, err)
			}
			r.Close()
		}
		if downloads.Load() != 1 {
			t.Errorf("%s: %d downloads, want 1", form, downloads.Load())
		}
	}
}

func TestOnlyAChainToARootIsTrusted(t *testing.T) {
	root, stranger := issue(t, nil, ""), issue(t, nil, "")
	upper := issue(t, root, "")
	lower := issue(t, upper, publishDER(t, upper))
	notAnAuthority := issue(t, root, "", func(c *x509.Certificate) { c.IsCA = false })
	belowUpper := func(edit func(*x509.Certificate)) *identity { return issue(t, upper, publishDER(t, upper), edit) }
	for name, test := range map[string]struct {
		leaf    *identity
		others  []*identity
		trusted bool
	}{
		"whole":                  {issue(t, upper, ""), []*identity{upper}, true},
		"two missing":            {issue(t, lower, publishDER(t, lower)), nil, true},
		"the upper one missing":  {issue(t, lower, ""), []*identity{lower}, true},
		"a stale one sent":       {issue(t, upper, publishDER(t, upper)), []*identity{stranger}, true},
		"no address":             {issue(t, upper, ""), nil, false},
		"self-signed":            {stranger, nil, false},
		"an unknown root":        {issue(t, stranger, publishDER(t, stranger)), nil, false},
		"signed by someone else": {issue(t, stranger, publishDER(t, upper)), nil, false},
		"signed by a leaf":       {issue(t, notAnAuthority, publishDER(t, notAnAuthority)), nil, false},
		"another host":           {belowUpper(func(c *x509.Certificate) { c.IPAddresses = nil }), nil, false},
		"expired":                {belowUpper(func(c *x509.Certificate) { c.NotAfter = time.Now().Add(-time.Hour) }), nil, false},
		"not for servers": {belowUpper(func(c *x509.Certificate) {
			c.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}
		}), nil, false},
	} {
		site := serveChain(t, test.leaf, test.others...)
		_, err := get(trusting(t, root, site.URL).Transport(), site.URL)
		_, refused := errors.AsType[*tls.CertificateVerificationError](err)
		if (err == nil) != test.trusted || refused == test.trusted {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAPublicSitesCertificateCannotLeadToAPrivateAddress(t *testing.T) {
	root := issue(t, nil, "")
	middle := issue(t, root, "")
	address, downloads := publish(t, middle.Raw)
	site := serveChain(t, issue(t, middle, address))
	r := trusting(t, root, "https://shop.example/")
	r.lookup = func(context.Context, string, string) ([]netip.Addr, error) {
		return []netip.Addr{netip.MustParseAddr("203.0.113.7")}, nil
	}
	r.connect = func(_ context.Context, _, address string) (net.Conn, error) {
		if address == "203.0.113.7:443" {
			address = site.Listener.Addr().String()
		}
		return dialLoopback(address)
	}
	if _, err := get(r.Transport(), "https://shop.example/"); !lacksIssuer(err) || downloads.Load() > 0 {
		t.Errorf("got %v after %d downloads", err, downloads.Load())
	}
}

func TestOldServers(t *testing.T) {
	for name, test := range map[string]struct {
		version, suite uint16
		accepted       bool
	}{
		"RSA key exchange": {tls.VersionTLS12, tls.TLS_RSA_WITH_AES_128_GCM_SHA256, true},
		"with CBC":         {tls.VersionTLS12, tls.TLS_RSA_WITH_AES_256_CBC_SHA, true},
		"3DES":             {tls.VersionTLS12, tls.TLS_RSA_WITH_3DES_EDE_CBC_SHA, false},
		"TLS 1.1":          {tls.VersionTLS11, tls.TLS_RSA_WITH_AES_256_CBC_SHA, false},
	} {
		site := serveTLS(t, &tls.Config{MinVersion: test.version, MaxVersion: test.version, CipherSuites: []uint16{test.suite}})
		if _, err := get(newRoute(t, site.URL, nil).Transport(), site.URL); (err == nil) != test.accepted {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
