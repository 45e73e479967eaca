package robots

import (
	"fmt"
	"strconv"
	"strings"
)

// A rule is one Allow or Disallow line.
type rule struct {
	allow    bool
	pieces   []string // the text between the wildcards, normalized
	anchored bool     // the pattern ends in $
	hasQuery bool     // it has a question mark, so it tells which of its slashes are in a query
	length   int      // of the normalized pattern, so that no spelling outranks another
}

func newRule(pattern string, allow bool) rule {
	r := rule{allow: allow}
	if pattern, r.anchored = strings.CutSuffix(pattern, "$"); r.anchored {
		r.length++
	}
	for piece := range strings.SplitSeq(pattern, "*") {
		piece = normalize(piece)
		if r.hasQuery {
			piece = strings.ReplaceAll(piece, "%2F", "/")
		} else {
			piece, r.hasQuery = withPlainQuery(piece)
		}
		r.pieces = append(r.pieces, piece)
	}
	r.length += len(strings.Join(r.pieces, "*"))
	return r
}

// outranks reports whether r wins if both rules match. The longer rule wins, and in a tie Allow wins.
func (r rule) outranks(other rule) bool {
	return r.length > other.length || r.length == other.length && r.allow
}

// matches reports whether the rule applies to a normalized path and query. It needs no backtracking, because the
// earliest match of a piece leaves the most room for the others.
func (r rule) matches(target string) bool {
	rest, ok := strings.CutPrefix(target, r.pieces[0])
	if !ok {
		return false
	}
	pieces := r.pieces[1:]
	if r.anchored {
		if len(pieces) == 0 {
			return rest == ""
		}
		last := len(pieces) - 1
		if rest, ok = strings.CutSuffix(rest, pieces[last]); !ok {
			return false
		}
		pieces = pieces[:last]
	}
	for _, piece := range pieces {
		if _, rest, ok = strings.Cut(rest, piece); !ok {
			return false
		}
	}
	return true
}

// withPlainQuery unescapes the slashes in the query, if there is one. A slash has no special meaning there, so
// ?to=https://a.example equals ?to=https%3A%2F%2Fa.example (RFC 9309, figure 4).
func withPlainQuery(text string) (plain string, hasQuery bool) {
	path, query, hasQuery := strings.Cut(text, "?")
	if !hasQuery {
		return text, false
	}
	return path + "?" + strings.ReplaceAll(query, "%2F", "/"), true
}

// delimiters are the characters whose escaped form means something else, so normalize leaves them escaped.
const delimiters = "/?&=+;"

// normalize gives all spellings of a path and query the same percent-encoding.
func normalize(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		b, escape := text[i], false
		if b == '%' && i+2 < len(text) {
			if value, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				b = byte(value)
				escape = strings.IndexByte(delimiters, b) >= 0
				i += 2
			}
		}
		if escape || b <= ' ' || b > '~' || b == '%' {
			fmt.Fprintf(&out, "%%%02X", b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}
