package recipe

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

var (
	complaintKey = regexp.MustCompile(`(?i)^(errors?|err|error_?(message|msg|code)|exception|timed_?out)$`)
	partialKey   = regexp.MustCompile(`(?i)^timed_?out$`) // a search that ran out of time sends what it had by then
	anyIndex     = regexp.MustCompile(`\[\d+\]`)
)

// complaintIn returns the key under which an answer says that something went wrong, or "".
// It looks at each object on the way to the records.
func complaintIn(document gjson.Result, records jsonpath.Path) (key string) {
	jsonpath.Walk(document, func(path jsonpath.Path, value gjson.Result) bool {
		name := strings.ToLower(path.Name())
		switch {
		case path == records && value.IsArray(): // which holds only records, and is long
		case leadsTo(string(path), records), leadsTo(anyIndex.ReplaceAllString(string(path), "[*]"), records):
			return true
		case complaintKey.MatchString(name) && !isUnset(value),
			(name == "success" || name == "ok") && value.Type == gjson.False,
			name == "status" && (value.Str == "error" || value.Str == "fail" || value.Type == gjson.Number && value.Int() >= 400):
			key = path.Name()
		}
		return false
	})
	return key
}

func leadsTo(path string, records jsonpath.Path) bool {
	rest, ok := strings.CutPrefix(string(records), path)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

func isUnset(value gjson.Result) bool {
	text := jsonpath.Text(value)
	return text == "false" || text == "0" || strings.Trim(text, "[]{} \t\r\n") == ""
}
