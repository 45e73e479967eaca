package drain

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"iter"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

// StagedBatch is a batch as the queue holds it: one blob, as one row is far faster to write than one a record.
// After a byte for its form come numbers as varints, and texts with their lengths before them:
//
//	pass, fetched, mark; and for each record: flags, witness, key, fields, raw JSON, card, HTML, base, flaws as JSON
//
// A record that is just the API's object has nothing after its fields.
type StagedBatch struct {
	Pass    int
	Mark    string
	Fetched time.Time
	Records []record.Record
}

// The forms of a blob, and the flags of a record.
const (
	plain, compressed  = 1, 2
	partial, hasOrigin = 1, 2
)

// Only bad options would make these fail.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
		return decoder
	})
)

// Encode returns the batch as a plain blob.
func (s StagedBatch) Encode() []byte {
	size := 32 + len(s.Mark)
	for _, r := range s.Records {
		size += len(r.Key) + len(r.Fields) + 12
	}
	blob := binary.AppendVarint(binary.AppendVarint(append(make([]byte, 0, size), plain), int64(s.Pass)), s.Fetched.UnixMilli())
	blob = appendTexts(blob, s.Mark)
	for _, r := range s.Records {
		var flags int64
		if r.Partial {
			flags |= partial
		}
		if r.Raw != (record.Raw{JSON: r.Fields}) || len(r.Flaws) > 0 {
			flags |= hasOrigin
		}
		blob = appendTexts(binary.AppendVarint(binary.AppendVarint(blob, flags), int64(r.TieBreaker)), r.Key, r.Fields)
		if flags&hasOrigin != 0 {
			var flaws []byte
			if len(r.Flaws) > 0 {
				flaws, _ = json.Marshal(r.Flaws) // plain data always encodes
			}
			blob = appendTexts(blob, r.Raw.JSON, r.Raw.Card, r.Raw.HTML, r.Raw.Base, string(flaws))
		}
	}
	return blob
}

// Compress returns a plain blob as it is stored. That costs less than writing the bytes that it saves.
func Compress(blob []byte) []byte {
	if blob == nil {
		return nil
	}
	return compressor().EncodeAll(blob[1:], append(make([]byte, 0, len(blob)/3), compressed))
}

func appendTexts(blob []byte, texts ...string) []byte {
	for _, text := range texts {
		if !utf8.ValidString(text) { // which is the quicker of the two
			text = strings.ToValidUTF8(text, "\ufffd")
		}
		blob = append(binary.AppendVarint(blob, int64(len(text))), text...)
	}
	return blob
}

// ErrDamaged is the error for a blob that cannot be decoded.
var ErrDamaged = errors.New("a staged batch is damaged")

// A blobReader reads zeros from where a blob is damaged.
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

// DecodeBatch reads a blob, plain or compressed.
func DecodeBatch(blob []byte) (_ StagedBatch, err error) {
	if len(blob) == 0 || blob[0] != plain && blob[0] != compressed {
		return StagedBatch{}, ErrDamaged
	}
	body := blob[1:]
	if blob[0] == compressed {
		body, err = decompressor().DecodeAll(body, nil)
	}
	b := blobReader{string(body), err != nil}
	s := StagedBatch{Pass: int(b.number()), Fetched: time.UnixMilli(b.number()), Mark: strings.Clone(b.text())} // a mark is kept for long
	for b.rest != "" {
		flags := b.number()
		r := record.Record{Partial: flags&partial != 0, TieBreaker: uint32(b.number()), Key: b.text(), Fields: b.text()}
		r.Raw.JSON = r.Fields
		if flags&hasOrigin != 0 {
			r.Raw = record.Raw{JSON: b.text(), Card: b.text(), HTML: b.text(), Base: b.text()}
			if flaws := b.text(); flaws != "" {
				r.Flaws = flawsOf(flaws, &b)
			}
		}
		s.Records = append(s.Records, r)
	}
	if b.damaged {
		return StagedBatch{}, ErrDamaged
	}
	return s, nil
}

func flawsOf(text string, from *blobReader) (flaws []record.Flaw) {
	from.damaged = json.Unmarshal([]byte(text), &flaws) != nil || from.damaged
	return flaws
}

// DecodeBatches yields the batches of a list. It ends with the first error.
func DecodeBatches(blobs iter.Seq2[[]byte, error]) iter.Seq2[StagedBatch, error] {
	return func(yield func(StagedBatch, error) bool) {
		for blob, err := range blobs {
			var batch StagedBatch
			if err == nil {
				batch, err = DecodeBatch(blob)
			}
			if !yield(batch, err) || err != nil {
				return
			}
		}
	}
}
