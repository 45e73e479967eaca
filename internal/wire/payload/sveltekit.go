package payload

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// SvelteKit puts devalue's tables into an envelope. The document is that envelope, with each table replaced by its value.
//
//	{"type":"data","nodes":[null,{"type":"data","data":TABLE}]}   __data.json, with a node for each layout and the page
//	{"type":"chunk","id":1,"data":TABLE}                          a later line, which settles a promise
//	{"type":"success","status":200,"data":"TABLE"}                a form action
//	{"type":"result","result":"TABLE"}                            a remote function; newer versions say "data"

var svelteKitStart = regexp.MustCompile(`^\{"type":"(data","nodes":\[|(success|failure|result)",("status":\d+,)?"(data|result)":"\[)`)

func isSvelteKit(b body) bool { return svelteKitStart.MatchString(b.text) }

// promises holds a datum for each id, which is pending until its value has come.
type promises map[string]*datum

func (p promises) byID(id string) *datum {
	if p[id] == nil {
		p[id] = &datum{kind: pending}
	}
	return p[id]
}

func decodeSvelteKit(b body) (string, error) {
	if countValues(b.text) > maxValues {
		return "", errTooManyValues
	}
	line, rest, _ := strings.Cut(b.text, "\n")
	envelope, err := parseLine(line, rest == "")
	if err != nil {
		return "", errOtherFormat
	}
	promised := promises{}
	root := openEnvelope(envelope, promised)
	if root == nil {
		return "", errOtherFormat
	}
	for rest != "" {
		line, rest, _ = strings.Cut(rest, "\n")
		chunk, err := parseLine(line, rest == "")
		if err != nil {
			return "", err
		}
		value := newRejection()
		if !chunk.Get("error").Exists() {
			value = readDevalue(chunk.Get("data"), promised.byID)
		}
		if value == nil {
			return "", errDamaged
		}
		*promised.byID(chunk.Get("id").Raw) = *newAlias(value)
	}
	return root.toJSON(len(b.text))
}

// openEnvelope decodes the tables in an envelope or one of its nodes. It returns nil if there is something else in their place.
func openEnvelope(envelope gjson.Result, promised promises) *datum {
	result := newObject()
	for key, member := range envelope.ForEach {
		value := newScalar(member.Raw)
		switch key.Str {
		case "data", "result":
			value = readDevalue(jsonpath.Unwrap(member), promised.byID)
		case "nodes":
			value = openNodes(member, promised)
		}
		if value == nil {
			return nil
		}
		result.add(key.Str, value)
	}
	return result
}

func openNodes(nodes gjson.Result, promised promises) *datum {
	result := newArray()
	for _, node := range nodes.Array() {
		value := newScalar(node.Raw) // a node that is null, skipped or an error
		if node.Get("type").Str == "data" && !node.Get("nodes").Exists() {
			value = openEnvelope(node, promised)
		}
		if value == nil {
			return nil
		}
		result.members = append(result.members, value)
	}
	return result
}
