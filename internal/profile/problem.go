package profile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/pagedrain/pagedrain/internal/value"

	"go.yaml.in/yaml/v4"
)

// A position is a line and a column in characters, both from 1.
type position struct{ line, column int }

// A problem is one mistake in a profile.
type problem struct {
	at     position
	origin position // the same for all aliases of one value, whose mistake is listed only once
	text   string
}

// A reader reads one file, and collects its mistakes.
type reader struct {
	lines    [][]rune
	problems []problem

	masked        map[position]bool // where values were overwritten because YAML could not parse them
	sectionMasked bool              // a whole section was overwritten
	garbled       bool              // characters that could not be read were replaced by U+FFFD
	values        int               // how many keys and values have been counted
	aliased       int               // how many of those an alias repeats

	keepsVariables bool    // ${NAME} is left as it is, and the environment is not read; see [Guard]
	withVariables  []*node // then, every value that has a variable
}

// tooManyMistakes is the panic with which any step ends the reading, as in go/parser. [stopAtTooManyMistakes] recovers it.
type tooManyMistakes struct{}

func (r *reader) add(found problem) {
	r.problems = append(r.problems, found)
	if len(r.problems) > maxMistakes {
		panic(tooManyMistakes{})
	}
}

func (r *reader) reportAt(at position, format string, args ...any) {
	r.add(problem{at, at, fmt.Sprintf(format, args...)})
}

// report records a mistake in a value, unless the value is absent or already rejected.
func (r *reader) report(n *node, format string, args ...any) {
	if n.usable() {
		r.add(problem{n.at, n.origin, fmt.Sprintf(format, args...)})
	}
}

// reject reports a mistake in a value and marks the value as broken, so that later checks skip it.
func (r *reader) reject(n *node, format string, args ...any) {
	r.report(n, format, args...)
	if n != nil {
		n.broken = true
	}
}

func (r *reader) reportKey(n *node, format string, args ...any) { r.reportAt(n.keyAt, format, args...) }

// reportMissing reports that a mapping lacks a key, unless an entry that was not understood may have been that key.
func (r *reader) reportMissing(mapping *node, format string, args ...any) {
	if mapping.usable() && !mapping.hasUnreadEntries {
		r.reportKey(mapping, format, args...)
	}
}

// reportError reports another package's error about the value n. Such an error may quote any part of n, or other values
// under scope. If that could give away what a variable holds, its text is replaced.
func (r *reader) reportError(n, scope *node, err error) {
	if err == nil || !n.usable() {
		return
	}
	isQuoted := func(other *node) bool {
		quoted := strconv.Quote(other.text)
		escaped := quoted[1 : len(quoted)-1]
		return other.text != "" && (strings.Contains(err.Error(), other.text) || strings.Contains(err.Error(), escaped))
	}
	secret := n
	if n.kind != yaml.ScalarNode || !n.fromVariable {
		secret = scope.findVariable(isQuoted)
	}
	if secret == nil {
		r.report(n, "%s", err)
		return
	}
	r.report(n, "%s does not work with the value of %s, which is not shown; check the variable, or write the value here to see why",
		n.subject(), secret.shown())
}

// joinProblems returns the mistakes as one error, in the file's order and without repeats.
func (r *reader) joinProblems(name string) error {
	slices.SortStableFunc(r.problems, func(a, b problem) int {
		return cmp.Or(cmp.Compare(a.at.line, b.at.line), cmp.Compare(a.at.column, b.at.column))
	})
	var all []error
	seen := map[problem]bool{}
	for _, found := range r.problems {
		if same := (problem{origin: found.origin, text: found.text}); !seen[same] {
			seen[same] = true
			m := Mistake{Line: max(found.at.line, 1), Column: max(found.at.column, 1), Text: oneLine(found.text)}
			at := fmt.Sprintf("%s:%d:%d: ", name, m.Line, m.Column)
			all = append(all, problemError{mistake: m, text: at + m.Text, public: at + r.redactQuotations(m.Text, found.origin.line)})
		}
	}
	if len(r.problems) > maxMistakes {
		all = append(all, fmt.Errorf("%s: there are more than %d mistakes, and the rest was not checked; mend these first", name, maxMistakes))
	}
	return errors.Join(all...)
}

// oneLine replaces the characters that a terminal would obey, or that would end a YAML comment.
func oneLine(text string) string {
	return strings.Map(func(c rune) rune {
		switch {
		case unicode.IsSpace(c):
			return ' '
		case !unicode.IsGraphic(c) && !unicode.Is(unicode.Join_Control, c):
			return unicode.ReplacementChar
		}
		return c
	}, text)
}

// display prepares a key or a value for a message. It is cut short, and quoted if it has spaces at its ends or
// invisible characters.
func display(text string) string {
	const maxLength = 80 // about a line
	text = value.Shorten(text, maxLength)
	if text == "" || text != oneLine(strings.TrimSpace(text)) {
		return strconv.Quote(text)
	}
	return text
}

// joinWithOr lists words as "a, b or c".
func joinWithOr(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}
