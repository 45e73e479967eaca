package payload

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

func isMessagePack(b body) bool {
	return (strings.Contains(b.mediaType, "msgpack") || strings.Contains(b.mediaType, "messagepack")) && mayBeBinary(b)
}

func decodeMessagePack(b body) (string, error) { return decodeBinary(b, newMessagePackReader(b.bytes)) }

// A messagePackReader walks maps itself, because the library's Go maps would lose the order of the keys.
type messagePackReader struct {
	binaryLimits
	source  *bytes.Reader
	decoder *msgpack.Decoder // it does not read ahead in the source
}

func newMessagePackReader(data []byte) *messagePackReader {
	source := bytes.NewReader(data)
	return &messagePackReader{source: source, decoder: msgpack.NewDecoder(source)}
}

func (r *messagePackReader) atEnd() bool           { return r.source.Len() == 0 }
func (r *messagePackReader) next() (*datum, error) { return r.within(r.value) }

func (r *messagePackReader) value() (*datum, error) {
	code, err := r.decoder.PeekCode()
	switch {
	case err != nil:
		return nil, err
	case msgpcode.IsFixedMap(code), code == msgpcode.Map16, code == msgpcode.Map32:
		pairs, err := r.decoder.DecodeMapLen()
		if err != nil {
			return nil, err
		}
		return readMembers(r, newObject(), 2*pairs)
	case msgpcode.IsFixedArray(code), code == msgpcode.Array16, code == msgpcode.Array32:
		count, err := r.decoder.DecodeArrayLen()
		if err != nil {
			return nil, err
		}
		return readMembers(r, newArray(), count)
	case msgpcode.IsExt(code):
		return r.extension()
	case msgpcode.IsBin(code):
		return r.bytes()
	}
	value, err := r.decoder.DecodeInterface()
	return binaryScalar(value), err
}

// bytes checks the stated length first, as the library would allocate it whatever it is.
func (r *messagePackReader) bytes() (*datum, error) {
	length, err := r.decoder.DecodeBytesLen()
	if err != nil || length > r.source.Len() {
		return nil, cmp.Or(err, io.ErrUnexpectedEOF)
	}
	content := make([]byte, length)
	err = r.decoder.ReadFull(content)
	return newBytes(content), err
}

const (
	timestampExtension = -1
	undefinedExtension = 0 // as msgpackr and notepack write it, with one byte
)

// extension refuses the types that a site has defined. What they mean is unknown, and the browser can read the cards.
func (r *messagePackReader) extension() (*datum, error) {
	start := r.source.Size() - int64(r.source.Len())
	id, length, err := r.decoder.DecodeExtHeader()
	switch {
	case err != nil || length > r.source.Len():
		return nil, cmp.Or(err, io.ErrUnexpectedEOF)
	case id == undefinedExtension && length == 1:
		_, err = r.source.ReadByte()
		return newNull(), err
	case id != timestampExtension:
		return nil, fmt.Errorf("its MessagePack has an extension of the unknown type %d", id)
	}
	_, _ = r.source.Seek(start, io.SeekStart) // the library reads a time with its header; the place is known to exist
	date, err := r.decoder.DecodeTime()
	return newDate(date), err
}
