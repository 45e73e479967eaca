// Package login reads a site's saved login from a file, which is Playwright's storage state, a cookie extension's JSON
// export or a Netscape cookies.txt. Start with [Read]; [Problem] says what of a login cannot apply to a list. Errors
// never quote a cookie's value. The package does not log in, and sends nothing.
package login

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

const maxFileBytes = 16 << 20 // above what a browser lets a site store

// Read returns the login in a file.
func Read(path string) (browser.Storage, error) {
	storage, err := read(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err == nil && IsEmpty(storage) {
		err = errors.New("it holds no cookie and no local storage")
	}
	if err == nil {
		return storage, nil
	}
	advice := "make one with pagedrain auth URL FILE, or export the site's cookies from your browser, as cookies.txt or JSON"
	if errors.Is(err, fs.ErrPermission) {
		advice = fmt.Sprintf("pagedrain runs as user %d and group %d; let that group read the file, as with: sudo chgrp %[2]d FILE && chmod 640 FILE", os.Getuid(), os.Getgid())
	}
	return storage, hint.Wrap(fmt.Errorf("the login file %s cannot be used: %w", path, err), advice)
}

func read(path string) (browser.Storage, error) {
	file, err := os.Open(path)
	if err != nil {
		return browser.Storage{}, err
	}
	defer func() { _ = file.Close() }()
	decoded := transform.NewReader(file, unicode.BOMOverride(transform.Nop)) // Windows tools may write UTF-16
	text, err := io.ReadAll(io.LimitReader(decoded, maxFileBytes+1))
	switch start := bytes.TrimSpace(text); {
	case err != nil:
		return browser.Storage{}, err
	case len(text) > maxFileBytes:
		return browser.Storage{}, fmt.Errorf("it is larger than %d MiB", maxFileBytes>>20)
	case bytes.HasPrefix(start, []byte("{")), bytes.HasPrefix(start, []byte("[")):
		return parseJSON(text)
	}
	return parseNetscape(string(text))
}

// parseJSON reads a storage state, or an array of cookies.
func parseJSON(text []byte) (storage browser.Storage, _ error) {
	lineAt := func(offset int64) int { return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n")) }
	var file struct {
		Cookies []exportedCookie `json:"cookies"`
		Origins []browser.Origin `json:"origins"`
	}
	var target any = &file
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")) {
		target = &file.Cookies
	}
	err := json.Unmarshal(text, target)
	if failure, ok := errors.AsType[*json.SyntaxError](err); ok {
		return storage, fmt.Errorf("its JSON is broken in line %d", lineAt(failure.Offset))
	} else if failure, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return storage, fmt.Errorf(`line %d does not fit Playwright's storage state, which is {"cookies": […], "origins": […]}, nor an array of cookies`, lineAt(failure.Offset))
	}
	storage.Origins = file.Origins
	for i, exported := range file.Cookies {
		c := exported.cookie()
		c.Path = cmp.Or(c.Path, "/")
		if c.Domain == "" || !isCookieText(c.Name+c.Value) {
			return storage, fmt.Errorf("cookie %d has no domain, or a character that no cookie can have", i+1)
		}
		storage.Cookies = append(storage.Cookies, c)
	}
	for i, origin := range storage.Origins {
		if !strings.Contains(origin.Origin, "://") {
			return storage, fmt.Errorf("origin %d is none such as https://shop.example", i+1)
		}
	}
	return storage, err
}

// The columns of a line in cookies.txt.
const (
	domainColumn = iota
	subdomainsColumn
	pathColumn
	secureColumn
	expiresColumn
	nameColumn
	valueColumn
	columnCount
)

func parseNetscape(text string) (storage browser.Storage, _ error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	for i, line := range strings.Split(text, "\n") {
		line, httpOnly := strings.CutPrefix(strings.TrimLeft(line, " "), "#HttpOnly_")
		if strings.TrimSpace(line) == "" || line[0] == '#' {
			continue
		}
		columns := append(strings.SplitN(line, "\t", columnCount), "") // an empty value may have lost its tab
		if len(columns) < columnCount {
			return storage, fmt.Errorf("line %d is neither JSON nor a cookie, which has seven columns with tabs between them", i+1)
		}
		for n := range columns {
			columns[n] = strings.Trim(columns[n], " \t")
		}
		expires, err := strconv.ParseFloat(cmp.Or(columns[expiresColumn], "0"), 64)
		isTime := err == nil && !math.IsNaN(expires) && !math.IsInf(expires, 0)
		if !isTime || columns[domainColumn] == "" || !isCookieText(columns[nameColumn]+columns[valueColumn]) {
			return storage, fmt.Errorf("line %d has no domain, no time in its fifth column, or a character that no cookie can have", i+1)
		}
		domain := strings.TrimPrefix(columns[domainColumn], ".")
		if strings.EqualFold(columns[subdomainsColumn], "true") {
			domain = "." + domain
		}
		storage.Cookies = append(storage.Cookies, browser.Cookie{
			Name: columns[nameColumn], Value: columns[valueColumn], Domain: domain, Path: cmp.Or(columns[pathColumn], "/"),
			Expires:  cmp.Or(expires, -1), // a session cookie has 0 in cookies.txt, and -1 in a storage state
			HTTPOnly: httpOnly, Secure: strings.EqualFold(columns[secureColumn], "true"),
		})
	}
	return storage, nil
}

// isCookieText reports whether a text can stand in a Cookie header as a name or a value.
func isCookieText(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return c == ';' || c < ' ' || c == 0x7f })
}

// Cookies returns a login's cookies for net/http. A Domain that starts with a dot includes subdomains.
func Cookies(storage browser.Storage) (cookies []*http.Cookie) {
	for _, c := range storage.Cookies {
		cookie := &http.Cookie{Name: c.Name, Value: c.Value, Domain: message.ASCIIHost(c.Domain), Path: c.Path, Secure: c.Secure}
		if c.Expires > 0 {
			const maxExpires = 1 << 40 // far in the future, and safe from overflow
			cookie.Expires = time.Unix(int64(min(c.Expires, maxExpires)), 0)
		}
		cookies = append(cookies, cookie)
	}
	return cookies
}

// longString matches what may be a token among the records of IndexedDB.
var longString = regexp.MustCompile(`[\w.+/=~-]{24,}`)

// Secrets returns the values of a login's cookies and storage, so that they can be kept out of logs and reports.
func Secrets(storage browser.Storage) (values []string) {
	for _, c := range storage.Cookies {
		values = append(values, c.Value)
	}
	for _, origin := range storage.Origins {
		for _, item := range origin.LocalStorage {
			values = append(values, item.Value)
		}
		for _, quoted := range longString.FindAll(origin.IndexedDB, -1) {
			values = append(values, string(quoted))
		}
	}
	return values
}

// IsEmpty reports whether a storage holds nothing that could be a login.
func IsEmpty(storage browser.Storage) bool { return len(storage.Cookies)+len(storage.Origins) == 0 }
