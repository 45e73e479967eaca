package dom

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

// Field is a name and a value that a form sends.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// InputType returns the type of an input or a button, in lower case, and "" for any other element.
func InputType(n *html.Node) string {
	switch n.Data {
	case "input":
		return strings.ToLower(cmp.Or(Attr(n, "type"), "text"))
	case "button":
		return strings.ToLower(cmp.Or(Attr(n, "type"), "submit"))
	}
	return ""
}

// Fields returns what the inputs inside an element send if nobody has touched them. Buttons are left out.
func Fields(form *html.Node) (fields []Field) {
	for n := range form.Descendants() {
		if name := Attr(n, "name"); n.Type == html.ElementNode && name != "" && !HasAttr(n, "disabled") {
			for _, value := range sentValues(n) {
				fields = append(fields, Field{name, value})
			}
		}
	}
	return fields
}

func sentValues(n *html.Node) []string {
	switch kind := InputType(n); {
	case n.Data == "select":
		return selectedValues(n)
	case n.Data == "textarea" && n.FirstChild != nil:
		return []string{strings.ReplaceAll(n.FirstChild.Data, "\n", "\r\n")}
	case n.Data == "textarea":
		return []string{""}
	case kind == "checkbox", kind == "radio":
		if HasAttr(n, "checked") {
			return []string{cmp.Or(Attr(n, "value"), "on")}
		}
	case n.Data == "input" && !slices.Contains([]string{"submit", "image", "button", "reset", "file"}, kind):
		return []string{Attr(n, "value")}
	}
	return nil
}

func selectedValues(list *html.Node) []string {
	var all, selected []string
	for option := range list.Descendants() {
		if option.Type != html.ElementNode || option.Data != "option" || HasAttr(option, "disabled") {
			continue
		}
		value := Attr(option, "value")
		if !HasAttr(option, "value") {
			value = Text(option)
		}
		if all = append(all, value); HasAttr(option, "selected") {
			selected = append(selected, value)
		}
	}
	if len(selected) > 0 || HasAttr(list, "multiple") {
		return selected
	}
	return all[:min(len(all), 1)]
}

// Overlay returns the fields with the newer ones in place of all that have their names.
func Overlay(fields, newer []Field) []Field {
	isReplaced := map[string]bool{}
	for _, field := range newer {
		isReplaced[field.Name] = true
	}
	return append(slices.DeleteFunc(slices.Clone(fields), func(f Field) bool { return isReplaced[f.Name] }), newer...)
}

// EncodeForm returns the body that a form with these fields posts from a page in a charset.
func EncodeForm(fields []Field, charset string) string {
	escape := url.QueryEscape
	if legacy, err := htmlindex.Get(charset); err == nil && IsLegacyCharset(charset) {
		escape = func(text string) string {
			// A character that the charset lacks is sent as a character reference, so encoding cannot fail.
			encoded, _ := encoding.HTMLEscapeUnsupported(legacy.NewEncoder()).String(text)
			return url.QueryEscape(encoded)
		}
	}
	pairs := make([]string, len(fields))
	for i, field := range fields {
		pairs[i] = escape(field.Name) + "=" + escape(field.Value)
	}
	return strings.Join(pairs, "&")
}
