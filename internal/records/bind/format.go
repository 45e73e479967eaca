package bind

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A format is a way in which a page writes a value. It writes "" for a value that it does not apply to.
type format struct {
	name  string
	write func(gjson.Result) string
	plain bool // it keeps the whole value, in a spelling that every type reads
	// converts is set if a reader could not take the result from the value at sight, as with cents or Unix time.
	converts bool
	// A rare format mostly writes what a common one does. It is used only if no common format fits, because
	// a formula refuses every record on which two of its rules disagree.
	rare bool
}

// formatsFor returns the formats that may have put a value into a text.
func formatsFor(path jsonpath.Path, leaf gjson.Result, shown string, cleanMarkup func(string) string) []format {
	if cleanMarkup != nil {
		return []format{{name: "markup", plain: true, write: func(v gjson.Result) string { return cleanMarkup(parsed(v.Str, dom.InnerHTML)) }}}
	}
	formats := []format{{name: "text", plain: leaf.Type != gjson.Number, write: cleaned}}
	if leaf.Type == gjson.String {
		formats = append(formats,
			format{name: "text of markup", converts: true, write: func(v gjson.Result) string { return value.Clean(parsed(jsonpath.Text(v), dom.Text)) }},
			format{name: "link in markup", plain: true, converts: true, write: func(v gjson.Result) string { return addressIn(v.Str, "a", href) }},
			format{name: "image in markup", plain: true, converts: true, write: func(v gjson.Result) string { return addressIn(v.Str, "img", dom.Image) }},
			format{name: "path", rare: true, write: func(v gjson.Result) string { return url.PathEscape(v.Str) }},
			format{name: "query", rare: true, write: func(v gjson.Result) string { return url.QueryEscape(v.Str) }},
			format{name: "lower", rare: true, write: func(v gjson.Result) string { return strings.ToLower(cleaned(v)) }},
			format{name: "upper", rare: true, write: func(v gjson.Result) string { return strings.ToUpper(cleaned(v)) }})
	}
	if _, isTime := value.Timestamp(jsonpath.Text(leaf)); isTime {
		return append(formats, dateFormats(!value.StartsWithISODate(leaf.Str))...)
	}
	inAddress := strings.Contains(shown, "://") || strings.HasPrefix(shown, "/")
	if amount, isAmount := value.MachineNumber(jsonpath.Text(leaf)); isAmount && !inAddress && !idName.MatchString(path.Name()) {
		return append(formats, amountFormats(amount, shown)...)
	}
	return formats
}

// idName matches the numbers that a page never formats as amounts.
var idName = regexp.MustCompile(`^_?(?i:id|sku|pk|code|year)$|[a-z](Id|ID|_id)$`)

func cleaned(leaf gjson.Result) string { return value.Clean(jsonpath.Text(leaf)) }

// parsed returns what write makes of a text that may hold markup, or the text itself if it holds none.
func parsed(markup string, write func(*html.Node) string) string {
	if strings.ContainsAny(markup, "<&") {
		page, err := dom.ParseFragment(markup, "")
		if err != nil {
			return ""
		}
		markup = write(page.Root())
	}
	return markup
}

// addressIn returns the address of the first element with a tag, in a text that may hold markup. The API of a table
// often sends its cells as HTML.
func addressIn(markup, tag string, address func(*html.Node) string) string {
	if !strings.Contains(markup, "<") {
		return ""
	}
	return parsed(markup, func(root *html.Node) string {
		for n := range dom.Elements(root) {
			if n.Data == tag {
				return address(n)
			}
		}
		return ""
	})
}

func href(n *html.Node) string { return strings.TrimSpace(dom.Attr(n, "href")) }

// shifts are the powers of ten between an API's number and the one that people see: none, cents, thousandths,
// millionths, or a fraction that is shown in percent.
var shifts = []int32{0, -2, -3, -6, 2}

// amountFormats returns the formats of a number whose digits are in the text.
func amountFormats(sample decimal.Decimal, shown string) (formats []format) {
	const maxPlaces = 4
	digits := digitsOf(shown)
	for _, shift := range shifts {
		add := func(name string, f format, write func(decimal.Decimal) string) {
			f.name, f.converts = fmt.Sprintf("e%d %s", shift, name), shift != 0
			f.write = func(leaf gjson.Result) string {
				if amount, ok := value.MachineNumber(jsonpath.Text(leaf)); ok {
					return write(amount.Shift(shift))
				}
				return ""
			}
			formats = append(formats, f)
		}
		add("plain", format{plain: true}, unambiguous)
		for places := range int32(maxPlaces + 1) {
			if !strings.Contains(digits, strings.TrimRight(digitsOf(sample.Shift(shift).StringFixed(places)), "0")) {
				continue
			}
			for _, s := range spellings {
				add(fmt.Sprint(places, s), format{rare: s.rare}, func(d decimal.Decimal) string { return s.spell(d.StringFixed(places)) })
				add(fmt.Sprint("up to ", places, s), format{rare: true}, func(d decimal.Decimal) string { return s.spell(d.Round(places).String()) })
				add(fmt.Sprint("none or ", places, s), format{rare: true}, func(d decimal.Decimal) string {
					return s.spell(strings.TrimSuffix(d.StringFixed(places), "."+strings.Repeat("0", int(places))))
				})
			}
		}
	}
	return formats
}

// unambiguous writes a number so that no locale takes its decimal point for a thousands separator: 1.250 becomes 1.2500.
func unambiguous(amount decimal.Decimal) string {
	text := amount.String()
	if _, fraction, _ := strings.Cut(text, "."); len(fraction) == 3 {
		return text + "0"
	}
	return text
}

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}

// A spelling is a way to write a number's decimal point and thousands separators.
type spelling struct {
	point, separator string
	group            int // digits in a group, but for the last three
	minDigits        int // a shorter number gets no separator
	rare             bool
}

var spellings = []spelling{
	{".", "", 3, 4, false}, {".", ",", 3, 4, false}, {",", "", 3, 4, false}, {",", ".", 3, 4, false}, {",", " ", 3, 4, false},
	{".", " ", 3, 4, true}, {".", "'", 3, 4, true}, {".", "’", 3, 4, true}, {".", ",", 2, 4, true}, {",", ".", 3, 5, true}, {",", " ", 3, 5, true},
}

func (s spelling) spell(plain string) string {
	units, fraction, hasFraction := strings.Cut(plain, ".")
	if first := strings.Count(units, "-"); len(units)-first >= s.minDigits {
		for at := len(units) - 3; at > first; at -= s.group {
			units = units[:at] + s.separator + units[at:]
		}
	}
	if hasFraction {
		return units + s.point + fraction
	}
	return units
}

// The first plainLayouts of dateLayouts are ISO 8601, which every locale reads alike.
const plainLayouts = 3

var dateLayouts = []string{
	time.DateOnly, "2006-01-02 15:04", time.DateTime, "2006/01/02", "1/2/2006", "01/02/2006", "2/1/2006", "02/01/2006", "2.1.2006", "02.01.2006",
	"2 Jan 2006", "02 Jan 2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006", "Mon Jan 02 2006",
}

// dateFormats returns the usual layouts in three time zones: the value's own, UTC, and this machine's, which Chrome uses.
func dateFormats(fromUnixTime bool) (formats []format) {
	for _, zone := range []*time.Location{nil, time.UTC, time.Local} {
		for i, layout := range dateLayouts {
			formats = append(formats, format{name: fmt.Sprint(layout, zone == nil, zone), plain: i < plainLayouts, converts: fromUnixTime, write: func(leaf gjson.Result) string {
				moment, ok := value.Timestamp(jsonpath.Text(leaf))
				if !ok {
					return ""
				}
				if zone != nil {
					moment = moment.In(zone)
				}
				return moment.Format(layout)
			}})
		}
	}
	return formats
}
