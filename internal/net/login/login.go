// Package login reads the files in which people keep a site's login: Playwright's storage state, and the Netscape
// format of cookies.txt. Its errors never quote a value.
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
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

const largest = 16 << 20

// Read returns the login in a file.
func Read(path string) (browser.Storage, error) {
	storage, err := read(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err == nil && IsEmpty(storage) {
		err = errors.New("it holds no cookie and no local storage")
	}
	if err != nil {
		return storage, hint.Wrap(fmt.Errorf("the login file %s cannot be used: %w", path, err),
			"make one with pagedrain auth URL FILE, or export a cookies.txt from your browser")
	}
	return storage, nil
}

func read(path string) (browser.Storage, error) {
	file, err := os.Open(path)
	if err != nil {
		return browser.Storage{}, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), largest+1))
	switch start := bytes.TrimSpace(text); {
	case err != nil:
		return browser.Storage{}, err
	case len(text) > largest:
		return browser.Storage{}, fmt.Errorf("it is larger than %d MiB", largest>>20)
	case bytes.HasPrefix(start, []byte("{")), bytes.HasPrefix(start, []byte("[")):
		return storageState(text)
	}
	return netscape(string(text))
}

func storageState(text []byte) (storage browser.Storage, _ error) {
	lineAt := func(offset int64) int { return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n")) }
	err := json.Unmarshal(text, &storage)
	if failure, ok := errors.AsType[*json.SyntaxError](err); ok {
		return storage, fmt.Errorf("its JSON is broken in line %d", lineAt(failure.Offset))
	} else if failure, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return storage, fmt.Errorf(`line %d does not fit Playwright's storage state, which is {"cookies": […], "origins": […]}`, lineAt(failure.Offset))
	}
	for i := range storage.Cookies {
		c := &storage.Cookies[i]
		c.Path = cmp.Or(c.Path, "/")
		if c.Domain == "" || !isCookieText(c.Name+c.Value) {
			return storage, fmt.Errorf("cookie %d has no domain, or a character that no cookie can have", i+1)
		}
	}
	for i, origin := range storage.Origins {
		if !strings.Contains(origin.Origin, "://") {
			return storage, fmt.Errorf("origin %d is none such as https://shop.example", i+1)
		}
	}
	return storage, err
}

func netscape(text string) (storage browser.Storage, _ error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	for i, line := range strings.Split(text, "\n") {
		line, httpOnly := strings.CutPrefix(strings.TrimLeft(line, " "), "#HttpOnly_")
		if strings.TrimSpace(line) == "" || line[0] == '#' {
			continue
		}
		columns := append(strings.SplitN(line, "\t", 7), "") // an empty value may have lost its tab
		if len(columns) < 7 {
			return storage, fmt.Errorf("line %d is neither JSON nor a cookie, which has seven columns with tabs between them", i+1)
		}
		for n := range columns {
			columns[n] = strings.Trim(columns[n], " \t")
		}
		expires, err := strconv.ParseFloat(cmp.Or(columns[4], "0"), 64)
		isTime := err == nil && !math.IsNaN(expires) && !math.IsInf(expires, 0)
		if !isTime || columns[0] == "" || !isCookieText(columns[5]+columns[6]) {
			return storage, fmt.Errorf("line %d has no domain, no time in its fifth column, or a character that no cookie can have", i+1)
		}
		domain := strings.TrimPrefix(columns[0], ".")
		if strings.EqualFold(columns[1], "true") {
			domain = "." + domain
		}
		storage.Cookies = append(storage.Cookies, browser.Cookie{
			Name: columns[5], Value: columns[6], Domain: domain, Path: cmp.Or(columns[2], "/"), Expires: cmp.Or(expires, -1),
			HTTPOnly: httpOnly, Secure: strings.EqualFold(columns[3], "true"),
		})
	}
	return storage, nil
}

// isCookieText reports whether a text can stand in a Cookie header as a name or a value.
func isCookieText(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return c == ';' || c < ' ' || c == 0x7f })
}

// Cookies returns a login's cookies for a client of our own. Domain keeps its meaning: with a dot in front, a cookie
// is for subdomains too.
func Cookies(storage browser.Storage) (cookies []*http.Cookie) {
	for _, c := range storage.Cookies {
		cookie := &http.Cookie{Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure}
		if c.Expires > 0 {
			cookie.Expires = time.Unix(int64(min(c.Expires, 1<<40)), 0)
		}
		cookies = append(cookies, cookie)
	}
	return cookies
}

// Secrets returns the values in a login.
func Secrets(storage browser.Storage) (values []string) {
	for _, c := range storage.Cookies {
		values = append(values, c.Value)
	}
	for _, origin := range storage.Origins {
		for _, item := range origin.LocalStorage {
			values = append(values, item.Value)
		}
	}
	return values
}

// IsEmpty reports whether a storage holds nothing that could be a login.
func IsEmpty(storage browser.Storage) bool { return len(storage.Cookies)+len(storage.Origins) == 0 }
