package drain

import (
	"bytes"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

func TestAnObjectWithAddedColumnsIsStagedOnce(t *testing.T) {
	const object, row = `{"name":"Grüntee"}`, `{"name":"Grüntee","url":"/tea/18"}`
	for name, test := range map[string]struct {
		record record.Record
		copies int
	}{
		"added columns":   {record.Record{Fields: row, Raw: record.Raw{JSON: object}}, 1},
		"other fields":    {record.Record{Fields: `{"title":"Grüntee","url":"/tea/18"}`, Raw: record.Raw{JSON: object}}, 2},
		"looked-up names": {record.Record{Fields: row, Raw: record.Raw{JSON: object, Names: `{"kind":["Tea"]}`}}, 2},
		"a flaw":          {record.Record{Fields: row, Raw: record.Raw{JSON: object}, Flaws: []record.Flaw{{Field: "price"}}}, 2},
	} {
		want := StagedBatch{Fetched: time.UnixMilli(1), Records: []record.Record{test.record, test.record}}
		blob := want.Encode()
		if got, err := DecodeBatch(blob); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
		if copies := bytes.Count(blob, []byte("Grüntee")) / len(want.Records); copies != test.copies {
			t.Errorf("%s: staged %d times, want %d", name, copies, test.copies)
		}
	}
}

func TestAnObjectWithInvalidTextIsStagedWhole(t *testing.T) {
	const object = "{\"name\":\"Gr\xfcntee\"}"
	staged := StagedBatch{Records: []record.Record{{Fields: strings.Replace(object, "}", `,"url":"/tea/18"}`, 1), Raw: record.Raw{JSON: object}}}}
	got, err := DecodeBatch(staged.Encode())
	if err != nil || got.Records[0].Raw.JSON != "{\"name\":\"Gr\ufffdntee\"}" {
		t.Errorf("got %+v, %v", got, err)
	}
}
