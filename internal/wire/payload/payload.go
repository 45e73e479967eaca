// Package payload finds the data in an answer, however it is wrapped, and gives it as one JSON document.
// Start with [Decode]. It does not look for the records in that document; package recipe does.
//
//	plain JSON, JSONP, a guard prefix, a socket frame   that value
//	several values in one body                          an array of them
//	numbered rows, as React's server actions send       an object, by row
//	HTML inside XML, or in an UpdatePanel's delta       the same as for that HTML
//	HTML                                                {"html": the text, "scripts": {by id or name: their JSON}}
package payload

import (
	"errors"
	"regexp"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// HTML is where the document of an HTML answer has its text.
const HTML jsonpath.Path = "$.html"

var (
	errTruncated = errors.New("its JSON is cut short")
	errDamaged   = errors.New("its JSON is damaged")
	errNoData    = errors.New("it holds neither JSON nor HTML")
	errTooDeep   = hint.Wrap(cause.TooLarge.Errorf("its JSON is nested more than %d levels deep", jsonpath.MaxDepth),
		"if the page shows the records, read its cards: give card in a profile, and add --mode browser")

	// hijackGuard matches the prefixes that sites put before JSON, so that it cannot be run as a script.
	hijackGuard = regexp.MustCompile(`^(\)\]\}',?|while\s*\(\w+\);|for\s*\(;;\);|\{\}\s*&&)`)
)

// maxGuardLength spares searching a whole body for a hijackGuard.
const maxGuardLength = 20

// A body is an answer's content, in the forms that the formats need.
type body struct {
	mediaType string
	bytes     []byte // as the server sent them
	untrimmed string // as UTF-8, without leading space and a hijackGuard
	text      string // the same without trailing space
}

func bodyOf(response message.Response) body {
	untrimmed := strings.TrimLeftFunc(response.Text(), unicode.IsSpace)
	guard := hijackGuard.FindString(untrimmed[:min(len(untrimmed), maxGuardLength)])
	untrimmed = untrimmed[len(guard):]
	return body{response.MediaType(), response.Body, untrimmed, strings.TrimRightFunc(untrimmed, unicode.IsSpace)}
}

// A format is one way in which answers carry their data.
type format struct {
	name    string
	matches func(body) bool
	decode  func(body) (document string, _ error)
}

// formats are tried in order, and the first that matches decodes the body.
var formats = []format{
	{"JSON", isJSON, func(b body) (string, error) { return b.text, nil }},
	{"a partial response", isPartial, decodePartial},
	{"HTML", isHTML, decodeHTML},
	{"React's rows", isRows, decodeRows},
}

// valuesInText is the format of a body that no other format matches.
var valuesInText = format{name: "JSON", decode: decodeValues}

func formatOf(b body) format {
	for _, f := range formats {
		if f.matches(b) {
			return f
		}
	}
	return valuesInText
}

// Decode returns the data in a response as one JSON document.
func Decode(response message.Response) (gjson.Result, error) {
	b := bodyOf(response)
	document, err := formatOf(b).decode(b)
	if err != nil {
		return gjson.Result{}, err
	}
	return gjson.Parse(document), nil
}

// IsTruncated reports whether a body breaks off in the middle of its JSON.
func IsTruncated(body []byte) bool {
	_, err := Decode(message.Response{Body: body})
	return errors.Is(err, errTruncated)
}

func isJSON(b body) bool { return !isStream(b) && jsonpath.Valid(b.text) }

func isHTML(b body) bool { return !isStream(b) && (b.text == "" || b.text[0] == '<') }

func decodeHTML(b body) (string, error) {
	return `{"html":` + jsonpath.Quote(b.text) + `,"scripts":` + Scripts(b.text) + `}`, nil
}
