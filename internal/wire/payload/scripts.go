package payload

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

var (
	assignedTo = regexp.MustCompile(`([\w$]+)["'\]\s]*[=:(]\s*$`)
	parsedText = regexp.MustCompile(`JSON\.parse\(("(?:[^"\\]|\\.)*")\)`)
)

// nameLookback is how many bytes before a value are searched for the variable that it is assigned to.
const nameLookback = 80

// Scripts returns the JSON in a page's script elements, as one object. Each value is named by its element's id, the
// variable that it is assigned to, or its type. Such names stay the same from page to page, while positions do not.
func Scripts(page string) string {
	var found jsonpath.Object
	count := map[string]int{}
	add := func(name, raw string) {
		count[name]++
		if count[name] > 1 {
			name += "-" + strconv.Itoa(count[name])
		}
		found.Add(name, raw)
	}
	tokens := html.NewTokenizer(strings.NewReader(page))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind != html.StartTagToken {
			continue
		}
		tag := tokens.Token()
		if tag.Data != "script" || tokens.Next() != html.TextToken {
			continue
		}
		source := strings.TrimSpace(string(tokens.Text()))
		if jsonpath.Valid(source) {
			add(cmp.Or(attribute(tag, "id"), gjson.Get(source, `\@type`).Str, attribute(tag, "type"), "script"), source)
			continue
		}
		source = parsedText.ReplaceAllStringFunc(source, func(call string) string {
			return gjson.Parse(call[len("JSON.parse(") : len(call)-1]).Str
		})
		values, _ := scan(source) // a script is bound to have brackets that are not JSON
		for _, v := range values {
			if name := assignedTo.FindStringSubmatch(source[max(0, v.at-nameLookback):v.at]); name != nil {
				add(name[1], v.raw)
			}
		}
	}
	return found.String()
}

func attribute(tag html.Token, name string) string {
	for _, attr := range tag.Attr {
		if attr.Key == name {
			return attr.Val
		}
	}
	return ""
}
