package hint

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// An Audience is who reads advice. Each has other means to follow it: a flag, a field, a button or an argument.
type Audience int

// The audiences.
const (
	CommandLine Audience = iota // advice is written and stored in these words
	Go                          // a caller of the root package
	Pages                       // a user of the daemon's pages
	Assistant                   // a caller of the MCP tools
)

// A wording is one phrase for each audience. If it has none for the pages, they show that of the command line, which
// is right for the flags that serve itself takes.
type wording struct{ commandLine, inGo, pages, assistant string }

var wordings []wording

// phrase declares a wording, and returns its form for the command line. That form begins and ends with a whole word.
// It may have a %s for a site's name, which the other forms leave out.
func phrase(w wording) string {
	wordings = append(wordings, w)
	return w.commandLine
}

func (w wording) to(a Audience) string {
	return [...]string{CommandLine: w.commandLine, Go: w.inGo, Pages: w.pages, Assistant: w.assistant}[a]
}

// quoted matches a site's or a user's own text within ours: a value in quotes, or a selector's [attribute].
const quoted = `"(?:[^"\\]|\\.)*"|\B'[^']*'|“[^”]*”|\[[^\]]*\]`

// anyPhrase has a group for each wording. It also matches quoted text, with no group, to step over the phrases in it.
// A phrase stands between whole words, so ul.teas--list and --list-item have none.
var anyPhrase = sync.OnceValue(func() *regexp.Regexp {
	var groups []string
	for _, w := range wordings {
		groups = append(groups, "("+strings.ReplaceAll(regexp.QuoteMeta(w.commandLine), "%s", "[^;]+")+")")
	}
	pattern := regexp.MustCompile(quoted + `|(?:^|\s)(?:` + strings.Join(groups, "|") + `)(?:$|[^\w-])`)
	pattern.Longest()
	return pattern
})

// Word returns a hint, a reason or a doubt with each of this package's phrases in the audience's words.
// Quoted text is left as it is. Word works on text because that is how reports are stored, also by earlier releases.
func (a Audience) Word(text string) string { return a.word(text, "") }

// Sparing returns a [Audience.Word] for texts that may repeat a user's input without quotes, such as an address, a
// selector or a path. A phrase that occurs in the input is left as it is, since it may be the user's.
func (a Audience) Sparing(input ...string) func(string) string {
	spared := strings.Join(input, "\n")
	return func(text string) string { return a.word(text, spared) }
}

func (a Audience) word(text, spared string) string {
	if a == CommandLine {
		return text
	}
	var worded strings.Builder
	copied := 0
	for _, match := range anyPhrase().FindAllStringSubmatchIndex(text, -1) {
		for i, w := range wordings {
			if start, end := match[2*i+2], match[2*i+3]; start >= 0 && !strings.Contains(spared, text[start:end]) {
				worded.WriteString(text[copied:start] + cmp.Or(w.to(a), text[start:end]))
				copied = end
			}
		}
	}
	return worded.String() + text[copied:]
}

// WordError returns err with its message and its hint in the audience's words. If they need no change it returns err
// itself, which may be a sentinel.
func (a Audience) WordError(err error) error { return Rewrite(err, a.Word) }

// Tell is [Audience.WordError] for an error that leaves pagedrain. A Go caller cannot ask for the hint, and so finds it
// at the end of the message. input is as for [Audience.Sparing].
func (a Audience) Tell(err error, input ...string) error {
	if err = Rewrite(err, a.Sparing(input...)); a == Go && Of(err) != "" {
		return fmt.Errorf("%w; %s", err, Of(err))
	}
	return err
}

var flagName = regexp.MustCompile(`(^|[\s(])--[a-z]`)

// NamesFlag reports whether a text names a flag of the command line.
func NamesFlag(text string) bool { return flagName.MatchString(text) }
