package route

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/smallstep/pkcs7"
)

const (
	maxIssuerBytes     = 64 << 10
	maxIssuerRedirects = 3
	maxIssuerAddresses = 2 // for each certificate; an authority names at most a server and its mirror
)

// issuerOf returns the certificate that signed another: from the addresses in its Authority Information Access
// extension (RFC 5280, 4.2.2.1), or else from among those that the server sent.
func (r *Route) issuerOf(ctx context.Context, signed *x509.Certificate, sent []*x509.Certificate) (*x509.Certificate, bool) {
	// Only plain http is asked, as in Chrome: https would need a chain of its own verified first.
	addresses := slices.DeleteFunc(slices.Clone(signed.IssuingCertificateURL), func(address string) bool {
		return !strings.HasPrefix(address, "http://")
	})
	for _, address := range addresses[:min(len(addresses), maxIssuerAddresses)] {
		if issuer, found := findIssuer(signed, r.certificatesAt(ctx, address)); found {
			return issuer, true
		}
	}
	return findIssuer(signed, sent)
}

func findIssuer(signed *x509.Certificate, candidates []*x509.Certificate) (*x509.Certificate, bool) {
	for _, candidate := range candidates {
		if !candidate.Equal(signed) && signed.CheckSignatureFrom(candidate) == nil {
			return candidate, true
		}
	}
	return nil, false
}

// certificatesAt returns the certificates at an address, which is asked once for each route. It returns none if the
// download fails, since the unknown authority is then the error to report.
func (r *Route) certificatesAt(ctx context.Context, address string) []*x509.Certificate {
	if cached, ok := r.certificatesByAddress.Load(address); ok {
		return cached.([]*x509.Certificate)
	}
	certificates, err := r.downloadCertificates(ctx, address)
	if err == nil {
		r.certificatesByAddress.Store(address, certificates)
	}
	return certificates
}

// downloadCertificates goes over the route, so the address, which the site chose, is subject to the guard and the proxy.
func (r *Route) downloadCertificates(ctx context.Context, address string) ([]*x509.Certificate, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "pagedrain")
	client := http.Client{Transport: r.Transport(), CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if next.URL.Scheme != "http" || len(via) > maxIssuerRedirects {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxIssuerBytes))
	if err != nil {
		return nil, err
	}
	return parseCertificates(body)
}

// parseCertificates reads the forms in which authorities publish: one certificate or a PKCS #7 bundle, as DER or PEM.
func parseCertificates(data []byte) ([]*x509.Certificate, error) {
	if block, _ := pem.Decode(data); block != nil {
		data = block.Bytes
	}
	if certificates, err := x509.ParseCertificates(data); err == nil {
		return certificates, nil
	}
	bundle, err := pkcs7.Parse(data)
	if err != nil {
		return nil, err
	}
	return bundle.Certificates, nil
}
