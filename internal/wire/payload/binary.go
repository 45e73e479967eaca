package payload

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A binaryReader reads the values of a MessagePack or CBOR body one after another.
type binaryReader interface {
	next() (*datum, error)
	atEnd() bool
}

// mayBeBinary reports whether a body starts as an array or a map does in MessagePack or CBOR, or with one of CBOR's tags.
// Many servers declare them only as application/octet-stream.
func mayBeBinary(b body) bool {
	const lowestMarker, highestMarker = 0x80, 0xdf
	return len(b.bytes) > 0 && lowestMarker <= b.bytes[0] && b.bytes[0] <= highestMarker
}

// decodeUndeclaredBinary takes the format in which the whole body is exactly one array or map.
func decodeUndeclaredBinary(b body) (string, error) {
	failure := errOtherFormat
	for _, r := range []binaryReader{newCBORReader(b.bytes), newMessagePackReader(b.bytes)} {
		if value, err := r.next(); err == nil && r.atEnd() && value.kind != scalar {
			return value.toJSON(len(b.bytes))
		} else if errors.Is(err, errTooManyValues) {
			failure = err
		}
	}
	return "", failure
}

// decodeBinary returns the body's value, or an array if it has several or is declared to be a sequence.
func decodeBinary(b body, r binaryReader) (string, error) {
	values := newArray()
	for !r.atEnd() {
		value, err := r.next()
		switch {
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return "", errTruncated
		case err != nil:
			return "", err
		case value.kind == scalar: // each letter of an error message would pass for a small number
			return "", errDamaged
		}
		values.members = append(values.members, value)
	}
	if len(values.members) == 1 && !strings.HasSuffix(b.mediaType, "-seq") {
		values = values.members[0]
	}
	return values.toJSON(len(b.bytes))
}

// binaryLimits counts a reader's values and how deep it is among them.
type binaryLimits struct{ depth, values int }

// within reads a value, unless that would go past a limit.
func (l *binaryLimits) within(read func() (*datum, error)) (*datum, error) {
	l.depth++
	defer func() { l.depth-- }()
	switch l.values++; {
	case l.depth > jsonpath.MaxDepth:
		return nil, errTooDeep
	case l.values > maxValues:
		return nil, errTooManyValues
	}
	return read()
}

// readMembers adds count values to an array or object. It allocates only as they come, since the count may be a lie.
func readMembers(r binaryReader, container *datum, count int) (*datum, error) {
	for range count {
		member, err := r.next()
		if err != nil {
			return nil, err
		}
		container.members = append(container.members, member)
	}
	return container, nil
}

// binaryScalar converts a value that one of the libraries has decoded.
func binaryScalar(value any) *datum {
	switch value := value.(type) {
	case nil:
		return newNull()
	case string:
		return newText(value)
	case []byte:
		return newBytes(value)
	case float32:
		return newNumber(value)
	case float64:
		return newNumber(value)
	}
	return newScalar(fmt.Sprint(value)) // a boolean, or an integer with all its digits
}
