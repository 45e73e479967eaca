package payload

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Version 3 of turbo-stream is JSON in which a letter marks what JSON lacks:
//
//	u  I  i  z  NaN       undefined, the infinities, -0, NaN
//	b12  D"2026-…"  U"…"  a BigInt, a Date, a URL; other letters before a string are for binary data
//	S[…]  M[[k,v],…]      a Set, a Map
//	P["name",…]           a plugin's value
//	@3                    the object that was the fourth to begin
//	$0  *0  R0            a promise, an iterable, a stream
//
// Later lines bring the values of the last three: 0:VALUE, or 0!ERROR, and a bare 0 ends an iterable or a stream.

var turbo3Settles = regexp.MustCompile(`^(\d{1,9})([:!]|$)`)

// mayBeTurbo3 is asked only of a body that is not JSON. A body without any mark is JSON, and is read as that.
func mayBeTurbo3(b body) bool {
	return !isStream(b) && (strings.HasPrefix(b.text, "{") || strings.HasPrefix(b.text, "["))
}

func decodeTurbo3(b body) (string, error) {
	line, rest, _ := strings.Cut(b.untrimmed, "\n")
	r := newTurbo3Reader()
	root := r.readLine(line)
	if !r.sawMark {
		return "", errOtherFormat
	}
	for rest != "" && r.err == nil {
		var isWhole bool
		if line, rest, isWhole = strings.Cut(rest, "\n"); !isWhole { // the start of 0:VALUE would pass for an iterable's end
			return "", errTruncated
		}
		r.settle(line)
	}
	if r.err != nil {
		return "", r.err
	}
	return root.toJSON(len(b.text))
}

// datumOf parses JSON without spaces, which is turbo-stream 3 without marks. Unlike gjson it takes linear time at any depth.
func datumOf(compactJSON string) (*datum, error) {
	r := newTurbo3Reader()
	return r.readLine(compactJSON), r.err
}

type turbo3Reader struct {
	rest     string // of the line
	depth    int
	values   int
	err      error
	sawMark  bool              // NaN does not count, since faulty JSON has it too
	objects  []*datum          // in the order in which they began
	promises map[string]*datum // by id, with the iterables and streams
	yielded  map[string]*datum // by id, the array of what an iterable or stream has brought so far
}

func newTurbo3Reader() *turbo3Reader {
	return &turbo3Reader{promises: map[string]*datum{}, yielded: map[string]*datum{}}
}

func (r *turbo3Reader) readLine(line string) *datum {
	r.rest = line
	value := r.value()
	if r.rest != "" {
		r.fail()
	}
	return value
}

func (r *turbo3Reader) settle(line string) {
	head := turbo3Settles.FindStringSubmatch(line)
	if head == nil || r.promises[head[1]] == nil {
		r.err = errDamaged
		return
	}
	promise, yielded, rest := r.promises[head[1]], r.yielded[head[1]], line[len(head[0]):]
	switch {
	case head[2] == "!":
		r.readLine(rest)
		*promise = *newRejection()
	case yielded == nil:
		*promise = *newAlias(r.readLine(rest))
	case head[2] == ":":
		yielded.members = append(yielded.members, r.readLine(rest))
	default:
		*promise = *newAlias(yielded)
	}
}

func (r *turbo3Reader) fail() *datum {
	if r.rest == "" {
		r.err = cmp.Or(r.err, errTruncated)
	}
	r.err = cmp.Or(r.err, errDamaged)
	return newNull()
}

func (r *turbo3Reader) skip(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, prefix)
	return found
}

func (r *turbo3Reader) value() *datum {
	if r.depth++; r.depth > jsonpath.MaxDepth+1 {
		r.err = errTooDeep
	}
	defer func() { r.depth-- }()
	if r.values++; r.values > maxValues {
		r.err = errTooManyValues
	}
	switch {
	case r.err != nil || r.rest == "":
		return r.fail()
	case r.rest[0] == '"':
		return r.quoted()
	case r.rest[0] == '[' || r.rest[0] == '{':
		return r.numbered(r.container)
	case r.skip("NaN"):
		return newNull()
	}
	word := r.rest[:wordLength(r.rest)]
	if gjson.Valid(word) {
		r.skip(word)
		return newScalar(word)
	}
	value := r.marked(word)
	r.sawMark = r.sawMark || r.err == nil
	return value
}

// wordLength is the length of the number, keyword or mark that a text starts with.
func wordLength(text string) int {
	if length := strings.IndexAny(text, `,]}[{"`); length >= 0 {
		return length
	}
	return len(text)
}

// numbered reads an object that later references may name. It gets its number before its members get theirs.
func (r *turbo3Reader) numbered(read func() *datum) *datum {
	value := newNull()
	r.objects = append(r.objects, value)
	*value = *read()
	return value
}

var turbo3MarkWithNumber = regexp.MustCompile(`^(b-?|[@$*R])\d+$`)

// marked reads a value that starts with a mark, which is the given word.
func (r *turbo3Reader) marked(word string) *datum {
	r.skip(word)
	if turbo3MarkWithNumber.MatchString(word) {
		return r.markedNumber(word[0], word[1:])
	}
	switch {
	case word == "u", word == "I", word == "i":
		return newNull()
	case word == "z":
		return newScalar("0")
	case word == "s": // a Symbol
		return r.quoted()
	case word == "S", word == "r": // a RegExp is its source and its flags
		return r.numbered(r.container)
	case word == "M":
		return r.numbered(func() *datum { return r.orFail(newMap(r.container())) })
	case word == "P":
		if nameAndArguments := r.value(); len(nameAndArguments.members) > 0 {
			return unwrapped(nameAndArguments.members[1:])
		}
	case word == "E", word == "F", word == "K", word == "k": // an Error, FormData, Blob or File, given by an object or array
		return r.numbered(func() *datum { return newAlias(r.value()) })
	case len(word) == 1 && strings.Contains("DUAOoCLlGgHhJjV", word):
		return r.numbered(r.quoted)
	}
	return r.fail()
}

func (r *turbo3Reader) orFail(value *datum) *datum {
	if value == nil {
		return r.fail()
	}
	return value
}

func (r *turbo3Reader) markedNumber(mark byte, number string) *datum {
	switch mark {
	case 'b':
		return newText(number)
	case '@':
		if index, err := strconv.Atoi(number); err == nil && index < len(r.objects) {
			return r.objects[index]
		}
		return r.fail()
	}
	if r.promises[number] == nil {
		r.promises[number] = &datum{kind: pending}
		if mark != '$' {
			r.yielded[number] = newArray()
		}
	}
	return r.promises[number]
}

func (r *turbo3Reader) quoted() *datum {
	if !strings.HasPrefix(r.rest, `"`) {
		return r.fail()
	}
	raw := gjson.Parse(r.rest).Raw
	if r.skip(raw); !gjson.Valid(raw) {
		return r.fail()
	}
	return newScalar(raw)
}

func (r *turbo3Reader) container() *datum {
	result, closing := newArray(), "]"
	if r.skip("{") {
		result, closing = newObject(), "}"
	} else if !r.skip("[") {
		return r.fail()
	}
	for r.err == nil && !r.skip(closing) {
		if len(result.members) > 0 && !r.skip(",") {
			return r.fail()
		}
		if result.kind == object {
			if result.members = append(result.members, r.quoted()); !r.skip(":") {
				return r.fail()
			}
		}
		result.members = append(result.members, r.value())
	}
	return result
}
