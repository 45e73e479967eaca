package profile

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
)

// document parses the lines as YAML. The parser stops at its first error. So that the user still sees every mistake,
// each error is explained and its text is masked (overwritten with underscores, which keeps all positions), until
// the rest can be parsed. It returns nil if that does not succeed.
func (r *reader) document() *yaml.Node {
	for attempt, parsed := 0, 0; attempt < maxParseAttempts && parsed < maxBytesParsed; attempt++ {
		text := r.text()
		parsed += len(text)
		root, err := r.parse(text)
		if err == nil {
			if root == nil && len(r.problems) == 0 {
				r.reportAt(position{1, 1}, "the profile is empty; it needs at least url")
			}
			return root
		}
		failure, ok := errors.AsType[*yaml.LoadError](err)
		if !ok {
			failure = &yaml.LoadError{Message: err.Error()}
		}
		if r.replaceTabs(failure) || r.maskValue(failure) {
			continue
		}
		if line := r.explain(failure); !r.maskSection(line) {
			break
		}
	}
	return nil
}

// parse returns the root of the first YAML document that is not empty. A second document is a mistake.
func (r *reader) parse(text string) (*yaml.Node, error) {
	loader, err := yaml.NewLoader(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	var root *yaml.Node
	for {
		var document yaml.Node
		err := loader.Load(&document)
		switch {
		case errors.Is(err, io.EOF):
			return root, nil
		case err == nil && (len(document.Content) == 0 || document.Content[0].Tag == "!!null"):
			continue
		case root == nil && err == nil:
			root = document.Content[0]
			continue
		case root == nil:
			return nil, err
		}
		for number := root.Line + 1; number <= len(r.lines); number++ {
			if line := string(r.line(number)); strings.HasPrefix(line, "---") || strings.HasPrefix(line, "...") {
				r.reportAt(position{number, 1}, "a second YAML document starts here; a profile is one document, so give each site its own file")
				return root, nil
			}
		}
		return root, err
	}
}

const useSpaces = "this line is indented with a tab, which YAML does not take; use spaces"

func indentOf(line []rune) []rune { return line[:len(line)-len(skipBlanks(line))] }

// replaceTabs reports a file that is indented with tabs throughout, and turns them into spaces. It does nothing
// if tabs and spaces are mixed, since the intended depth is then unknown.
func (r *reader) replaceTabs(failure *yaml.LoadError) bool {
	tab := slices.Index(indentOf(r.line(failure.Mark.Line)), '\t')
	if tab < 0 || slices.ContainsFunc(r.lines, func(line []rune) bool { return !isBlankOrComment(line) && line[0] == ' ' }) {
		return false
	}
	r.reportAt(position{failure.Mark.Line, tab + 1}, useSpaces)
	for _, line := range r.lines {
		for i := range indentOf(line) {
			line[i] = ' '
		}
	}
	return true
}

func isBlankOrComment(line []rune) bool {
	line = skipBlanks(line)
	return len(line) == 0 || line[0] == '#'
}

// maskValue looks for the value that the parser tripped over, on the lines that its error may stem from.
// If it finds one, it reports the mistake, masks the value and returns true.
func (r *reader) maskValue(failure *yaml.LoadError) bool {
	number, context := failure.Mark.Line, failure.ContextMark.Line
	if slices.Contains(indentOf(r.line(number)), '\t') {
		return false
	}
	try := func(number int, inFlow bool) bool {
		line := r.line(number)
		found, ok := findPitfall(line, inFlow)
		if ok {
			r.reportAt(position{number, found.start + 1}, "%s", found.text)
			r.mask(number, found.start, found.end)
		}
		return ok
	}
	switch {
	case strings.Contains(failure.Message, "unknown anchor"):
		return r.maskAlias(position{number, failure.Mark.Column}) || try(number, false)
	case strings.Contains(failure.ContextMsg, "flow") && context > 0:
		depth := len(indentOf(r.line(context)))
		continuesFlow := func(line []rune) bool { return isBlankOrComment(line) || len(indentOf(line)) > depth }
		for n := context; n <= number && (n == context || continuesFlow(r.line(n))); n++ {
			if try(n, n > context) {
				return true
			}
		}
		return false
	case strings.Contains(failure.ContextMsg, "simple key"):
		return r.maskMissingSpace(context)
	case strings.Contains(failure.ContextMsg, "quoted scalar"):
		return (context == number || strings.Contains(failure.Message, "unexpected")) && try(context, false)
	}
	before := number - 1
	for before > 0 && isBlankOrComment(r.line(before)) {
		before--
	}
	return try(number, false) || r.maskMissingSpace(number) || r.maskMissingSpace(before) || try(r.openQuoteBefore(failure.Mark), false)
}

// openQuoteBefore handles an error just after a quote. That quote may have been meant to open a value, and instead
// closed one that was left open further up. It returns the line of that earlier quote, or 0.
func (r *reader) openQuoteBefore(mark yaml.Mark) int {
	if quote := r.restOfLine(position{mark.Line, mark.Column - 1}); len(quote) > 0 && (quote[0] == '\'' || quote[0] == '"') {
		for number := mark.Line - 1; number > 0; number-- {
			if slices.Contains(r.line(number), quote[0]) {
				return number
			}
		}
	}
	return 0
}

// mask overwrites the characters from start to end of a line, counted from 0.
func (r *reader) mask(number, start, end int) {
	for i := start; i < end; i++ {
		r.line(number)[i] = '_'
	}
	r.masked[position{number, start + 1}] = true
}

var (
	aliasName        = regexp.MustCompile(`^\*([\pL\pN_-]+)\s*($|[,}\]#])`)
	lineMissingSpace = regexp.MustCompile(`^(\s*(?:- +)?[\pL\pN_-]+:)(?:[^\s/]|/[^/])`)
	sectionKey       = regexp.MustCompile(`^[\w-]+:(\s|$)`)
)

// maskAlias reports and masks an alias, such as *price, that has no anchor.
func (r *reader) maskAlias(at position) bool {
	found := aliasName.FindStringSubmatch(string(r.restOfLine(at)))
	if found == nil {
		return false
	}
	if !r.sectionMasked { // the anchor may have been in a masked section
		r.reportAt(at, "there is no anchor &%s above; set it before its alias, or put quotes around a text that starts with *", display(found[1]))
	}
	r.mask(at.line, at.column-1, at.column+len([]rune(found[1])))
	return true
}

// maskMissingSpace reports and masks a line such as key:value, which lacks the space after its colon.
func (r *reader) maskMissingSpace(number int) bool {
	line := r.line(number)
	found := lineMissingSpace.FindStringSubmatch(string(line))
	// In og:title: value, the first colon is part of the key.
	keyEndsLater := strings.Contains(string(line), ": ") && !strings.ContainsAny(string(line), "{'\"#")
	if found == nil || keyEndsLater {
		return false
	}
	colon := len([]rune(found[1]))
	if unicode.IsSpace(line[colon]) {
		r.reportAt(position{number, colon + 1}, "YAML needs a plain space after the colon of a key, and this is a no-break or wide one")
	} else {
		r.reportAt(position{number, colon}, spaceAfterColon)
	}
	r.lines[number-1] = append(line[:colon], ' ', '_')
	r.masked[position{number, colon + 2}] = true
	return true
}

// explain reports a syntax error that no single value accounts for, and returns its line.
func (r *reader) explain(failure *yaml.LoadError) int {
	at, context := position{failure.Mark.Line, failure.Mark.Column}, position{failure.ContextMark.Line, failure.ContextMark.Column}
	says := func(words string) bool { return strings.Contains(failure.Message, words) }
	text := "YAML cannot read this (" + failure.Message + "); check the indentation, and put quotes around a text with special characters"
	switch tab := slices.Index(indentOf(r.line(at.line)), '\t'); {
	case says("max depth"):
		r.reportAt(at, tooDeep)
		return 0
	case tab >= 0:
		at.column, text = tab+1, useSpaces
	case says("',' or '}'"):
		at, text = context, "this { is not closed, or a comma is missing inside it"
	case says("',' or ']'"):
		at, text = context, "this [ is not closed, or a comma is missing inside it"
	case says("escape"):
		text = backslashes
	case says("expected ':'"):
		at, text = context, "this line has no key; write key: value, or start a comment with #"
	case says("expected key"), says("not allowed in this context"), says("'-' indicator"):
		at.column = len(indentOf(r.line(at.line))) + 1
		text = "this line does not fit under the one above; indent the keys of one section alike, and end the section's own key with a colon"
	}
	r.reportAt(at, "%s", text)
	return at.line
}

func startsSection(line []rune) bool {
	return len(line) > 0 && !isBlank(line[0]) && line[0] != '#' && line[0] != '-'
}

// maskSection empties the top-level section that holds a line, and keeps only its key. It returns false if there was
// nothing left to mask. Column 0 in r.masked marks a section that has been dealt with.
func (r *reader) maskSection(number int) bool {
	for number = min(number, len(r.lines)); number > 0 && !startsSection(r.line(number)); {
		number--
	}
	if number == 0 || r.masked[position{number, 0}] {
		return false
	}
	r.sectionMasked = true
	r.masked[position{number, 0}] = true
	if key := strings.TrimSpace(sectionKey.FindString(string(r.line(number)))); key != "" {
		r.lines[number-1] = []rune(key + " _")
		r.masked[position{number, len(key) + 2}] = true
	} else {
		r.lines[number-1] = nil
	}
	for number++; number <= len(r.lines) && !startsSection(r.line(number)); number++ {
		r.lines[number-1] = nil
	}
	return true
}
