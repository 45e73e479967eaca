package recipe

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

var (
	errorKey   = regexp.MustCompile(`(?i)^(errors?|err|error_?(message|msg|code)|exception|timed_?out)$`)
	timeoutKey = regexp.MustCompile(`(?i)^timed_?out$`) // a search that ran out of time sends what it had by then
	anyIndex   = regexp.MustCompile(`\[\d+\]`)
)

// ReportedError returns the key under which an answer without records says that something went wrong, or "".
func ReportedError(document gjson.Result) (key string) { return reportedError(document, jsonpath.Root) }

// reportedError returns the key under which an answer says that something went wrong, or "".
// Many APIs do that with status 200. It looks at each object on the way to the records.
func reportedError(document gjson.Result, records jsonpath.Path) (key string) {
	jsonpath.Walk(document, func(path jsonpath.Path, value gjson.Result) bool {
		inEveryGroup := jsonpath.Path(anyIndex.ReplaceAllString(string(path), "[*]"))
		switch {
		case path == records && value.IsArray(): // the records themselves are not searched
		case records.Within(path), records.Within(inEveryGroup):
			return true
		case meansFailure(strings.ToLower(path.Name()), value):
			key = path.Name()
		}
		return false
	})
	return key
}

func meansFailure(key string, value gjson.Result) bool {
	switch key {
	case "success", "ok":
		return value.Type == gjson.False
	case "status":
		isErrorCode := value.Type == gjson.Number && value.Int() >= http.StatusBadRequest
		return isErrorCode || value.Str == "error" || value.Str == "fail"
	}
	return errorKey.MatchString(key) && !isUnset(value)
}

// isUnset reports whether a value is null, false, 0 or empty.
func isUnset(value gjson.Result) bool {
	text := jsonpath.Text(value)
	return text == "false" || text == "0" || strings.Trim(text, "[]{} \t\r\n") == ""
}
