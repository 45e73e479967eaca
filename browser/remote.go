package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"
)

const (
	findSocketTimeout = 20 * time.Second
	maxVersionSize    = 1 << 20 // Chrome's /json/version has some 400 bytes
)

// httpSchemes gives, for each scheme of a running browser's address, the scheme of its /json/version.
var httpSchemes = map[string]string{"ws": "http", "http": "http", "wss": "https", "https": "https"}

// findSocket returns the WebSocket address of a running browser. Unless it is given that very address, it asks the
// browser's /json/version. chromedp could do so too, but it needs a port, and panics on an answer that lacks the address.
func findSocket(ctx context.Context, given string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, findSocketTimeout)
	defer cancel()
	address, err := url.Parse(given)
	if err != nil || httpSchemes[address.Scheme] == "" || address.Hostname() == "" {
		return "", errors.New("its address must be like ws://127.0.0.1:9222")
	}
	if err := replaceHostName(ctx, address); err != nil {
		return "", err
	}
	if strings.Contains(address.Path, "/devtools/browser/") {
		return address.String(), nil
	}
	address.Scheme, address.Path = httpSchemes[address.Scheme], "/json/version"
	socket, err := askForSocket(ctx, address)
	if err != nil { // the query is left out, as it may hold a token
		return "", fmt.Errorf("%s://%s%s: %w", address.Scheme, address.Host, address.Path, err)
	}
	return socket, nil
}

// quotedSocket matches a WebSocket address as chromedp quotes it, and captures its scheme, and its host with its path.
var quotedSocket = regexp.MustCompile(`"(wss?://|https?://)(?:[^"/]*@)?([^"?#]*)(?:[^"\\]|\\.)*"`)

// withoutToken returns the error of a failed dial without the password and the query of the address that it quotes.
// A hosted browser's token is in one of those.
func withoutToken(err error) error {
	if text := quotedSocket.ReplaceAllString(err.Error(), `"$1$2"`); text != err.Error() {
		return errors.New(text)
	}
	return err
}

// replaceHostName puts the host's IP address in place of its name, because Chrome refuses every name but localhost.
// An address with TLS keeps its name: it leads to a proxy, whose certificate is for that name.
func replaceHostName(ctx context.Context, address *url.URL) error {
	name := address.Hostname()
	if httpSchemes[address.Scheme] == "https" || name == "localhost" || net.ParseIP(name) != nil {
		return nil
	}
	ips, err := net.DefaultResolver.LookupHost(ctx, name)
	if err == nil {
		address.Host = strings.TrimSuffix(net.JoinHostPort(ips[0], address.Port()), ":")
	}
	return err
}

func askForSocket(ctx context.Context, version *url.URL) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, version.String(), nil)
	if err != nil {
		return "", err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return "", failure.Err
	}
	defer func() { _ = response.Body.Close() }()
	var answer struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxVersionSize)).Decode(&answer); err != nil || answer.Socket == "" {
		return "", fmt.Errorf("the answer (%s) is not Chrome's, as it has no webSocketDebuggerUrl", response.Status)
	}
	return answer.Socket, nil
}
