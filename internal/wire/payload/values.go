package payload

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// streamSeparators may follow the last value of a stream. \x1e is the record separator of RFC 7464.
const streamSeparators = "{}[], \t\r\n\x1e"

// isStream reports whether the body is declared to have any number of JSON values, as NDJSON is.
func isStream(b body) bool {
	return strings.Contains(b.mediaType, "ndjson") || strings.Contains(b.mediaType, "jsonl") || strings.Contains(b.mediaType, "json-seq")
}

// decodeValues returns the JSON value that stands among other text, as in JSONP, or an array if there are several.
// A stream always gives an array.
func decodeValues(b body) (string, error) {
	values, err := scan(b.text)
	switch {
	case err != nil:
		return "", err
	case isStream(b) && strings.Trim(textAfter(values, b.text), streamSeparators) != "": // an error message may have ended the stream
		return "", errDamaged
	case len(values) == 0 && !isStream(b):
		return "", errNoData
	case len(values) == 1 && !isStream(b):
		return values[0].raw, nil
	}
	raws := make([]string, len(values))
	for i, v := range values {
		raws[i] = v.raw
	}
	return arrayOf(raws), nil
}

func arrayOf(raws []string) string { return "[" + strings.Join(raws, ",") + "]" }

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
