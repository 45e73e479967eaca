package assistant

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// maxSelectionBytes keeps a cursor, which repeats the selection, small beside a page of records.
const maxSelectionBytes = 2 << 10

// A selection says which of a site's records are wanted, and which of their fields.
type selection struct {
	Site   string           `json:"site" jsonschema:"The site from the result of run."`
	Fields []string         `json:"fields,omitempty" jsonschema:"Only these columns, in this order. Fewer columns put more records on a page."`
	Search string           `json:"search,omitempty" jsonschema:"Only records that have all of these words. Case and accents do not matter."`
	Only   []dataset.Change `json:"only,omitempty" jsonschema:"Only records that the latest stored run found new, changed or gone."`
}

// A cursor is a place in a selection. It holds all that is needed to go on, so it outlives the server.
//
// Records keep the order of their list, which a later run may change. So a cursor counts the records before it, and
// has their fingerprint. While those are the same records, going on skips none and repeats none.
type cursor struct {
	selection
	Run    int64  `json:"run,omitempty"` // whose changes are selected
	Before int    `json:"before,omitempty"`
	Keys   uint64 `json:"keys,omitempty"` // the sum of the hashes of their keys
	Piece  *piece `json:"piece,omitempty"`
}

// A piece is a place in the text of one record that is too large for a page.
type piece struct {
	Key    uint64 `json:"key"`  // a hash of the record's key
	Text   uint64 `json:"text"` // a hash of its text
	Offset int    `json:"offset"`
}

var errStaleCursor = hint.Wrap(errors.New("a later run has changed the records before this cursor, so going on would skip or repeat some"),
	"start again without cursor")

func (c cursor) String() string { return base64.RawURLEncoding.EncodeToString([]byte(encode(c))) }

// start returns the place at which a call begins. Beside a cursor, the selection may be repeated or left out.
func (a recordsArguments) start() (c cursor, _ error) {
	if a.Cursor == "" {
		c.selection = a.selection
	} else if text, err := base64.RawURLEncoding.DecodeString(a.Cursor); err != nil || json.Unmarshal(text, &c) != nil || !c.isWellFormed() {
		return c, hint.Wrap(errors.New("cursor is not one that records has given"), "pass next_cursor exactly as it came, or leave cursor out")
	}
	hasOtherSearch := a.Search != "" && a.Search != c.Search
	hasOtherChanges := len(a.Only) > 0 && !slices.Equal(a.Only, c.Only)
	if a.Site != c.Site || hasOtherSearch || hasOtherChanges {
		return c, hint.Wrap(errors.New("the cursor is for another site, search or only"), "keep them as they were, or leave cursor out")
	}
	if len(a.Fields) > 0 {
		c.Fields = a.Fields
	}
	if len(encode(c.selection)) > maxSelectionBytes {
		return c, hint.Wrap(fmt.Errorf("site, fields and search are longer than %d KiB together", maxSelectionBytes>>10), "name fewer fields, or none for all")
	}
	return c, nil
}

func (c cursor) isWellFormed() bool {
	hasUnknownChange := slices.ContainsFunc(c.Only, func(change dataset.Change) bool { return !slices.Contains(dataset.Changes, change) })
	hasNegativeOffset := c.Before < 0 || c.Piece != nil && c.Piece.Offset < 0
	return !hasUnknownChange && !hasNegativeOffset
}
