package term_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pagedrain/pagedrain/internal/system/term"
)

func TestText(t *testing.T) {
	for _, c := range [][2]string{
		{term.Clean("a\x1b[2J\u009b\u202e\r\nb"), "a\ufffd[2J\ufffd\ufffd  b"},
		{term.Truncate("abcdef", 4), "abc…"},
		{term.Truncate("日本語の本", 5), "日本…"},
		{term.Count(1, "record"), "1 record"},
		{term.Count(1234567, "record"), "1,234,567 records"},
		{term.Number(-123), "-123"},
		{term.Stream{}.Paint(term.Red, "plain"), "plain"},
		{term.Stream{}.Table([]string{"title", "n"}, [][]string{{"日本語", "1"}, {"a\nb", "2"}}), "title   n\n日本語  1\na b     2\n"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestTableFitsTheStream(t *testing.T) {
	var stream term.Stream
	long := strings.Repeat("x", 200)
	header, rows := strings.Fields("a b c d e f g h"), [][]string{slices.Repeat([]string{long}, 8)}
	for line := range strings.Lines(stream.Table(header, rows)) {
		if width := utf8.RuneCountInString(line); width > stream.Width() || width < stream.Width()/2 {
			t.Errorf("%d columns: %s", width, line)
		}
	}
	if got := strings.Count(stream.WholeTable(header, rows), long); got != 8 {
		t.Errorf("a whole table has %d whole cells", got)
	}
}
