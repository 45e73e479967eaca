package web

import (
	"strings"
	"testing"
)

func TestTheLastNumberedLineHasTheRestOfTheText(t *testing.T) {
	lines := linesOf(strings.Repeat("\n", 99_999) + "a\nb")
	if last := lines[len(lines)-1]; last.Number != 100_000 || last.Text != "a\nb" {
		t.Errorf("the last line is %+v", last)
	}
}
