// Package source brings a list's batches: by sending a recipe's requests ([Replay], for the modes http and api),
// or by moving the list on in Chrome ([Live], for the mode browser). Both work through a [Visit].
//
// A source reports what it saw and decides nothing: retrying and stopping are the engine's job.
package source

import (
	"github.com/pagedrain/pagedrain/internal/cards"
	"github.com/pagedrain/pagedrain/internal/pager"
	"github.com/pagedrain/pagedrain/internal/recipe"
	"github.com/pagedrain/pagedrain/internal/record"
)

// Mode is the way in which a list is read.
type Mode string

// The modes, from the cheapest.
const (
	Auto    Mode = "auto"
	HTTP    Mode = "http"
	API     Mode = "api"
	Browser Mode = "browser"
)

// Plan is all that discovery learned about a list. It holds no secret, and is stored.
type Plan struct {
	Mode Mode   `json:"mode"`
	Why  string `json:"why"`
	// Recipe is replayed; in the browser it only reads the page's own answers, and without it the cards are read.
	Recipe *recipe.Recipe `json:"recipe,omitempty"`
	Layout cards.Layout   `json:"layout,omitzero"` // of the cards in the browser
	Scheme record.Scheme  `json:"scheme"`
	// Head is the records before the recipe's first batch, which only the page had.
	Head []record.Record `json:"head,omitempty"`
	// For stands for the profile that the plan was made under.
	For string `json:"for,omitempty"`
	// Whole is set if the first batch held the whole list.
	Whole bool `json:"whole,omitempty"`
	// Unproved is set if a mistake in the recipe would look like a list that ends with its first batch.
	Unproved bool `json:"unproved,omitempty"`
	// Provisional is set if the plan is true of the list only as it is today, and so must not serve another run.
	Provisional bool `json:"provisional,omitempty"`
}

// Position is a place in a list, as it is stored.
type Position string

// The positions that every source has.
const (
	Start   Position = "{}"
	Nowhere Position = ""
)

// Batch is what one step brings.
type Batch struct {
	Records []record.Record
	Next    Position
	Mark    string // the cursor or address in Next; meeting one again means a loop
	Claim   recipe.Claim
	Extent  pager.Extent
	Final   bool // see [recipe.Batch]
}
