package profile

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Messages for the mistakes that are found in more than one place.
const (
	spaceAfterColon = "YAML needs a space after the colon of a key; add one"
	curlyQuotes     = "YAML takes curly quotes for part of the text; use straight ones, as in 'text'"
	backslashes     = `inside double quotes a backslash starts an escape; use single quotes, as in '\d+'`
	hashComment     = "YAML takes # for the start of a comment; put the value in quotes, as in '#id', or a space after the # of a comment"
	takenForList    = "YAML takes [ for the start of a list; put the value in quotes, as in '[data-id]'"
	tooDeep         = "this is nested far deeper than any profile, or an alias holds itself"
)

// missingSpace matches a key and its value with no space between them, as in css:h2, but not a URL.
var missingSpace = regexp.MustCompile(`^[\pL\pN_-]+:(?:[^\s/]|/[^/])`)

func startsWithCurlyQuote(text string) bool {
	return strings.IndexAny(text, "“”„‘’‚") == 0
}

// A pitfall is a value that YAML cannot read as it was meant, such as an unquoted selector that starts with [.
// It has the value's range in its line, and the message for it.
type pitfall struct {
	start, end int
	text       string
}

// A lineScan reads one line as its writer meant it, with brackets paired and a # inside a value kept.
type lineScan struct {
	line  []rune
	at    int
	found *pitfall
}

// Limits that keep the scan of a line quick.
const (
	maxScannedLine = 64 << 10
	maxKeyLength   = 200
)

// findPitfall returns the first pitfall in a line. inFlow says that the line starts inside {…} or […].
func findPitfall(line []rune, inFlow bool) (pitfall, bool) {
	if len(line) > maxScannedLine {
		return pitfall{}, false
	}
	s := lineScan{line: line}
	if inFlow {
		s.items(0)
	} else {
		for s.skipBlanks(); s.peek(0) == '-' && isBlank(s.peek(1)); s.skipBlanks() {
			s.at++ // past the dash of a list entry
		}
		s.key()
		s.value(0)
	}
	if s.found == nil {
		return pitfall{}, false
	}
	return *s.found, true
}

func (s *lineScan) peek(ahead int) rune {
	if i := s.at + ahead; i >= 0 && i < len(s.line) {
		return s.line[i]
	}
	return 0
}

func (s *lineScan) skipBlanks() { s.at = len(s.line) - len(skipBlanks(s.line[s.at:])) }

// atEnd reports whether the line ends here, or a comment starts. Only a # that stands alone counts as a comment.
func (s *lineScan) atEnd() bool {
	blankBefore := s.at == 0 || isBlank(s.peek(-1))
	blankAfter := s.peek(1) == 0 || isBlank(s.peek(1))
	return s.peek(0) == 0 || s.peek(0) == '#' && blankBefore && blankAfter
}

var keyAndColon = regexp.MustCompile(`^(?:'[^']*'|"[^"]*"|[^\s'"{}\[\],#][^{}\[\],#]*?)\s*:(?:\s+|$)`)

// key moves past a key and its colon, if there is one.
func (s *lineScan) key() {
	ahead := string(s.line[s.at:min(s.at+maxKeyLength, len(s.line))])
	s.at += len([]rune(keyAndColon.FindString(ahead)))
}

// items reads the inside of {…} or […], and its closing bracket.
func (s *lineScan) items(depth int) {
	for s.skipBlanks(); !s.atEnd() && s.found == nil; s.skipBlanks() {
		switch s.peek(0) {
		case '}', ']':
			s.at++
			return
		case ',':
			s.at++
		default:
			s.key()
			s.value(depth + 1)
		}
	}
}

// value reads one value and checks it for a pitfall. depth is the number of brackets around it.
func (s *lineScan) value(depth int) {
	if s.peek(0) == '&' {
		s.at = len(s.line) - len(skipProperties(s.line[s.at:]))
	}
	start, first := s.at, s.peek(0)
	if s.atEnd() || depth > maxDepth {
		s.at = len(s.line)
		return
	}
	s.skipValue(depth > 0)
	text := strings.TrimRight(string(s.line[start:s.at]), " \t")
	if first == '{' || first == '[' && !isSelector(text) {
		s.at = start + 1
		s.items(depth)
	} else if why := whyUnreadable(text, depth > 0); why != "" {
		s.found = &pitfall{start, start + len([]rune(text)), why}
	}
}

// skipQuoted moves to the closing quote of the text that starts here. It stays put if the quote is not closed.
func (s *lineScan) skipQuoted() {
	quote := s.peek(0)
	for ahead := 1; s.peek(ahead) != 0; ahead++ {
		c := s.peek(ahead)
		doubledQuote := quote == '\'' && c == quote && s.peek(ahead+1) == quote
		backslash := quote == '"' && c == '\\'
		if doubledQuote || backslash {
			ahead++
		} else if c == quote {
			s.at += ahead
			return
		}
	}
}

// skipValue moves to the end of the line, or with inFlow to the comma or bracket that ends the value.
func (s *lineScan) skipValue(inFlow bool) {
	if s.peek(0) == '\'' || s.peek(0) == '"' {
		s.skipQuoted()
	}
	for open := 0; !s.atEnd(); s.at++ {
		switch c := s.peek(0); {
		case c == '{' || c == '[':
			open++
		case open > 0 && (c == '}' || c == ']'):
			open--
		case inFlow && open == 0 && strings.ContainsRune("}],", c):
			return
		}
	}
}

var attributeThenMore = regexp.MustCompile(`^\[[^\[\],{]*\]\s*[^\s#]`)

// isSelector tells a selector that starts with an attribute, such as [data-id] a, from a YAML list.
func isSelector(text string) bool { return attributeThenMore.MatchString(text) }

// whyUnreadable says why YAML cannot take a text as it stands, or "" if it can.
func whyUnreadable(text string, inFlow bool) string {
	const quoteIt = "; put the value in quotes"
	isBlockHeader := strings.Trim(text, "|>+-0123456789") == "" && text != "-" // such as |- or >2
	startsWithIndicator := strings.IndexAny(text, "@`%>|,]}") == 0 || strings.HasPrefix(text+" ", "- ") || strings.HasPrefix(text, "? ")
	switch {
	case text == "" || isBlockHeader || aliasName.MatchString(text):
		return ""
	case text[0] == '\'' || text[0] == '"':
		return whyMisquoted(text)
	case text[0] == '*':
		return "YAML takes * for the start of an alias" + quoteIt + ", as in '* > a' or '*/5 * * * *'"
	case text[0] == '[':
		return takenForList
	case startsWithIndicator:
		return "a plain value cannot start with " + text[:1] + quoteIt
	}
	before, _, hash := strings.Cut(" "+text, " #")
	var why string
	switch {
	case inFlow && hash:
		why = hashComment
	case inFlow && strings.Contains(text, "${"):
		why = "inside {…} or […] YAML takes the braces of a variable for its own" + quoteIt + ", as in '${NAME}'"
	case inFlow && strings.ContainsAny(text, "[]{}"):
		why = "inside {…} or […] YAML takes brackets for its own" + quoteIt + ", as in 'a[href]'"
	case inFlow && strings.Contains(text, ": "):
		why = "YAML takes a colon and a space for the end of a key; put a comma before that key, or the value in quotes"
	case strings.Contains(before, ": ") || strings.HasSuffix(before, ":"):
		why = "YAML takes a colon and a space for the end of a key" + quoteIt
	}
	if why != "" && startsWithCurlyQuote(text) {
		return curlyQuotes
	}
	return why
}

// whyMisquoted is whyUnreadable for a text that starts with a quote.
func whyMisquoted(text string) string {
	var alone yaml.Node
	err := yaml.Load([]byte("key: "+text), &alone)
	switch quote := rune(text[0]); {
	case err == nil:
		return ""
	case !slices.Contains([]rune(text)[1:], quote):
		return "this quote is not closed; end the value with " + text[:1]
	case quote == '"' && strings.Contains(text, `\`):
		return backslashes
	}
	return "the text goes on after its closing quote; put quotes around all of it, and inside single quotes write ' as ''"
}
