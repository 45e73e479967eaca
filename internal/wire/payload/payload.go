// Package payload finds the data in an answer, however it is wrapped, and gives it as one JSON document.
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
	errCut    = errors.New("its JSON is cut short")
	errBroken = errors.New("its JSON is damaged")
	errNoData = errors.New("it holds neither JSON nor HTML")
	errDeep   = hint.Wrap(cause.TooLarge.Errorf("its JSON is nested more than %d levels deep", jsonpath.MaxDepth),
		"if the page shows the records, read its cards: give card in a profile, and add --mode browser")

	guard = regexp.MustCompile(`^(\)\]\}',?|while\s*\(\w+\);|for\s*\(;;\);|\{\}\s*&&)`)
)

// Decode returns the document of an answer.
func Decode(response message.Response) (gjson.Result, error) {
	whole := strings.TrimLeftFunc(response.Text(), unicode.IsSpace)
	whole = whole[len(guard.FindString(whole[:min(len(whole), 20)])):]
	text := strings.TrimRightFunc(whole, unicode.IsSpace)
	mediaType := response.MediaType()
	byLine := strings.Contains(mediaType, "ndjson") || strings.Contains(mediaType, "jsonl") || strings.Contains(mediaType, "json-seq")
	switch {
	case !byLine && jsonpath.Valid(text):
		return gjson.Parse(text), nil
	case !byLine && (text == "" || text[0] == '<'):
		return gjson.Parse(`{"html":` + jsonpath.Quote(text) + `,"scripts":` + Scripts(text) + `}`), nil
	case rowStart.MatchString(text):
		document, err := rows(whole) // a text's length counts the spaces at its end
		return gjson.Parse(document), err
	}
	values, err := scan(text)
	switch {
	case err != nil:
		return gjson.Result{}, err
	case byLine && strings.Trim(after(values, text), "{}[], \t\r\n\x1e") != "": // such as a server's last words
		return gjson.Result{}, errBroken
	case len(values) == 0 && !byLine:
		return gjson.Result{}, errNoData
	case len(values) == 1 && !byLine:
		return gjson.Parse(values[0].raw), nil
	}
	raws := make([]string, len(values))
	for i, v := range values {
		raws[i] = v.raw
	}
	return gjson.Parse("[" + strings.Join(raws, ",") + "]"), nil
}

// A value is an object or array found in a text.
type value struct {
	raw string
	at  int
}

// after returns what follows the last of a text's values.
func after(values []value, text string) string {
	if len(values) == 0 {
		return text
	}
	last := values[len(values)-1]
	return text[last.at+len(last.raw):]
}

// scan finds the objects and arrays in a text. Its error tells of one that is cut or damaged: what lies inside or
// around that must not pass for the whole answer.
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
		switch sound := text[at:end]; {
		case errors.Is(err, io.ErrUnexpectedEOF):
			return values, errCut
		case jsonpath.TooDeep(sound):
			return values, errDeep
		case err != nil:
			if strings.ContainsAny(sound[1:], ":,[{") { // a program's brackets fail at their first word
				damage = errBroken
			}
		case len(sound) > len("{}"), len(values) == 0 && strings.TrimLeft(text[end:], " );\n") == "":
			values = append(values, value{sound, at})
		}
		at = end
	}
}
