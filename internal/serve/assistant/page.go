package assistant

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/store/export"
)

// maxPageBytes is for a page's records. It leaves room in a result for two cursors and the run's reason.
const maxPageBytes = 24 << 10

// maxRecordNesting allows for the result and its array, in which a record stands.
const maxRecordNesting = maxNesting - 2

// A page is a stretch of the selected records, or a piece of one of them.
type page struct {
	Total      int               `json:"total" jsonschema:"How many records are selected, on all pages together."`
	Offset     int               `json:"offset" jsonschema:"How many of them come before this page."`
	NextCursor string            `json:"next_cursor,omitempty" jsonschema:"Pass it as cursor for the next page. The last page has none."`
	RestCursor string            `json:"rest_cursor,omitempty" jsonschema:"Present if this page's one record is shortened. Pass it as cursor for the whole record, in pieces."`
	RecordText string            `json:"record_text,omitempty" jsonschema:"A piece of one large record. Joined in order, the pieces are the record's JSON."`
	Records    []json.RawMessage `json:"records"`

	cuts []string // in the record that is shortened
}

// readPage returns the records that follow a cursor: up to limit if that is not 0, and as many as fit.
// It reads the others too, to count them and to check the cursor.
func readPage(table export.Table, from cursor, limit int) (page, error) {
	p := page{Offset: from.Before, Records: []json.RawMessage{}}
	var keysBefore uint64
	next, room, isFull := from, maxPageBytes, false
	for row, err := range table.Rows {
		if err != nil {
			return p, err
		}
		if p.Total++; p.Total <= from.Before {
			keysBefore += hashOfKey(row)
			continue
		} else if isFull {
			continue
		}
		text := textOf(table, row, from.selection)
		isWhole := fits(text, room, maxRecordNesting)
		if !isWhole && len(p.Records) > 0 {
			isFull = true
			continue
		}
		if !isWhole { // it would fit on no page, and so gets one of its own
			whole := next
			whole.Piece = &piece{Key: hashOfKey(row), Text: xxhash.Sum64String(text)}
			p.RestCursor = whole.String()
			text, p.cuts = fit(text, room, maxRecordNesting)
		}
		p.Records, room = append(p.Records, json.RawMessage(text)), room-len(text)-len(",")
		next.Before, next.Keys = next.Before+1, next.Keys+hashOfKey(row)
		isFull = len(p.Records) == limit || p.RestCursor != ""
	}
	if p.Total < from.Before || keysBefore != from.Keys {
		return p, errStaleCursor
	}
	if next.Before < p.Total {
		p.NextCursor = next.String()
	}
	return p, nil
}

// readPiece returns the part of a large record's text that follows a cursor.
func readPiece(table export.Table, from cursor) (page, error) {
	p := page{Total: 1, Records: []json.RawMessage{}}
	for row, err := range table.Rows {
		if err != nil {
			return p, err
		} else if hashOfKey(row) != from.Piece.Key {
			continue
		}
		text, next := textOf(table, row, from.selection), *from.Piece
		if xxhash.Sum64String(text) != next.Text || next.Offset >= len(text) {
			break
		}
		p.RecordText = prefixWithin(text[next.Offset:], maxPageBytes)
		if next.Offset += len(p.RecordText); next.Offset < len(text) {
			from.Piece = &next
			p.NextCursor = from.String()
		}
		return p, nil
	}
	return p, hint.Wrap(errors.New("the record or its fields have changed since this cursor was given"), "ask for the record's page again, and take its new rest_cursor")
}

func hashOfKey(row string) uint64 { return xxhash.Sum64String(gjson.Get(row, "_key").Str) }

// textOf returns the selected fields of a table's row, encoded as they are sent.
func textOf(table export.Table, row string, s selection) string {
	if names := s.Fields; len(names) > 0 {
		if len(s.Only) > 0 { // or a record that is gone would look like any other
			names = append(slices.Clip(names), "_change")
		}
		row = table.ProjectRow(row, names)
	}
	return encode(json.RawMessage(row))
}
