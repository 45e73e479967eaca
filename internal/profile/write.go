package profile

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// Write returns the profile as YAML that [Parse] reads back. Any ${NAME} in a value is escaped, because the value may
// come from a site, which could otherwise get the variable's contents sent to itself.
func Write(p Profile) ([]byte, error) {
	text, err := dump(encode(reflect.ValueOf(p)))
	if err != nil {
		return nil, err
	}
	return verifyLoads(text)
}

// Check returns the mistakes of a profile that was built in code. Its texts are taken as they are, so it reads no variable.
func Check(p Profile) error {
	text, err := dump(encode(reflect.ValueOf(p)))
	if err != nil {
		return err
	}
	if _, err = Parse("the profile", []byte(text)); err == nil {
		return nil
	}
	var all []error
	for _, mistake := range mistakesIn(err) { // without their places, which are in a text that nobody has seen
		all = append(all, errors.New(mistake.Text))
	}
	return errors.Join(all...)
}

func dump(root *yaml.Node) (string, error) {
	text, err := yaml.Dump(root, yaml.WithIndent(2), yaml.WithLineWidth(-1))
	return string(text), err
}

// verifyLoads returns the text, or an error if it is not a valid profile.
func verifyLoads(text string) ([]byte, error) {
	if _, err := Parse("the profile", []byte(text)); err != nil {
		return nil, fmt.Errorf("it would not load: %w", err)
	}
	return []byte(text), nil
}

// An encoder is a type with a YAML form of its own.
type encoder interface{ encode() *yaml.Node }

func encode(v reflect.Value) *yaml.Node {
	if own, ok := reflect.TypeAssert[encoder](v); ok {
		return own.encode()
	}
	switch v.Kind() {
	case reflect.Pointer:
		if v.Elem().Kind() == reflect.String {
			return scalarNode(v.Elem().String())
		}
		return encode(v.Elem())
	case reflect.Struct:
		return encodeStruct(v)
	case reflect.Map:
		mapping, table := &yaml.Node{Kind: yaml.MappingNode}, v.Interface().(map[string]string)
		for _, key := range slices.Sorted(maps.Keys(table)) {
			mapping.Content = append(mapping.Content, keyNode(key), scalarNode(table[key]))
		}
		return mapping
	case reflect.Slice:
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for _, entry := range v.Seq2() {
			list.Content = append(list.Content, encode(entry))
		}
		return list
	case reflect.String:
		return textNode(v.String())
	}
	return plainNode(fmt.Sprint(v))
}

func encodeStruct(v reflect.Value) *yaml.Node {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	for _, k := range keysOf(v.Type()) {
		field := v.FieldByIndex(k.index)
		isCollection := field.Kind() == reflect.Map || field.Kind() == reflect.Slice
		empty := field.IsZero() || isCollection && field.Len() == 0
		if !empty || !k.optional {
			mapping.Content = append(mapping.Content, keyNode(k.name), encode(field))
		}
	}
	return mapping
}

func inFlow(n *yaml.Node) *yaml.Node {
	n.Style = yaml.FlowStyle
	return n
}

func plainNode(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

// keyNode writes a key. Variables are not expanded in keys, so ${ needs no escaping.
func keyNode(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "\ufffd")}
	if strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsPrint(c) }) {
		n.Style = yaml.DoubleQuotedStyle
	} else if text == "" || text == "<<" || startsWithCurlyQuote(text) {
		n.Style = yaml.SingleQuotedStyle
	}
	return n
}

// textNode writes a string value so that it reads back unchanged.
func textNode(text string) *yaml.Node {
	if !utf8.ValidString(text) {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!binary", Value: base64.StdEncoding.EncodeToString([]byte(text))}
	}
	return keyNode(strings.ReplaceAll(text, "${", "$${"))
}

var numberOrBool = regexp.MustCompile(`^(-?\d+(\.\d+)?|true|false)$`)

// scalarNode writes a value that may be of any type, such as a field's default. Numbers and booleans get no quotes.
func scalarNode(text string) *yaml.Node {
	if numberOrBool.MatchString(text) {
		return plainNode(text)
	}
	return textNode(text)
}
