package engine

import (
	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// Report tells how a run went. Its JSON form is promised to users.
type Report struct {
	Site string `json:"site"`
	ID   int64  `json:"id"`
	verdict.Outcome
	Mode        source.Mode    `json:"mode"`
	Pages       int            `json:"pages"`
	Extracted   int            `json:"extracted"` // distinct records of each list
	Rejected    int            `json:"rejected"`
	Loaded      int            `json:"loaded"` // distinct records of the site that were published
	New         int            `json:"new"`
	Changed     int            `json:"changed"`
	Gone        int            `json:"gone"`
	Reasons     map[string]int `json:"reasons,omitempty"` // for rejecting, each with how many records it holds for
	Details     *DetailReport  `json:"details,omitempty"`
	Seconds     float64        `json:"seconds"`
	Resumed     bool           `json:"resumed,omitempty"`
	Resumable   bool           `json:"resumable,omitempty"` // the same command goes on from where this run stopped
	Reprocessed bool           `json:"reprocessed,omitempty"`
	DryRun      bool           `json:"dry_run,omitempty"`
	Robots      string         `json:"robots"`
	Doubts      []doubt.Doubt  `json:"doubts,omitempty"`
	Warnings    []string       `json:"warnings,omitempty"`
	Lists       []ListReport   `json:"lists"`
}

// ListReport tells how the reading of one list went.
type ListReport struct {
	URL string `json:"url"`
	verdict.Outcome
	Ended    drain.Ending `json:"ended,omitempty"` // the rule that ended the list
	Mode     source.Mode  `json:"mode"`
	Records  int          `json:"records"`
	Rejected int          `json:"rejected"`
	Total    *int         `json:"total"` // as the site states it
	Pages    int          `json:"pages"`
	Parts    int          `json:"parts,omitempty"` // of a list that is split
	Passes   int          `json:"passes"`
	Story    []string     `json:"story,omitempty"` // what was tried, and why it was given up
}

// DetailReport tells how the reading of the records' own pages went.
type DetailReport struct {
	Read    int `json:"read"`
	Missing int `json:"missing"` // that were due
}

// Progress is where a run stands.
type Progress struct {
	Mode    source.Mode `json:"mode"` // empty while the way is being found
	Pages   int         `json:"pages"`
	Records int         `json:"records"`
	Total   int         `json:"total,omitempty"` // if it is known for every list
	// Once the lists have ended: the records' own pages that have been tried, and that are due in all.
	Details    int      `json:"details,omitempty"`
	DetailsDue int      `json:"details_due,omitempty"`
	Story      []string `json:"story,omitempty"`
}
