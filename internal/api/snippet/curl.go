package snippet

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
)

// Curl returns a command for a POSIX shell that asks for the list's first batch.
func Curl(list List) (string, error) {
	r, err := list.sendable()
	if err != nil {
		return "", err
	}
	request, err := r.Ask(recipe.Position{}, list.Session)
	if err != nil {
		return "", err
	}
	lines := []string{"curl " + ShellWord(request.URL), "--silent --show-error --globoff --compressed"}
	if len(r.Session) == 0 { // on a redirect, curl would send a token to any host
		lines[1] += " --location"
	}
	posts := request.Method == http.MethodPost
	curlImpliesMethod := posts || request.Method == http.MethodGet && request.Body == ""
	if !curlImpliesMethod {
		lines = append(lines, "-X "+ShellWord(request.Method))
	}
	for _, name := range slices.Sorted(maps.Keys(request.Headers)) {
		switch value := request.Headers[name]; {
		case !isHeader(name, value): // the session's values have only now been put in
		case value == "":
			lines = append(lines, "-H "+ShellWord(name+";"))
		default:
			lines = append(lines, "-H "+ShellWord(name+": "+value))
		}
	}
	if posts && request.Headers["Content-Type"] == "" {
		lines = append(lines, "-H 'Content-Type:'") // else curl makes one up
	}
	switch {
	case !isPrintable(request.Body):
		// An argument can hold no NUL, and a command's output loses its last line feeds.
		lines[0] = printf(request.Body) + " |\n" + lines[0]
		lines = append(lines, "--data-binary @-")
	case posts || request.Body != "":
		lines = append(lines, "--data-raw "+ShellWord(request.Body))
	}
	return strings.Join(lines, " \\\n  ") + "\n", nil
}

func isPrintable(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) })
}

// ShellWord returns one word whose value is the text.
func ShellWord(text string) string {
	if !isPrintable(text) {
		return `"$(` + printf(text) + `)"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// printf returns a command that writes the text. Not every shell knows $'…'.
func printf(text string) string {
	var format strings.Builder
	for i, b := range []byte(text) {
		switch {
		case b == '\n':
			format.WriteString(`\n`)
		case b == '\r':
			format.WriteString(`\r`)
		case b == '%' || b == '\\':
			format.Write([]byte{b, b})
		case b < ' ' || b > '~' || b == '\'' || b == '-' && i == 0:
			fmt.Fprintf(&format, `\%03o`, b)
		default:
			format.WriteByte(b)
		}
	}
	return "printf '" + format.String() + "'"
}
