package drain

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

// A StagedBatch is a batch as the queue holds it until the run is published. It is one blob, because a row per
// batch is far faster to write than a row per record. The first byte says whether the rest is compressed.
// Numbers are varints, and each text follows its length:
//
//	pass, fetched, mark; and for each record: flags, tie-breaker, key, fields, raw JSON, card, HTML, base, flaws as JSON, names
//
// A record whose fields are exactly the API's object ends after its fields, and one without names lacks that text.
// If the fields are the object with more columns at its end, a number stands for the object: how many bytes they share.
// Databases hold this format, so it may only gain flags.
type StagedBatch struct {
	Pass    int
	Mark    string
	Fetched time.Time
	Records []record.Record
}

// The forms of a blob, and the flags of a record.
const (
	formPlain, formCompressed                                   = 1, 2
	flagPartial, flagHasOrigin, flagHasNames, flagExtendsObject = 1, 2, 4, 8
)

// The errors of these constructors are ignored, as only invalid options cause one.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(2))
		return decoder
	})
)

var decompressionBuffers = sync.Pool{New: func() any { return new([]byte) }}

// Encode returns the batch as a plain blob.
func (s StagedBatch) Encode() []byte {
	const maxOverhead = 24 // bytes for the numbers of the batch, or of a record of the usual size
	size := maxOverhead + len(s.Mark)
	for _, r := range s.Records {
		size += len(r.Key) + len(r.Fields) + maxOverhead
		if hasOrigin(r) && sharedWithObject(r) == 0 {
			size += len(r.Raw.JSON) + len(r.Raw.Card) + len(r.Raw.HTML) + len(r.Raw.Base)
		}
	}
	blob := binary.AppendVarint(binary.AppendVarint(append(make([]byte, 0, size), formPlain), int64(s.Pass)), s.Fetched.UnixMilli())
	blob = appendTexts(blob, s.Mark)
	for _, r := range s.Records {
		var flags int64
		if r.Partial {
			flags |= flagPartial
		}
		shared := sharedWithObject(r)
		if shared > 0 {
			flags |= flagExtendsObject
		} else if hasOrigin(r) {
			flags |= flagHasOrigin
		}
		if r.Raw.Names != "" {
			flags |= flagHasNames
		}
		blob = appendTexts(binary.AppendVarint(binary.AppendVarint(blob, flags), int64(r.TieBreaker)), r.Key, r.Fields)
		if flags&flagExtendsObject != 0 {
			blob = binary.AppendVarint(blob, int64(shared))
		}
		if flags&flagHasOrigin != 0 {
			var flaws []byte
			if len(r.Flaws) > 0 {
				flaws, _ = json.Marshal(r.Flaws) // plain data always encodes
			}
			blob = appendTexts(blob, r.Raw.JSON, r.Raw.Card, r.Raw.HTML, r.Raw.Base, string(flaws))
		}
		if flags&flagHasNames != 0 {
			blob = appendTexts(blob, r.Raw.Names)
		}
	}
	return blob
}

// hasOrigin reports whether there is more to store of a record than its key and its fields.
func hasOrigin(r record.Record) bool {
	return r.Raw != (record.Raw{JSON: r.Fields}) || len(r.Flaws) > 0
}

// sharedWithObject returns how many bytes of a record's fields are its API's object, without the closing brace. It
// returns 0 unless that is all there is to know of the record's origin.
func sharedWithObject(r record.Record) int {
	opening, isObject := strings.CutSuffix(r.Raw.JSON, "}")
	isOnlyObject := isObject && r.Raw == (record.Raw{JSON: r.Raw.JSON}) && len(r.Flaws) == 0
	// Invalid UTF-8 is repaired as it is stored, which would shift the bytes.
	if isOnlyObject && len(r.Fields) > len(r.Raw.JSON) && strings.HasPrefix(r.Fields, opening) && utf8.ValidString(opening) {
		return len(opening)
	}
	return 0
}

// Compress returns a plain blob as it is stored. Compressing takes less time than writing the bytes that it saves.
func Compress(blob []byte) []byte {
	if blob == nil {
		return nil
	}
	return compressor().EncodeAll(blob[1:], append(make([]byte, 0, len(blob)/3), formCompressed))
}

func appendTexts(blob []byte, texts ...string) []byte {
	for _, text := range texts {
		if !utf8.ValidString(text) { // checking is much faster than repairing
			text = strings.ToValidUTF8(text, "\ufffd")
		}
		blob = append(binary.AppendVarint(blob, int64(len(text))), text...)
	}
	return blob
}

// ErrDamaged is the error for a blob that cannot be decoded.
var ErrDamaged = errors.New("a staged batch is damaged")

// A blobReader returns zero values once it has met damage, so that its user need check only at the end.
type blobReader struct {
	rest    string
	damaged bool
}

func (b *blobReader) number() int64 {
	n, width := binary.Varint([]byte(b.rest[:min(len(b.rest), binary.MaxVarintLen64)]))
	if width <= 0 {
		b.rest, b.damaged = "", true
		return 0
	}
	b.rest = b.rest[width:]
	return n
}

func (b *blobReader) text() (text string) {
	if length := b.number(); length < 0 || length > int64(len(b.rest)) {
		b.rest, b.damaged = "", true
	} else {
		text, b.rest = b.rest[:length], b.rest[length:]
	}
	return text
}

// objectIn returns the API's object with which a record's fields begin; see [sharedWithObject].
func (b *blobReader) objectIn(fields string) string {
	shared := b.number()
	if shared < 0 || shared > int64(len(fields)) {
		b.rest, b.damaged = "", true
		return ""
	}
	return fields[:shared] + "}"
}

// maxGuessedRecords bounds the room that is set aside for the records of a batch before they are decoded.
const maxGuessedRecords = 256

// DecodeBatch reads a blob, plain or compressed.
func DecodeBatch(blob []byte) (_ StagedBatch, err error) {
	if len(blob) == 0 || blob[0] != formPlain && blob[0] != formCompressed {
		return StagedBatch{}, ErrDamaged
	}
	body := blob[1:]
	if blob[0] == formCompressed {
		buffer := decompressionBuffers.Get().(*[]byte)
		defer decompressionBuffers.Put(buffer)
		body, err = decompressor().DecodeAll(body, (*buffer)[:0])
		*buffer = body
	}
	b := blobReader{string(body), err != nil}
	s := StagedBatch{Pass: int(b.number()), Fetched: time.UnixMilli(b.number()), Mark: strings.Clone(b.text())} // a mark outlives its blob
	for b.rest != "" {
		flags := b.number()
		r := record.Record{Partial: flags&flagPartial != 0, TieBreaker: uint32(b.number()), Key: b.text(), Fields: b.text()}
		r.Raw.JSON = r.Fields
		if flags&flagExtendsObject != 0 {
			r.Raw.JSON = b.objectIn(r.Fields)
		}
		if flags&flagHasOrigin != 0 {
			r.Raw = record.Raw{JSON: b.text(), Card: b.text(), HTML: b.text(), Base: b.text()}
			if flaws := b.text(); flaws != "" {
				r.Flaws = b.decodeFlaws(flaws)
			}
		}
		if flags&flagHasNames != 0 {
			r.Raw.Names = b.text()
		}
		if s.Records == nil { // the other records are probably about as long as the first
			s.Records = make([]record.Record, 0, min(len(body)/(len(body)-len(b.rest))*9/8+1, maxGuessedRecords))
		}
		s.Records = append(s.Records, r)
	}
	if b.damaged {
		return StagedBatch{}, ErrDamaged
	}
	return s, nil
}

func (b *blobReader) decodeFlaws(text string) (flaws []record.Flaw) {
	if json.Unmarshal([]byte(text), &flaws) != nil {
		b.damaged = true
	}
	return flaws
}
