package payload

import (
	"encoding/base64"
	"encoding/json"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A datum is a decoded value of a format that has more than JSON has. Data may share members, and may form cycles.
// The constructors in this file decide how each kind of value looks as JSON, so that all formats agree.
type datum struct {
	kind    kind
	entered bool     // it is being written, so a reference to it closes a cycle
	raw     string   // a scalar's JSON
	members []*datum // an array's elements, an object's keys and values in turn, or an alias's target
}

type kind uint8

const (
	pending kind = iota // a promise whose value has not come
	scalar
	array
	object
	alias // a promise that was kept, or a wrapper such as Vue's ref
)

func newScalar(raw string) *datum        { return &datum{kind: scalar, raw: raw} }
func newNull() *datum                    { return newScalar("null") }
func newText(text string) *datum         { return newScalar(jsonpath.Quote(text)) }
func newArray(elements ...*datum) *datum { return &datum{kind: array, members: elements} }
func newAlias(target *datum) *datum      { return &datum{kind: alias, members: []*datum{target}} }
func newBytes(bytes []byte) *datum       { return newText(base64.StdEncoding.EncodeToString(bytes)) }

// newObject takes keys and values in turn. It also stands for a Map, so a key may be any value.
func newObject(keysAndValues ...*datum) *datum { return &datum{kind: object, members: keysAndValues} }

// newRejection stands for a promise that has failed. Package recipe takes its key for a failed batch.
func newRejection() *datum { return newObject(newText("error"), newText("the promise was rejected")) }

// newNumber gives null for NaN and the infinities, as JSON.stringify does.
func newNumber[F float32 | float64](number F) *datum {
	raw, err := json.Marshal(number)
	if err != nil {
		return newNull()
	}
	return newScalar(string(raw))
}

// newDate writes a time as JSON.stringify does, with more digits only if the time has them.
func newDate(date time.Time) *datum {
	if date.Nanosecond()%int(time.Millisecond) != 0 {
		return newText(date.UTC().Format(time.RFC3339Nano))
	}
	return newText(date.UTC().Format("2006-01-02T15:04:05.000Z"))
}

// newDateFromMillis gives null for anything but an integer, such as the NaN of an invalid date.
func newDateFromMillis(digits string) *datum {
	millis, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return newNull()
	}
	return newDate(time.UnixMilli(millis))
}

// newMap takes the array of [key, value] pairs that JavaScript makes a Map from. It returns nil for anything else.
func newMap(pairs *datum) *datum {
	if pairs.kind != array {
		return nil
	}
	result := newObject()
	for _, pair := range pairs.members {
		if pair.kind != array || len(pair.members) != 2 {
			return nil
		}
		result.members = append(result.members, pair.members...)
	}
	return result
}

// text returns a string without its quotes, and another scalar as it is written.
func (d *datum) text() string { return jsonpath.Text(gjson.Parse(d.raw)) }

// get returns an object's value for a key, or nil.
func (d *datum) get(key string) *datum {
	quoted := jsonpath.Quote(key)
	for i := 0; d.kind == object && i < len(d.members); i += 2 {
		if d.members[i].raw == quoted {
			return d.members[i+1]
		}
	}
	return nil
}

func (d *datum) add(key string, value *datum) { d.members = append(d.members, newText(key), value) }

type namedDatum struct {
	name  string
	value *datum
}

// groupByName returns an object that has, for each name, the array of its values.
func groupByName(members []namedDatum) *datum {
	result, byName := newObject(), map[string]*datum{}
	for _, member := range members {
		if byName[member.name] == nil {
			byName[member.name] = newArray()
			result.add(member.name, byName[member.name])
		}
		byName[member.name].members = append(byName[member.name].members, member.value)
	}
	return result
}

// toJSON writes out a datum that was decoded from sourceSize bytes. A reference that closes a cycle becomes null.
func (d *datum) toJSON(sourceSize int) (string, error) {
	o := &output{budget: sourceSize + maxExpansion}
	d.writeTo(o)
	return string(o.out), o.err
}

func (d *datum) writeTo(o *output) {
	switch {
	case o.err != nil:
	case d.kind == pending:
		o.err = errTruncated
	case d.kind == scalar:
		o.emit(d.raw)
	case o.enter(&d.entered):
		d.writeMembersTo(o)
		o.leave(&d.entered)
	default:
		o.emit("null")
	}
}

func (d *datum) writeMembersTo(o *output) {
	switch d.kind {
	case alias:
		o.spend(referenceCost)
		d.members[0].writeTo(o)
	case object:
		o.emitMembers(true, len(d.members)/2, func(i int) {
			d.members[2*i].writeKeyTo(o)
			d.members[2*i+1].writeTo(o)
		})
	default:
		o.emitMembers(false, len(d.members), func(i int) { d.members[i].writeTo(o) })
	}
}

// writeKeyTo writes a key that is not a string, such as a Map's 7, as a string of its JSON.
func (d *datum) writeKeyTo(o *output) {
	start := len(o.out)
	if d.writeTo(o); o.err == nil && o.out[start] != '"' {
		key := string(o.out[start:])
		o.out = o.out[:start]
		o.emit(jsonpath.Quote(key))
	}
	o.emit(":")
}
