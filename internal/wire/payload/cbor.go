package payload

import (
	"fmt"
	"io"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/fxamacker/cbor/v2"
	"github.com/shopspring/decimal"
)

func isCBOR(b body) bool { return strings.Contains(b.mediaType, "cbor") && mayBeBinary(b) }

func decodeCBOR(b body) (string, error) { return decodeBinary(b, newCBORReader(b.bytes)) }

// The first byte of an item has its major type in the upper three bits, and in the rest a count or how to find one (RFC 8949).
const (
	cborArray, cborMap, cborTag = 4, 5, 6
	cborCountFollows            = 24 // in 1 byte; 25, 26 and 27 mean 2, 4 and 8 bytes
	cborLongestCount            = 27
	cborIndefinite              = 31 // the members go on until a cborBreak
	cborBreak                   = 0xff
)

// The tags that need more than their content. They are in IANA's registry.
const (
	tagEpochTime, tagBignum, tagNegativeBignum, tagDecimal = 1, 2, 3, 4
	tagShareable, tagShared                                = 28, 29
	// The library cbor-x sends the keys of like objects only once: [id, keys, values…] defines the tag id.
	tagDefineRecord = 57343
)

// transparentTags mark content that is good as it is: a date or URI as text, bytes, a Set, a Map, and CBOR's magic number.
var transparentTags = map[uint64]bool{0: true, 21: true, 22: true, 23: true, 32: true, 33: true, 34: true, 37: true, 64: true,
	258: true, 259: true, 1004: true, 55799: true}

// A cborReader walks arrays, maps and tags itself, because the library's Go maps would lose the order of the keys.
type cborReader struct {
	binaryLimits
	rest       []byte
	shared     []*datum
	recordKeys map[string][]*datum // by tag
}

func newCBORReader(data []byte) *cborReader {
	return &cborReader{rest: data, recordKeys: map[string][]*datum{}}
}

func (r *cborReader) atEnd() bool           { return len(r.rest) == 0 }
func (r *cborReader) next() (*datum, error) { return r.within(r.value) }

func (r *cborReader) value() (*datum, error) {
	if r.atEnd() {
		return nil, io.ErrUnexpectedEOF
	}
	switch r.rest[0] >> 5 {
	case cborArray:
		return r.container(newArray(), 1)
	case cborMap:
		return r.container(newObject(), 2)
	case cborTag:
		return r.tagged()
	}
	var value any
	if err := r.decodeInto(&value); err != nil {
		return nil, err
	}
	switch value := value.(type) {
	case big.Int:
		return newScalar(value.String()), nil
	case cbor.SimpleValue:
		return nil, errDamaged
	}
	return binaryScalar(value), nil
}

func (r *cborReader) decodeInto(target any) (err error) {
	r.rest, err = cbor.UnmarshalFirst(r.rest, target)
	return err
}

// head reads the count of an array or map, or the number of a tag.
func (r *cborReader) head() (number uint64, _ error) {
	info := r.rest[0] & cborIndefinite
	r.rest = r.rest[1:]
	if info < cborCountFollows {
		return uint64(info), nil
	}
	if info > cborLongestCount {
		return 0, errDamaged
	}
	size := 1 << (info - cborCountFollows)
	if size > len(r.rest) {
		return 0, io.ErrUnexpectedEOF
	}
	for _, b := range r.rest[:size] {
		number = number<<8 | uint64(b)
	}
	r.rest = r.rest[size:]
	return number, nil
}

func (r *cborReader) container(result *datum, membersPerEntry int) (*datum, error) {
	if r.rest[0]&cborIndefinite != cborIndefinite {
		count, err := r.head()
		if err != nil {
			return nil, err
		}
		return readMembers(r, result, int(min(count, maxValues))*membersPerEntry)
	}
	for r.rest = r.rest[1:]; r.atEnd() || r.rest[0] != cborBreak; {
		if _, err := readMembers(r, result, membersPerEntry); err != nil {
			return nil, err
		}
	}
	r.rest = r.rest[1:]
	return result, nil
}

func (r *cborReader) tagged() (*datum, error) {
	whole := r.rest
	tag, err := r.head()
	switch {
	case err != nil:
		return nil, err
	case tag == tagEpochTime:
		var date time.Time
		r.rest = whole
		err := r.decodeInto(&date)
		return newDate(date.Round(time.Microsecond)), err // a float of seconds is no more exact than that
	case tag == tagBignum, tag == tagNegativeBignum:
		var number big.Int
		r.rest = whole
		if err := r.decodeInto(&number); err != nil || number.BitLen() > maxBignumBits {
			return nil, errDamaged
		}
		return newScalar(number.String()), nil
	case tag == tagShareable:
		place := newNull()
		r.shared = append(r.shared, place)
		content, err := r.next()
		if err == nil {
			*place = *newAlias(content)
		}
		return content, err
	}
	content, err := r.next()
	if err != nil || transparentTags[tag] {
		return content, err
	}
	if value := r.interpret(tag, content); value != nil {
		return value, nil
	}
	return nil, fmt.Errorf("its CBOR has a value with the tag %d that cannot be read", tag)
}

// Writing out a huge number is slow. These limits are far beyond any id or amount.
const (
	maxBignumBits      = 1024
	maxDecimalExponent = 64
)

// interpret returns the value of a tag with this content, or nil.
func (r *cborReader) interpret(tag uint64, content *datum) *datum {
	members := content.members
	switch {
	case tag == tagShared:
		if index, err := strconv.Atoi(content.raw); err == nil && 0 <= index && index < len(r.shared) {
			return r.shared[index]
		}
	case content.kind != array:
	case tag == tagDecimal && len(members) == 2:
		number, err := decimal.NewFromString(members[1].raw + "e" + members[0].raw)
		if err == nil && -maxDecimalExponent <= number.Exponent() && number.Exponent() <= maxDecimalExponent {
			return newScalar(number.String())
		}
	case tag == tagDefineRecord && len(members) >= 2:
		r.recordKeys[members[0].raw] = members[1].members
		return zip(members[1].members, members[2:])
	default:
		if keys, isRecord := r.recordKeys[strconv.FormatUint(tag, 10)]; isRecord {
			return zip(keys, members)
		}
	}
	return nil
}

// zip returns the object with these keys and values, or nil if their numbers differ.
func zip(keys, values []*datum) *datum {
	if len(keys) != len(values) {
		return nil
	}
	result := newObject()
	for i, key := range keys {
		result.members = append(result.members, key, values[i])
	}
	return result
}
