package signature

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
)

// An object is a JSON object whose members keep the order in which they are listed.
type object []member

type member struct {
	name    string
	value   any
	omitted bool
}

// always makes a member that is written even if its value is zero. Adding one changes every stored signature.
func always(name string, value any) member { return member{name: name, value: value} }

// ifSet makes a member that is left out while its value is zero or empty.
func ifSet(name string, value any) member {
	v := reflect.ValueOf(value)
	isCollection := v.Kind() == reflect.Slice || v.Kind() == reflect.Map
	return member{name: name, value: value, omitted: v.IsZero() || isCollection && v.Len() == 0}
}

func (o object) written() object {
	return slices.DeleteFunc(slices.Clone(o), func(m member) bool { return m.omitted })
}

// MarshalJSON writes a nil object as null.
func (o object) MarshalJSON() ([]byte, error) {
	if o == nil {
		return []byte("null"), nil
	}
	var members [][]byte
	for _, m := range o.written() {
		value, err := json.Marshal(m.value)
		if err != nil {
			return nil, err
		}
		members = append(members, append([]byte(`"`+m.name+`":`), value...))
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}")), nil
}

// each encodes the items of a list. A nil list stays nil, because null and [] hash differently.
func each[T any](items []T, encode func(T) object) []object {
	if items == nil {
		return nil
	}
	encoded := make([]object, len(items))
	for i, item := range items {
		encoded[i] = encode(item)
	}
	return encoded
}
