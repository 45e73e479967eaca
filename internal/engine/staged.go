package engine

import (
	"errors"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/jsonpath"
	"github.com/pagedrain/pagedrain/internal/record"
)

// staged is a batch as the queue holds it: one JSON object, as one row is far faster to write than one a record.
//
//	{"pass": 1, "mark": "…", "records": [[key, witness, partial, fields], …]}
type staged struct {
	pass    int
	mark    string
	records []record.Record
}

func (s staged) encode() []byte {
	size := 64
	for _, r := range s.records {
		size += len(r.Key) + len(r.Fields) + 24
	}
	text := append(make([]byte, 0, size), `{"pass":`+strconv.Itoa(s.pass)+`,"mark":`+jsonpath.Quote(s.mark)+`,"records":[`...)
	for i, r := range s.records {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(append(text, '['), jsonpath.Quote(r.Key)...), ',')
		text = append(strconv.AppendUint(text, uint64(r.Witness), 10), ',')
		text = append(strconv.AppendBool(text, r.Partial), ',')
		text = append(append(text, strings.ToValidUTF8(r.Fields, "\ufffd")...), ']')
	}
	return append(text, "]}"...)
}

func decodeStaged(text []byte) (staged, error) {
	if !gjson.ValidBytes(text) {
		return staged{}, errors.New("a staged batch is damaged")
	}
	batch := gjson.ParseBytes(text)
	s := staged{pass: int(batch.Get("pass").Int()), mark: batch.Get("mark").Str}
	for _, entry := range batch.Get("records").Array() {
		if parts := entry.Array(); len(parts) == 4 {
			s.records = append(s.records, record.Record{Key: parts[0].Str, Witness: uint32(parts[1].Uint()), Partial: parts[2].Bool(), Fields: parts[3].Raw})
		}
	}
	return s, nil
}
