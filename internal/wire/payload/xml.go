package payload

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// XML is where the document of an XML answer has its elements:
//
//	<name>Tea</name>                   "name": "Tea"
//	<tea id="7"><name>…</name></tea>   "tea": {"id": "7", "name": …}
//	<price in="EUR">3</price>          "price": "3", "price_in": "EUR"
//	<tag>a</tag><tag>b</tag>           "tag": ["a", "b"]
//	<tag id="1">a</tag><tag>b</tag>    "tag": [{"id": "1", "text": "a"}, "b"]
//
// The document has the keys of an HTML answer too, since the same text may hold the cards' markup.
const XML jsonpath.Path = "$.xml"

// isXML leaves out XHTML, and the partial responses of JavaServer Faces, which hold nothing but markup.
func isXML(b body) bool {
	root := xmlRoot.FindStringSubmatch(b.text)
	if root == nil {
		return strings.HasPrefix(b.text, "<?xml") && !ownHTML.MatchString(b.text[:min(len(b.text), maxPrologLength)])
	}
	isDeclared := root[1] != "" || strings.HasSuffix(b.mediaType, "xml")
	return isDeclared && root[2] != "partial-response" && !ownHTML.MatchString("<"+root[2]+">")
}

// maxPrologLength is enough for the comments, style sheets and document type that may come before the root element.
const maxPrologLength = 1000

func decodeXML(b body) (string, error) {
	tree, err := parseXML(b.text)
	if errors.Is(err, errTooManyValues) {
		return "", err
	} else if err != nil {
		return "", errOtherFormat // it may still do as HTML
	}
	elements, err := tree.value().toJSON(len(b.text))
	if err != nil {
		return "", err
	}
	if isPartial(b) {
		b.text, _ = partialMarkup(b) // without any markup, the elements are all that there is
	}
	document := htmlDocument(b.text)
	document.Add("xml", elements)
	return document.String(), nil
}

// An xmlNode is an element or an attribute.
type xmlNode struct {
	name       xml.Name // Space is the prefix
	text       []byte
	children   []*xmlNode // with the attributes first
	attributes int
	isNull     bool
}

func newXMLDecoder(text string) *xml.Decoder {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return decoder
}

// parseXML returns a node whose only child is the root element.
func parseXML(text string) (*xmlNode, error) {
	decoder, open, values := newXMLDecoder(text), []*xmlNode{{}}, 0
	for len(open) <= maxXMLDepth {
		innermost := open[len(open)-1]
		token, err := decoder.RawToken() // unlike Token, it keeps the prefixes
		if errors.Is(err, io.EOF) && len(open) == 1 && len(innermost.children) == 1 {
			innermost.text = nil
			return innermost, nil
		} else if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if values += 1 + len(token.Attr); values > maxValues {
				return nil, errTooManyValues
			}
			element := newXMLElement(token)
			innermost.children, open = append(innermost.children, element), append(open, element)
		case xml.CharData:
			innermost.text = append(innermost.text, token...)
		case xml.EndElement:
			if token.Name != innermost.name {
				return nil, errDamaged
			}
			open = open[:len(open)-1]
		}
	}
	return nil, errTooDeep
}

// aboutXML has the attributes that, with a prefix, describe the XML and not the data, such as OData's m:type and xml:lang.
var aboutXML = []string{"type", "lang", "base", "space", "schemaLocation", "noNamespaceSchemaLocation"}

// atomTextTypes say in Atom only how an element's content is written.
var atomTextTypes = []string{"text", "html", "xhtml", "application/xml"}

func newXMLElement(start xml.StartElement) *xmlNode {
	element := &xmlNode{name: start.Name}
	for _, attr := range start.Attr {
		switch prefix, name := attr.Name.Space, attr.Name.Local; {
		case prefix == "xmlns", name == "xmlns", prefix != "" && slices.Contains(aboutXML, name):
		case name == "type" && slices.Contains(atomTextTypes, attr.Value):
		case prefix != "" && (name == "nil" || name == "null"):
			element.isNull = attr.Value == "true"
		default:
			element.children = append(element.children, &xmlNode{name: attr.Name, text: []byte(attr.Value)})
			element.attributes++
		}
	}
	return element
}

func (n *xmlNode) trimmedText() string { return strings.TrimSpace(string(n.text)) }

func (n *xmlNode) value() *datum {
	switch {
	case n.isNull:
		return newNull()
	case len(n.children) == 0:
		return newText(n.trimmedText())
	case n.name.Local == "content" && len(n.children) == 1 && n.children[0].name.Local == "properties": // OData's two wrappers
		return n.children[0].value()
	}
	result := groupByName(n.members())
	for i, member := range result.members {
		if len(member.members) == 1 {
			result.members[i] = member.members[0]
		}
	}
	return result
}

func (n *xmlNode) members() (members []namedDatum) {
	count := map[xml.Name]int{}
	for _, child := range n.children {
		count[child.name]++
	}
	for _, child := range n.children {
		name := child.name.Local
		// A prefix is kept only beside the same name without one, as in a feed's <link> and <atom:link>.
		if child.name.Space != "" && count[xml.Name{Local: name}] > 0 {
			name = child.name.Space + "_" + name
		}
		isOneText := count[child.name] == 1 && child.attributes == len(child.children) && child.trimmedText() != ""
		if !isOneText {
			members = append(members, namedDatum{name, child.value()})
			continue
		}
		members = append(members, namedDatum{name, newText(child.trimmedText())})
		for _, attribute := range child.children {
			members = append(members, namedDatum{name + "_" + attribute.name.Local, attribute.value()})
		}
	}
	if text := n.trimmedText(); text != "" {
		members = append(members, namedDatum{"text", newText(text)})
	}
	return members
}

// feedPaths lead to the elements that hold the entries of RSS and Atom.
var feedPaths = []jsonpath.Path{XML + ".rss.channel", XML + ".feed"}

// Lists returns the values at the path of a list of records. XML cannot say that an element is a list, so there one
// element is made a list of one. No element is an empty list only if its parent is empty or a feed, as an error message
// lacks the element too.
func Lists(path jsonpath.Path, document gjson.Result) []gjson.Result {
	found := path.All(document)
	if !path.Within(XML) || !HTML.Get(document).Exists() {
		return found
	}
	for i, value := range found {
		if value.IsObject() {
			found[i] = gjson.Parse("[" + value.Raw + "]")
		}
	}
	parentPath := jsonpath.Path(strings.TrimSuffix(string(path), "."+path.Name()))
	parent := parentPath.Get(document)
	if len(found) == 0 && (parent.Raw == `""` || parent.Exists() && slices.Contains(feedPaths, parentPath)) {
		return []gjson.Result{gjson.Parse("[]")}
	}
	return found
}
