package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Placeholder stands where a secret stood.
const Placeholder = "REDACTED"

// Scrubber takes secrets out of text: those that it has learned, and whatever a text itself labels as one.
type Scrubber struct {
	known   map[string]bool
	lengths map[[shortest]byte][]int // of the secrets that start so
}

// shortest is the length of the shortest secret. A shorter one would be found everywhere.
const shortest = 6

// Learn remembers a secret, and the parts of one such as "Bearer abc" or "a=1; b=2".
func (s *Scrubber) Learn(value string) {
	for part := range strings.SplitSeq(value, ";") {
		if name, rest, ok := strings.Cut(strings.TrimSpace(part), "="); ok && strings.Trim(rest, "=") != "" && !strings.Contains(name, " ") {
			part = strings.Trim(rest, `"`)
		}
		if fields := strings.Fields(part); len(fields) > 0 {
			s.LearnWhole(fields[len(fields)-1])
		}
	}
}

// LearnWhole remembers a secret that has no parts, such as a password.
func (s *Scrubber) LearnWhole(value string) {
	if len(value) < shortest {
		return
	}
	if s.known == nil {
		s.known = map[string]bool{}
		s.lengths = map[[shortest]byte][]int{}
	}
	for _, spelling := range []string{value, url.QueryEscape(value), url.PathEscape(value), strings.ReplaceAll(value, "/", `\/`)} {
		s.known[spelling] = true
		if start := startOf(spelling); !slices.Contains(s.lengths[start], len(spelling)) {
			s.lengths[start] = append(s.lengths[start], len(spelling))
		}
	}
}

func startOf(text string) (start [shortest]byte) {
	copy(start[:], text)
	return start
}

// LearnFrom remembers the secrets in a request.
func (s *Scrubber) LearnFrom(request message.Request) {
	for _, l := range leaf.Flat(leaf.Of(request)) {
		if !l.Piece && strings.Contains(l.Address, ".") && !leaf.Within(l.Address, "path") && !Pages(l.Name) && Is(l.Name, l.Value) {
			s.Learn(l.Value)
		}
	}
}

var (
	labelled = regexp.MustCompile(`(?i)((?:` + secretWords + `)[\w-]*\\?["']?\s*[:=]\s*\\?["']?(?:(?:bearer|basic|token) +)?)([\w+/=.%:~-]{6,})`)
	holder   = regexp.MustCompile(`(?i)<(?:meta|input)\b[^>]*(?:` + secretWords + `|type=["']?(?:hidden|password))[^>]*>`)
	held     = regexp.MustCompile(`(?i)(\b(?:content|value)\s*=\s*)("[^"]*"|'[^']*'|[^\s>]+)`)
)

// Scrub returns the text without secrets.
func (s *Scrubber) Scrub(text string) string {
	text = holder.ReplaceAllStringFunc(s.withoutKnown(text), func(tag string) string { return held.ReplaceAllString(tag, `$1"`+Placeholder+`"`) })
	return labelled.ReplaceAllString(text, "${1}"+Placeholder)
}

// withoutKnown reads the text once, since a recording may have a new secret in each of its calls.
// Secrets that overlap become one placeholder.
func (s *Scrubber) withoutKnown(text string) string {
	var out strings.Builder
	done := 0
	for at := 0; at+shortest <= len(text); at++ {
		for _, length := range s.lengths[startOf(text[at:])] {
			end := at + length
			if end <= done || end > len(text) || !s.known[text[at:end]] {
				continue
			}
			if at >= done {
				out.WriteString(text[done:at] + Placeholder)
			}
			done = end
		}
	}
	return out.String() + text[done:]
}
