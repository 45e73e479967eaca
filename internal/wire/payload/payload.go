// Package payload finds the data in an answer, however it is wrapped, and gives it as one JSON document.
// Start with [Decode]. It does not look for the records in that document; package recipe does.
//
//	plain JSON, JSONP, a guard prefix, a socket frame   that value
//	several values in one body                          an array of them
//	numbered rows, as React's server actions send       an object, by row
//	turbo-stream, devalue, MessagePack, CBOR            the value that was encoded
//	XML                                                 its elements, under "xml"
//	HTML inside XML, or in an UpdatePanel's delta       the same as for that HTML
//	HTML                                                {"html": the text, "scripts": their JSON, "state": their other data}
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

// Places in the document of an HTML answer.
const (
	HTML  jsonpath.Path = "$.html"  // its text
	State jsonpath.Path = "$.state" // the data in its scripts that is not plain JSON
	// NuxtTable is Nuxt's data while it is still flattened. It looks like a long list, but its value is under [State].
	NuxtTable jsonpath.Path = "$.scripts." + nuxtScriptID
)

var (
	errTruncated = errors.New("its JSON is cut short")
	errDamaged   = errors.New("its JSON is damaged")
	errNoData    = errors.New("it holds neither JSON nor HTML")
	// errOtherFormat is for a body that only began like a format.
	errOtherFormat = errors.New("it is in another format")
	errTooDeep     = hint.Wrap(cause.TooLarge.Errorf("its JSON is nested more than %d levels deep", jsonpath.MaxDepth),
		"if the page shows the records, read its cards: give card in a profile, and add "+hint.ModeBrowser)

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
	name    string // "" if the records stand in the body as JSON
	matches func(body) bool
	decode  func(body) (document string, _ error)
}

// formats are tried in order. The first that matches decodes the body, unless it then returns errOtherFormat.
var formats = []format{
	{"CBOR", isCBOR, decodeCBOR},
	{"MessagePack", isMessagePack, decodeMessagePack},
	{"MessagePack or CBOR", mayBeBinary, decodeUndeclaredBinary},
	{"turbo-stream", isTurbo2, decodeTurbo2},
	{"SvelteKit's data", isSvelteKit, decodeSvelteKit},
	{"devalue", isDevalue, decodeDevalue},
	{"", isJSON, func(b body) (string, error) { return b.text, nil }},
	{"XML", isXML, decodeXML},
	{"a partial response", isPartial, decodePartial},
	{"", isHTML, decodeHTML},
	{"", isRows, decodeRows},
	{"turbo-stream", mayBeTurbo3, decodeTurbo3},
}

func decode(response message.Response) (document, formatName string, _ error) {
	b := bodyOf(response)
	for _, f := range formats {
		if !f.matches(b) {
			continue
		}
		if document, err := f.decode(b); !errors.Is(err, errOtherFormat) {
			return document, f.name, err
		}
	}
	document, err := decodeValues(b)
	return document, "", err
}

// Decode returns the data in a response as one JSON document.
func Decode(response message.Response) (gjson.Result, error) {
	document, _, err := decode(response)
	if err != nil {
		return gjson.Result{}, err
	}
	return gjson.Parse(document), nil
}

// EncodingAt names the encoding that the value at a path has in a response. It returns "" for plain JSON, also if that
// stands in a script element or in React's rows.
func EncodingAt(path jsonpath.Path, response message.Response) string {
	if strings.HasPrefix(bodyOf(response).text, "<") && path.Within(State) {
		return "a script's own notation"
	}
	_, name, _ := decode(response)
	return name
}

// IsTruncated reports whether a body breaks off in the middle of its JSON.
func IsTruncated(body []byte) bool {
	_, err := Decode(message.Response{Body: body})
	return errors.Is(err, errTruncated)
}

func isJSON(b body) bool { return !isStream(b) && jsonpath.Valid(b.text) }

func isHTML(b body) bool { return !isStream(b) && (b.text == "" || b.text[0] == '<') }

func decodeHTML(b body) (string, error) { return htmlDocument(b.text).String(), nil }

func htmlDocument(markup string) *jsonpath.Object {
	elements := inlineScripts(markup)
	scripts := jsonIn(elements)
	document := &jsonpath.Object{}
	document.Add("html", jsonpath.Quote(markup))
	document.Add("scripts", scripts)
	if state := stateIn(elements, gjson.Parse(scripts)); state != "{}" {
		document.Add("state", state)
	}
	return document
}
