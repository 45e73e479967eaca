package profile

import (
	"errors"
	"fmt"
	"strings"
)

// A Mistake is one thing that is wrong with a profile's text. Line and Column count from 1, and are 0 for the whole text.
type Mistake struct {
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Text   string `json:"text"`
}

// Mistakes is an error that lists a text's mistakes in order.
type Mistakes []Mistake

func (m Mistakes) Error() string {
	lines := make([]string, len(m))
	for i, mistake := range m {
		lines[i] = mistake.Text
		if mistake.Line > 0 {
			lines[i] = fmt.Sprintf("line %d, column %d: %s", mistake.Line, mistake.Column, mistake.Text)
		}
	}
	return strings.Join(lines, "\n")
}

// mistakesIn takes apart an error from [Parse].
func mistakesIn(err error) (all Mistakes) {
	var several interface{ Unwrap() []error }
	if errors.As(err, &several) {
		for _, each := range several.Unwrap() {
			all = append(all, mistakesIn(each)...)
		}
		return all
	}
	if found, ok := errors.AsType[problemError](err); ok {
		return Mistakes{found.mistake}
	}
	return Mistakes{{Text: err.Error()}}
}
