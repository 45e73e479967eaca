package recognize

import (
	"regexp"
	"strings"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/value"
)

// A column holds the values at one path of a table's records.
type column struct {
	field, path string
	values      []fingerprint // by row; rows after the last value are left out
	filled      int           // how many rows have a value
	sample      []cell        // the first values
	knownKind   kind          // see [column.kind]; "" until that is first called
}

type cell struct {
	row  int
	text string
}

func (c *column) add(row int, text string) {
	if row < len(c.values) { // the object has the name twice
		return
	}
	c.values = append(c.values, make([]fingerprint, row-len(c.values))...)
	c.values = append(c.values, fingerprintOf(record.Unsigned(text)))
	c.filled++
	if len(c.sample) < SampleSize {
		c.sample = append(c.sample, cell{row, strings.Clone(text)})
	}
}

func (c *column) at(row int) fingerprint {
	if row < len(c.values) {
		return c.values[row]
	}
	return 0
}

// variety is the share of the column's values that are distinct: 1 if no two are equal.
func (c *column) variety() float64 {
	distinct := map[string]bool{}
	for _, cell := range c.sample {
		distinct[cell.text] = true
	}
	return float64(len(distinct)) / float64(len(c.sample))
}

// repeatsKey reports whether the column holds the records' keys, or an id or a slug that is a part of them.
func (c *column) repeatsKey(keys []string) bool {
	repeats := 0
	for _, cell := range c.sample {
		if key := keys[cell.row]; strings.Contains(key, cell.text) || strings.Contains(cell.text, key) {
			repeats++
		}
	}
	isID := c.kind() == code || c.kind() == number
	return isID && record.NearlyAll(repeats, len(c.sample))
}

// A kind is what sort of values a column has. Its text is shown to users.
type kind string

const (
	link      kind = "link"
	image     kind = "image"
	price     kind = "price"
	date      kind = "date"
	timestamp kind = "timestamp" // moves while the record stays the same: "3 minutes ago", or the time of the last update
	number    kind = "number"
	code      kind = "code" // a single word, such as an id, a status or a user's name
	prose     kind = "text"
)

var (
	imageAddress = regexp.MustCompile(`(?i)\.(jpe?g|png|gif|webp|avif|svg)($|\?)`)
	imageName    = regexp.MustCompile(`(?i)image|img|photo|thumb|avatar`)
	updateName   = regexp.MustCompile(`(?i)updat|modif|chang|fetch|index|sync`)
)

// kind returns the commonest kind among the column's first values.
func (c *column) kind() kind {
	const maxValues = 25 // telling a date from a text is slow
	if c.knownKind != "" {
		return c.knownKind
	}
	counts := map[kind]int{}
	for _, cell := range c.sample[:min(len(c.sample), maxValues)] {
		k := kindOf(c.path, cell.text)
		if counts[k]++; counts[k] > counts[c.knownKind] {
			c.knownKind = k
		}
	}
	return c.knownKind
}

func kindOf(path, text string) kind {
	_, isNumber := value.MachineNumber(text)
	isDate := !isLink(text) && !isNumber && (value.StartsWithISODate(text) || value.IsDate(text))
	switch {
	case isLink(text) && (imageAddress.MatchString(text) || imageName.MatchString(path)):
		return image
	case isLink(text):
		return link
	case isNumber:
		return number
	case value.IsPriceOrRange(text):
		return price
	case value.IsRelativeTime(text), isDate && updateName.MatchString(path):
		return timestamp
	case isDate:
		return date
	case value.IsQuantity(text):
		return number
	case strings.IndexFunc(text, isOutsideCodes) < 0:
		return code
	}
	return prose
}

func isLink(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "/")
}

// isOutsideCodes also takes every letter beyond ASCII, since many scripts write whole sentences without a space.
func isOutsideCodes(r rune) bool { return r <= ' ' || r > '~' }

func (c *column) isAddress() bool { return c.kind() == link || c.kind() == image }

func (c *column) isText() bool { return c.kind() == prose || c.kind() == code }
