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

// An inlineScript is a script element whose source stands in the page itself.
type inlineScript struct {
	id, kind string // its id and type attributes
	source   string
	isJSON   bool
}

func inlineScripts(page string) (elements []inlineScript) {
	tokens := html.NewTokenizer(strings.NewReader(page))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind != html.StartTagToken {
			continue
		}
		if tag := tokens.Token(); tag.Data == "script" && tokens.Next() == html.TextToken {
			source := strings.TrimSpace(string(tokens.Text()))
			elements = append(elements, inlineScript{attribute(tag, "id"), attribute(tag, "type"), source, jsonpath.Valid(source)})
		}
	}
	return elements
}

// namedValues builds an object in which a name that comes again is numbered: data, data-2, data-3.
type namedValues struct {
	jsonpath.Object
	count map[string]int
}

func (n *namedValues) add(name, raw string) {
	if n.count == nil {
		n.count = map[string]int{}
	}
	if n.count[name]++; n.count[name] > 1 {
		name += "-" + strconv.Itoa(n.count[name])
	}
	n.Add(name, raw)
}

// Scripts returns the JSON in a page's script elements, as one object. Each value is named by its element's id, the
// variable that it is assigned to, or its type. Such names stay the same from page to page, while positions do not.
func Scripts(page string) string { return jsonIn(inlineScripts(page)) }

func jsonIn(elements []inlineScript) string {
	var found namedValues
	for _, element := range elements {
		if element.isJSON {
			found.add(cmp.Or(element.id, gjson.Get(element.source, `\@type`).Str, element.kind, "script"), element.source)
			continue
		}
		source := parsedText.ReplaceAllStringFunc(element.source, func(call string) string {
			return gjson.Parse(call[len("JSON.parse(") : len(call)-1]).Str
		})
		values, _ := scan(source) // a script is bound to have brackets that are not JSON
		for _, v := range values {
			if name := assignedTo.FindStringSubmatch(source[max(0, v.at-nameLookback):v.at]); name != nil {
				found.add(name[1], v.raw)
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
