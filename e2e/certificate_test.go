package e2e

import (
	"encoding/pem"
	"io"
	"log"
	"net/http/httptest"
	"testing"
)

func TestAnUnknownAuthorityGetsTheHintThatHelps(t *testing.T) {
	t.Parallel()
	site, u := httptest.NewUnstartedServer(serverRendered(t)), newUser(t)
	site.Config.ErrorLog = log.New(io.Discard, "", 0)
	site.StartTLS()
	t.Cleanup(site.Close)
	u.drain(1, site.URL+"/list").says("cannot be trusted", "name its file in SSL_CERT_FILE")

	u.env = []string{"SSL_CERT_FILE=" + u.write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw})))}
	u.drain(1, site.URL+"/list", "--mode", "browser").says("Chrome does not read SSL_CERT_FILE", "certutil")
	u.drain(0, site.URL+"/list", "--mode", "http").completes("http")
}
