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

// Scrubber returns what takes the profile's secrets out of a text that is shown to others.
func (p Profile) Scrubber() *secret.Scrubber {
	s := &secret.Scrubber{}
	for _, value := range p.Variables {
		if !p.isPlace(value) {
			s.LearnWhole(value)
			continue
		}
		for part := range strings.FieldsFuncSeq(value, func(c rune) bool { return strings.ContainsRune("/?&=", c) }) {
			if secret.Is("", part) {
				s.LearnWhole(part)
			}
		}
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

// isPlace reports whether a variable says where the site is. Of such a one, only what looks random is a secret.
func (p Profile) isPlace(value string) bool {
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
			values = append(values, n.variables...)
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

// A mistake is a message about a profile, and the same as it may be shown to others than its owner.
type mistake struct{ text, public string }

func (m mistake) Error() string { return m.text }

// Public returns the text of an error of [Load], without what it quotes of the keys that may hold a secret.
func Public(err error) string {
	var several interface{ Unwrap() []error }
	if errors.As(err, &several) {
		var lines []string
		for _, each := range several.Unwrap() {
			lines = append(lines, Public(each))
		}
		return strings.Join(lines, "\n")
	} else if found, is := errors.AsType[mistake](err); is {
		return found.public
	}
	return err.Error()
}

var (
	secretKeys  = []string{"url", "api", "headers", "before", "proxy", "notify"}
	topLevelKey = regexp.MustCompile(`^['"]?(\w+)`)
	longWord    = regexp.MustCompile(`[^\s"'…;,]{6,}`)
)

// unquoted takes out of a message the words that it has from a line, unless that stands under a harmless key.
func (r *reader) unquoted(message string, line int) string {
	if key := r.sectionAt(line); key != "" && !slices.Contains(secretKeys, key) {
		return message
	}
	source := string(r.line(line))
	return longWord.ReplaceAllStringFunc(message, func(word string) string {
		if strings.Contains(source, word) && len(homesOf(strings.TrimSuffix(word, ":"))) == 0 {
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
