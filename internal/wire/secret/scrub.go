package secret

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Placeholder is the text that replaces a secret.
const Placeholder = "REDACTED"

// Scrubber redacts secrets: those that it has learned, and whatever the text itself labels as one, as in token=abc123.
// The zero value is ready to use.
type Scrubber struct {
	known           map[string]bool
	lengthsByPrefix map[[minSecretLength]byte][]int // the lengths of the known secrets that start with these bytes
}

// minSecretLength keeps short values from being redacted, since they would be found all over a text.
const minSecretLength = 6

// Learn remembers the secrets in the value of a header: the token of "Bearer abc", or each value of "a=1; b=2".
func (s *Scrubber) Learn(value string) {
	for part := range strings.SplitSeq(value, ";") {
		name, rest, _ := strings.Cut(strings.TrimSpace(part), "=")
		// An = may also be base64's padding, or lie inside the token of "Bearer a=b".
		if isPair := strings.Trim(rest, "=") != "" && !strings.Contains(name, " "); isPair {
			part = strings.Trim(rest, `"`)
		}
		if fields := strings.Fields(part); len(fields) > 0 {
			s.LearnWhole(fields[len(fields)-1])
		}
	}
}

// LearnWhole remembers a secret that has no parts, such as a password.
func (s *Scrubber) LearnWhole(value string) {
	if len(value) < minSecretLength {
		return
	}
	if s.known == nil {
		s.known = map[string]bool{}
		s.lengthsByPrefix = map[[minSecretLength]byte][]int{}
	}
	for _, spelling := range []string{value, url.QueryEscape(value), url.PathEscape(value), strings.ReplaceAll(value, "/", `\/`)} {
		s.known[spelling] = true
		if prefix := prefixOf(spelling); !slices.Contains(s.lengthsByPrefix[prefix], len(spelling)) {
			s.lengthsByPrefix[prefix] = append(s.lengthsByPrefix[prefix], len(spelling))
		}
	}
}

func prefixOf(text string) (prefix [minSecretLength]byte) {
	copy(prefix[:], text)
	return prefix
}

// LearnFrom remembers the secrets in a request.
func (s *Scrubber) LearnFrom(request message.Request) {
	for _, l := range leaf.Flat(leaf.Of(request)) {
		isNamedValue := !l.Piece && !l.IsWholePart() && !leaf.Within(l.Address, "path")
		if isNamedValue && !IsPagingName(l.Name) && Is(l.Name, l.Value) {
			s.Learn(l.Value)
		}
	}
}

// LearnCookies remembers the cookies that an answer sets.
func (s *Scrubber) LearnCookies(answer http.Header) {
	for _, line := range answer.Values("Set-Cookie") {
		cookie, _, _ := strings.Cut(line, ";")
		s.Learn(cookie)
	}
}

// LearnAllOf remembers what another scrubber has learned.
func (s *Scrubber) LearnAllOf(other *Scrubber) {
	for value := range other.known {
		s.LearnWhole(value)
	}
}

var (
	labelled  = regexp.MustCompile(`(?i)((?:` + secretWords + `)[\w-]*\\?["']?\s*[:=]\s*\\?["']?(?:(?:bearer|basic|token) +)?)([\w+/=.%:~-]{6,})`)
	secretTag = regexp.MustCompile(`(?i)<(?:meta|input)\b[^>]*(?:` + secretWords + `|type=["']?(?:hidden|password))[^>]*>`)
	// renewedField matches a hidden field in a partial response, as an UpdatePanel and Faces write it.
	renewedField = regexp.MustCompile(`(\|hiddenField\|[^|]*\||ViewState[^<>]*><!\[CDATA\[)[^|\]]+`)
	tagValue     = regexp.MustCompile(`(?i)(\b(?:content|value)\s*=\s*)("[^"]*"|'[^']*'|[^\s>]+)`)
)

// Scrub returns the text without secrets.
func (s *Scrubber) Scrub(text string) string {
	text = s.withoutKnown(text)
	text = secretTag.ReplaceAllStringFunc(text, func(tag string) string {
		return tagValue.ReplaceAllString(tag, `$1"`+Placeholder+`"`)
	})
	text = renewedField.ReplaceAllString(text, "${1}"+Placeholder)
	return labelled.ReplaceAllString(text, "${1}"+Placeholder)
}

// withoutKnown redacts the learned secrets. It makes one pass over the text, and not one for each secret, because
// a recording may have a new secret in every call. Secrets that overlap become one placeholder.
func (s *Scrubber) withoutKnown(text string) string {
	var out strings.Builder
	copied := 0
	for at := 0; at+minSecretLength <= len(text); at++ {
		for _, length := range s.lengthsByPrefix[prefixOf(text[at:])] {
			end := at + length
			if end <= copied || end > len(text) || !s.known[text[at:end]] {
				continue
			}
			if at >= copied {
				out.WriteString(text[copied:at] + Placeholder)
			}
			copied = end
		}
	}
	return out.String() + text[copied:]
}
