package payload

import (
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A partial response has pieces of HTML for a script to put into the page, and new values for its form's hidden
// fields. JavaServer Faces and others send it as XML, and ASP.NET's UpdatePanel as a "delta". Both are read as
// one HTML fragment: the pieces, and a hidden input for each value.

var (
	errPartialDamaged = errors.New("its update of the page is cut short or damaged")
	errPartialNoHTML  = errors.New("it updates no part of the page")
)

// IsPartial reports whether a response is a partial one, whose HTML only [Markup] can give.
func IsPartial(response message.Response) bool { return isPartial(bodyOf(response)) }

// Markup returns the HTML in a response: that of a partial response, or else the response's own text.
func Markup(response message.Response) (markup string, partial bool, err error) {
	b := bodyOf(response)
	if !isPartial(b) {
		return b.untrimmed, false, nil
	}
	markup, err = partialMarkup(b)
	return markup, true, err
}

func isPartial(b body) bool { return isDelta(b.text) || isXMLAroundHTML(b) }

func decodePartial(b body) (_ string, err error) {
	if b.text, err = partialMarkup(b); err != nil {
		return "", err
	}
	return decodeHTML(b)
}

func partialMarkup(b body) (string, error) {
	var f fragment
	read := f.readXML
	if isDelta(b.text) {
		read = f.readDelta
	}
	if err := read(b.text); err != nil {
		return "", err
	}
	// An answer that only renews the form's state must not pass for an empty batch, which would end the list.
	if !f.hasPiece {
		return "", errPartialNoHTML
	}
	return f.markup.String(), nil
}

// A fragment gathers the parts of a partial response.
type fragment struct {
	markup   strings.Builder
	hasPiece bool // even an empty one
}

var startsWithRow = regexp.MustCompile(`(?i)^(\s|<!--.*?-->)*<(tr|tbody|thead)[\s>]`)

func (f *fragment) addPiece(piece string) {
	// An HTML parser drops the tags of rows that follow other elements and have no table around them.
	if startsWithRow.MatchString(piece) {
		piece = "<table>" + piece + "</table>"
	}
	f.markup.WriteString(piece)
	f.hasPiece = true
}

func (f *fragment) addField(name, value string) {
	fmt.Fprintf(&f.markup, `<input type="hidden" name="%s" value="%s">`, html.EscapeString(name), html.EscapeString(value))
}

// deltaEntry matches the head of an entry in a delta, which is a series of length|type|id|content|.
var deltaEntry = regexp.MustCompile(`^(\d{1,9})\|([A-Za-z]+|#)\|([^|]*)\|`)

// deltaStart tells a delta from other texts with bars in them, by the types of entry that come first.
var deltaStart = regexp.MustCompile(`^\d{1,9}\|(#|updatePanel|hiddenField|pageRedirect|error)\|`)

func isDelta(text string) bool { return deltaStart.MatchString(text) }

func (f *fragment) readDelta(text string) error {
	for text != "" {
		head := deltaEntry.FindStringSubmatch(text)
		if head == nil {
			return errPartialDamaged
		}
		length, _ := strconv.Atoi(head[1]) // nine digits always fit
		content, rest := cutUTF16(text[len(head[0]):], length)
		var isClosed bool
		if text, isClosed = strings.CutPrefix(rest, "|"); !isClosed {
			return errPartialDamaged
		}
		switch kind, id := head[2], head[3]; kind {
		case "updatePanel":
			f.addPiece(content)
		case "hiddenField":
			f.addField(id, content)
		case "error", "pageRedirect":
			return refusal(kind)
		}
	}
	return nil
}

// cutUTF16 cuts a text after so many UTF-16 code units, which is how .NET and JavaScript count.
func cutUTF16(text string, units int) (before, after string) {
	for at, r := range text {
		if units <= 0 {
			return text[:at], text[at:]
		}
		units -= utf16.RuneLen(r)
	}
	return text, ""
}

func refusal(kind string) error {
	return fmt.Errorf("it has %q in place of an update of the page", kind)
}

var (
	xmlRoot = regexp.MustCompile(`^(<\?xml[^>]*>\s*)?<([\w:.-]+)`)
	// wrappedHTML matches the start of an element's text if that is CDATA or an escaped tag.
	wrappedHTML = regexp.MustCompile(`>\s*(<!\[CDATA\[|&lt;\w)`)
	// ownHTML matches tags that show a document to be HTML itself.
	ownHTML = regexp.MustCompile(`(?i)<(html|body|div|ul|li|table|tr|article|section|p|a|span|svg)[\s>]`)
)

// isXMLAroundHTML reports whether the body is XML whose elements hold HTML as their text. XHTML is not.
func isXMLAroundHTML(b body) bool {
	root := xmlRoot.FindStringSubmatch(b.text)
	if root == nil {
		return false
	}
	if root[2] == "partial-response" {
		return true
	}
	if isDeclaredXML := root[1] != "" || strings.HasSuffix(b.mediaType, "/xml"); !isDeclaredXML {
		return false
	}
	wrapped := wrappedHTML.FindStringIndex(b.text)
	return wrapped != nil && !ownHTML.MatchString(b.text[:wrapped[0]+1])
}

// maxXMLDepth bounds the memory for open elements. A partial response has three or four levels.
const maxXMLDepth = 512

func (f *fragment) readXML(text string) error {
	decoder := newXMLDecoder(text)
	var innermost *xml.StartElement // nil once an element has closed, since only one without children has a value
	var content strings.Builder
	for depth := 0; depth <= maxXMLDepth; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return errPartialDamaged
		}
		switch token := token.(type) {
		case xml.StartElement:
			depth, innermost = depth+1, &token
			content.Reset()
		case xml.CharData:
			content.Write(token)
		case xml.EndElement:
			name := token.Name.Local
			isBlank := innermost != nil && len(innermost.Attr) == 0 && strings.Trim(content.String(), "0 \r\n\t") == ""
			if (name == "error" || name == "redirect") && !isBlank {
				return refusal(name)
			}
			if innermost != nil {
				f.addElement(*innermost, content.String())
			}
			depth, innermost = depth-1, nil
		}
	}
	return errPartialDamaged
}

// facesField matches the id under which Faces updates a hidden field, as in j_id1:jakarta.faces.ViewState:0.
var facesField = regexp.MustCompile(`(?:javax|jakarta)\.faces\.(?:ViewState|ClientWindow)`)

// scriptElements hold code or its arguments, in Faces and in Wicket.
var scriptElements = []string{"eval", "extension", "evaluate", "priority-evaluate", "header-contribution"}

func (f *fragment) addElement(element xml.StartElement, content string) {
	field := ""
	for _, attr := range element.Attr {
		if attr.Name.Local == "id" {
			field = facesField.FindString(attr.Value)
		}
	}
	switch name, trimmed := element.Name.Local, strings.TrimSpace(content); {
	case slices.Contains(scriptElements, name), name == "changes":
	case field != "":
		f.addField(field, trimmed)
	case trimmed == "" || trimmed[0] == '<' || name == "update":
		f.addPiece(content)
	default:
		f.addField(name, trimmed) // such as a cursor beside the HTML
	}
}
