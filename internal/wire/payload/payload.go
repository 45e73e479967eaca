// Package payload finds the data in an answer, however it is wrapped, and gives it as one JSON document.
// Start with [Decode]. It does not look for the records in that document; package recipe does.
//
//	plain JSON, JSONP, a guard prefix, a socket frame   that value
//	several values in one body                          an array of them
//	numbered rows, as React's server actions send       an object, by row
//	HTML                                                {"html": the text, "scripts": {by id or name: their JSON}}
package payload

import (
	"encoding/json"
	"errors"
	"io"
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

// streamSeparators may follow the last value of a stream. \x1e is the record separator of RFC 7464.
const streamSeparators = "{}[], \t\r\n\x1e"

// maxGuardLength spares searching a whole body for a hijackGuard.
const maxGuardLength = 20

// Decode returns the data in a response as one JSON document.
func Decode(response message.Response) (gjson.Result, error) {
	whole := strings.TrimLeftFunc(response.Text(), unicode.IsSpace)
	guard := hijackGuard.FindString(whole[:min(len(whole), maxGuardLength)])
	whole = whole[len(guard):]
	text := strings.TrimRightFunc(whole, unicode.IsSpace)
	mediaType := response.MediaType()
	isStream := strings.Contains(mediaType, "ndjson") || strings.Contains(mediaType, "jsonl") || strings.Contains(mediaType, "json-seq")
	switch {
	case !isStream && jsonpath.Valid(text):
		return gjson.Parse(text), nil
	case !isStream && (text == "" || text[0] == '<'):
		return gjson.Parse(`{"html":` + jsonpath.Quote(text) + `,"scripts":` + Scripts(text) + `}`), nil
	case rowStart.MatchString(text):
		document, err := decodeRows(whole) // untrimmed, since the stated length of a text row counts its trailing spaces
		return gjson.Parse(document), err
	}
	values, err := scan(text)
	switch {
	case err != nil:
		return gjson.Result{}, err
	case isStream && strings.Trim(textAfter(values, text), streamSeparators) != "": // an error message may have ended the stream
		return gjson.Result{}, errDamaged
	case len(values) == 0 && !isStream:
		return gjson.Result{}, errNoData
	case len(values) == 1 && !isStream:
		return gjson.Parse(values[0].raw), nil
	}
	raws := make([]string, len(values))
	for i, v := range values {
		raws[i] = v.raw
	}
	return gjson.Parse("[" + strings.Join(raws, ",") + "]"), nil
}

// IsTruncated reports whether a body breaks off in the middle of its JSON.
func IsTruncated(body []byte) bool {
	_, err := Decode(message.Response{Body: body})
	return errors.Is(err, errTruncated)
}

// A value is an object or array found in a text.
type value struct {
	raw string
	at  int // its offset in the text
}

// textAfter returns what follows the last of a text's values.
func textAfter(values []value, text string) string {
	if len(values) == 0 {
		return text
	}
	last := values[len(values)-1]
	return text[last.at+len(last.raw):]
}

// scan finds the JSON objects and arrays in a text. It returns an error if one is truncated or damaged,
// so that the values inside or around that one are not taken for the whole answer.
func scan(text string) (values []value, damage error) {
	for at := 0; ; {
		skip := strings.IndexAny(text[at:], "{[")
		if skip < 0 {
			return values, damage
		}
		at += skip
		var raw json.RawMessage
		err := json.NewDecoder(strings.NewReader(text[at:])).Decode(&raw)
		end := at + max(len(raw), 1)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			end = at + max(int(syntax.Offset)-1, 1)
		}
		parsed := text[at:end] // the value, or as much of it as was valid
		// An empty {} or [] is usually part of a script. It counts only as the sole value, as in callback([]);
		isSoleValue := len(values) == 0 && strings.TrimLeft(text[end:], " );\n") == ""
		switch {
		case errors.Is(err, io.ErrUnexpectedEOF):
			return values, errTruncated
		case jsonpath.TooDeep(parsed):
			return values, errTooDeep
		case err != nil:
			if strings.ContainsAny(parsed[1:], ":,[{") { // a script's brackets fail at their first word, and are no damage
				damage = errDamaged
			}
		case len(parsed) > len("{}") || isSoleValue:
			values = append(values, value{parsed, at})
		}
		at = end
	}
}
