package export

import (
	"slices"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
)

// withShortBounds returns a node of texts or bytes whose statistics have bounds in place of long values.
//
// The library keeps each row group's least and greatest value whole until it writes the footer, so a column of huge
// values would all stay in memory. Its option SkipPageBounds is no cure: the page index then says that every value is
// empty, and a reader that trusts the index leaves out rows that match.
func withShortBounds(node parquet.Node) parquet.Node {
	return parquet.Leaf(shortBoundsType{node.Type()})
}

type (
	shortBoundsType   struct{ parquet.Type }
	shortBoundsBuffer struct{ parquet.ColumnBuffer }
	shortBoundsPage   struct{ parquet.Page }
)

func (t shortBoundsType) NewColumnBuffer(columnIndex, numValues int) parquet.ColumnBuffer {
	return shortBoundsBuffer{t.Type.NewColumnBuffer(columnIndex, numValues)}
}

func (b shortBoundsBuffer) Page() parquet.Page { return shortBoundsPage{b.ColumnBuffer.Page()} }

func (p shortBoundsPage) Bounds() (least, greatest parquet.Value, ok bool) {
	if least, greatest, ok = p.Page.Bounds(); !ok {
		return least, greatest, false
	}
	lower, _ := cutBound(least.ByteArray())
	upper, rest := cutBound(greatest.ByteArray())
	if lastRune := []byte(string(utf8.MaxRune)); len(rest) > 0 && rest[0] < lastRune[0] {
		greatest = parquet.ByteArrayValue(slices.Concat(upper, lastRune))
	}
	return parquet.ByteArrayValue(lower), greatest, true
}

// cutBound cuts a long text between two characters.
func cutBound(text []byte) (start, rest []byte) {
	const boundBytes = 256 // enough to tell web addresses apart
	end := min(len(text), boundBytes)
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end++
	}
	return text[:end], text[end:]
}
