package recipe

import (
	"html"
	"math/big"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/wire/leaf"
)

// Conversion turns a value of an answer into the value that the next request wants.
type Conversion string

// Conversions lists every conversion. The first leaves the value as it is.
var Conversions = slices.Concat([]Conversion{"", "unix", "unix_ms", "minus_one", "plus_one"}, escapings)

// Apply returns the converted value, or "" if the value is not of the right kind.
func (c Conversion) Apply(value string) string {
	switch c {
	case decodeURIComponent:
		return leaf.Unescape(value, false)
	case decodeHTML:
		return html.UnescapeString(value)
	case "unix", "unix_ms":
		moment, err := time.Parse(time.RFC3339, value)
		if err != nil {
			moment, err = time.Parse("2006-01-02T15:04:05", strings.Replace(value, " ", "T", 1))
		}
		if err != nil {
			return ""
		}
		if c == "unix" {
			return strconv.FormatInt(moment.Unix(), 10)
		}
		return strconv.FormatInt(moment.UnixMilli(), 10)
	case "minus_one", "plus_one":
		n, ok := new(big.Int).SetString(value, 10)
		if !ok {
			return ""
		}
		if c == "minus_one" {
			return n.Sub(n, big.NewInt(1)).String()
		}
		return n.Add(n, big.NewInt(1)).String()
	}
	return value
}

// endMarkers are what APIs send in place of a cursor when there is no next batch.
var endMarkers = []string{"false", "0", "-1", "{}", "[]"}

// isSelectedLink reports whether the next request's address is that of a link which a selector finds.
func (c Carry) isSelectedLink() bool {
	return c.At == leaf.URL && strings.HasPrefix(string(c.From), "href.")
}

// Take returns the carried value for the request that follows the answer, or "" if there is none.
func (c Carry) Take(a *Answer) string {
	value := a.Value(c.From)
	if !c.From.InLastRecord() && slices.Contains(endMarkers, value) {
		return ""
	}
	if c.Part != "" {
		value = leaf.Index(leaf.In(value))[c.Part].Value
	}
	value = c.As.Apply(value)
	if c.At != leaf.URL || value == "" {
		return value
	}
	base, err := url.Parse(a.URL)
	if err != nil {
		return value
	}
	if resolved, err := base.Parse(value); err == nil {
		resolved.Fragment = ""
		return resolved.String()
	}
	return value
}
