package pager

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// Submit is what pressing a control adds to the form that it posts.
type Submit struct {
	Name   string      // by which the server knows the control
	Fields []dom.Field // that the control sets
	// Scripted is set if an unknown script handles the control, so that only a browser can tell what it sends.
	Scripted bool
}

var (
	// webFormsEvent matches __doPostBack('target','argument'), also inside a string, and its form for validated pages.
	webFormsEvent = regexp.MustCompile(`(?:__doPostBack|WebForm_PostBackOptions)\(\s*\\?['"]([^'"\\]+)\\?['"]\s*,\s*\\?['"]([^'"\\]*)\\?['"]`)
	// facesCommand matches the parameters of a command link, as Mojarra and PrimeFaces write them.
	facesCommand   = regexp.MustCompile(`(?:cljs|addSubmitParam)\([^{]*\{([^}]*)\}`)
	facesParameter = regexp.MustCompile(`\\?'([^'\\]*)\\?'\s*:\s*\\?'([^'\\]*)\\?'`)
)

const eventArgument = "__EVENTARGUMENT"

// submitOf reads what a control sends.
func submitOf(n *html.Node) Submit {
	script, name, kind := dom.Attr(n, "onclick")+dom.Attr(n, "href"), dom.Attr(n, "name"), dom.InputType(n)
	submitsItself := (kind == "submit" || kind == "image") && !strings.Contains(script, "__doPostBack")
	if event := webFormsEvent.FindStringSubmatch(script); event != nil && !submitsItself {
		return Submit{Name: event[1], Fields: []dom.Field{{Name: "__EVENTTARGET", Value: event[1]}, {Name: eventArgument, Value: event[2]}}}
	}
	submit := Submit{Name: cmp.Or(name, dom.Attr(n, "id"))}
	switch command := facesCommand.FindStringSubmatch(script); {
	case command != nil:
		for _, parameter := range facesParameter.FindAllStringSubmatch(command[1], -1) {
			submit.Fields = append(submit.Fields, dom.Field{Name: parameter[1], Value: parameter[2]})
		}
	case !submitsItself:
		submit.Scripted = true
	case name == "":
	case kind == "image": // it sends the point that was clicked
		submit.Fields = []dom.Field{{Name: name + ".x", Value: "1"}, {Name: name + ".y", Value: "1"}}
	default:
		submit.Fields = []dom.Field{{Name: name, Value: dom.Attr(n, "value")}}
	}
	return submit
}

// gridPage returns the page that a control of ASP.NET's GridView asks for, such as "3" or "Next", or "".
func (s Submit) gridPage() string {
	for _, field := range s.Fields {
		if page, ok := strings.CutPrefix(field.Value, "Page$"); ok && field.Name == eventArgument {
			return page
		}
	}
	return ""
}

// isButtonOrScriptLink reports whether an element may post a form when it is pressed. It may be disabled.
func isButtonOrScriptLink(n *html.Node) bool {
	if n.Data != "a" {
		return slices.Contains([]string{"submit", "image", "button"}, dom.InputType(n))
	}
	href := strings.TrimSpace(dom.Attr(n, "href"))
	return href == "" || href[0] == '#' || strings.HasPrefix(strings.ToLower(href), "javascript:") || dom.HasAttr(n, "onclick")
}

var doesNothing = regexp.MustCompile(`^\s*return false\b`)

func isEnabled(n *html.Node) bool {
	isBareAnchor := n.Data == "a" && !dom.HasAttr(n, "href") && !dom.HasAttr(n, "onclick")
	return !isBareAnchor && !disabled(n) && !doesNothing.MatchString(dom.Attr(n, "onclick"))
}

// captionOf returns the text of a link or a button. An input has it in its value.
func captionOf(n *html.Node) string {
	switch {
	case dom.InputType(n) == "image":
		return html.UnescapeString(dom.Attr(n, "alt")) // a GridView escapes its default caption, "&gt;", once more
	case n.Data == "input":
		return strings.TrimSpace(dom.Attr(n, "value"))
	}
	return dom.Text(n)
}

// formOf returns the form that a control belongs to, or nil.
func formOf(page *dom.Page, control *html.Node) *html.Node {
	forms := page.Find("form").Nodes
	if id := dom.Attr(control, "form"); id != "" {
		forms = slices.DeleteFunc(forms, func(form *html.Node) bool { return dom.Attr(form, "id") != id })
	} else if at := slices.IndexFunc(forms, func(form *html.Node) bool { return within(control, setOf([]*html.Node{form})) }); at >= 0 {
		return forms[at]
	}
	if len(forms) == 1 {
		return forms[0]
	}
	return nil
}
