package route

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
)

// cipherSuites are those that Chrome offers for TLS 1.2. Go's own choice leaves out the RSA key exchange, which is all
// that some old servers have. Go ignores the order, and uses those suites last.
var cipherSuites = []uint16{
	tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256, tls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,
	tls.TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384, tls.TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,
	tls.TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256, tls.TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256,
	tls.TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA, tls.TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA,
	tls.TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA, tls.TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA,
	tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384,
	tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA,
}

// maxMissingIssuers limits how many certificates are downloaded to complete one chain. Real chains lack one or two.
const maxMissingIssuers = 4

// dialTLS connects to a site's host:port with TLS, for package net/http.
func (r *Route) dialTLS(ctx context.Context, address string) (net.Conn, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	conn, err := r.dial(ctx, address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, tlsTimeout)
	defer cancel()
	secure := tls.Client(conn, &tls.Config{
		ServerName:    host,
		NextProtos:    []string{"h2", "http/1.1"},
		CipherSuites:  cipherSuites,
		Renegotiation: tls.RenegotiateFreelyAsClient, // IIS renegotiates to ask for an optional client certificate
		// Go's own verification cannot be given more intermediates, so verify takes its place.
		InsecureSkipVerify: true,
		VerifyConnection:   func(state tls.ConnectionState) error { return r.verify(ctx, host, state.PeerCertificates) },
	})
	if err := secure.HandshakeContext(ctx); err != nil {
		_ = conn.Close()
		return nil, err
	}
	if secure.ConnectionState().NegotiatedProtocol == "h2" {
		return secure, nil
	}
	return newLenientConn(secure), nil
}

// verify checks that the certificates that a server sent, leaf first, prove it to be host. Many servers leave out an
// intermediate certificate. Like Chrome, verify then downloads it from the address in the certificate that it signed.
// A download earns no trust: the chain must still end in one of the roots.
func (r *Route) verify(ctx context.Context, host string, sent []*x509.Certificate) error {
	options := x509.VerifyOptions{DNSName: host, Roots: r.roots, Intermediates: x509.NewCertPool()}
	for _, certificate := range sent[1:] {
		options.Intermediates.AddCert(certificate)
	}
	_, err := sent[0].Verify(options)
	// Start from the leaf, since the other certificates that such a server sends are often stale or unrelated.
	for signed, downloads := sent[0], 0; lacksIssuer(err) && downloads < maxMissingIssuers; downloads++ {
		issuer, found := r.issuerOf(ctx, signed, sent)
		if !found {
			break
		}
		options.Intermediates.AddCert(issuer)
		_, err = sent[0].Verify(options)
		signed = issuer
	}
	if err != nil {
		return &tls.CertificateVerificationError{UnverifiedCertificates: sent, Err: err}
	}
	return nil
}

func lacksIssuer(err error) bool {
	_, ok := errors.AsType[x509.UnknownAuthorityError](err)
	return ok
}
