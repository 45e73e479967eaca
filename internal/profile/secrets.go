package profile

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// Scrubber returns a scrubber that knows the profile's secrets, for texts that others will see.
func (p Profile) Scrubber() *secret.Scrubber {
	s := &secret.Scrubber{}
	for _, value := range p.Variables {
		if !p.locatesSite(value) {
			s.LearnWhole(value)
			continue
		}
		for part := range strings.FieldsFuncSeq(value, func(c rune) bool { return strings.ContainsRune("/?&=", c) }) {
			if secret.Is("", part) {
				s.LearnWhole(part)
			}
		}
	}
	for _, spelling := range p.Mask().Spellings() {
		s.LearnWhole(spelling.Plain)
	}
	for _, address := range p.URL {
		s.LearnFrom(message.Request{URL: address})
	}
	if p.API != nil {
		s.LearnFrom(message.Request{URL: p.API.URL, Headers: p.API.Headers, Body: p.API.Body})
	}
	for _, value := range p.Headers {
		s.Learn(value)
	}
	for _, step := range p.Before {
		s.LearnWhole(step.Value)
	}
	for _, proxy := range p.Proxy {
		if parsed, err := url.Parse(proxy); err == nil {
			password, _ := parsed.User.Password()
			s.LearnWhole(password)
		}
	}
	for _, hook := range p.Notify {
		s.LearnWhole(hook.URL)
	}
	return s
}

// locatesSite reports whether a variable's value is the start of a list's URL, or part of its host.
// Redacting all of that would make messages useless, so only its random-looking parts count as secrets.
func (p Profile) locatesSite(value string) bool {
	for _, address := range p.URL {
		if parsed, err := url.Parse(address); err == nil && (strings.HasPrefix(address, value) || strings.Contains(parsed.Host, value)) {
			return true
		}
	}
	return false
}

// variablesIn returns the values of the variables under some of a mapping's keys.
func variablesIn(n *node, keys ...string) (values []string) {
	var collect func(*node)
	collect = func(n *node) {
		if n != nil {
			for _, v := range n.variables {
				values = append(values, v.value)
			}
			for _, child := range n.children {
				collect(child)
			}
		}
	}
	for _, key := range keys {
		collect(n.child(key))
	}
	return values
}

// A problemError is a message about a profile. Its public text is for people other than the profile's owner.
type problemError struct {
	mistake      Mistake
	text, public string
}

func (e problemError) Error() string { return e.text }

// Public returns the text of an error from [Load], with quotations from the keys that may hold a secret redacted.
func Public(err error) string {
	var several interface{ Unwrap() []error }
	if errors.As(err, &several) {
		var lines []string
		for _, each := range several.Unwrap() {
			lines = append(lines, Public(each))
		}
		return strings.Join(lines, "\n")
	}
	if found, ok := errors.AsType[problemError](err); ok {
		return found.public
	}
	return err.Error()
}

var (
	secretKeys  = []string{"url", "api", "headers", "before", "proxy", "notify"}
	topLevelKey = regexp.MustCompile(`^['"]?(\w+)`)
	longWord    = regexp.MustCompile(`[^\s"'…;,]{6,}`)
)

// redactQuotations redacts the long words that a message quotes from a line, other than the names of keys.
// A line under a key that holds no secrets may be quoted freely.
func (r *reader) redactQuotations(message string, line int) string {
	if key := r.sectionAt(line); key != "" && !slices.Contains(secretKeys, key) {
		return message
	}
	source := string(r.line(line))
	return longWord.ReplaceAllStringFunc(message, func(word string) string {
		if strings.Contains(source, word) && len(whereKeyBelongs(strings.TrimSuffix(word, ":"))) == 0 {
			return secret.Placeholder
		}
		return word
	})
}

// sectionAt returns the top-level key that a line stands under, or "".
func (r *reader) sectionAt(number int) string {
	for ; number > 0; number-- {
		if line := r.line(number); startsSection(line) {
			if key := topLevelKey.FindStringSubmatch(string(line)); key != nil {
				return key[1]
			}
		}
	}
	return ""
}
