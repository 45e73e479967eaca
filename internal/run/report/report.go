// Package report holds what users are told about a run: its [Report] once it has ended, its [Progress] until then,
// and the [Status] that shows either. It also has the form in which a report is stored, and removes secrets from it.
package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/system/waiting"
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
	Reasons     map[string]int `json:"reasons,omitempty"` // how many records were rejected for each reason
	Details     *Details       `json:"details,omitempty"`
	Files       *Files         `json:"files,omitempty"`
	Seconds     float64        `json:"seconds"`
	Resumed     bool           `json:"resumed,omitempty"`
	Resumable   bool           `json:"resumable,omitempty"` // the same command goes on from where this run stopped
	Reprocessed bool           `json:"reprocessed,omitempty"`
	DryRun      bool           `json:"dry_run,omitempty"`
	Robots      string         `json:"robots"`
	Doubts      []doubt.Doubt  `json:"doubts,omitempty"`
	Warnings    []string       `json:"warnings,omitempty"`
	Lists       []List         `json:"lists"`
}

// New returns a site's report with nothing in it yet.
func New(site profile.Profile) Report {
	return Report{Site: site.Name, Robots: cmp.Or(site.Robots, "obey"), Reasons: map[string]int{}, Lists: []List{}}
}

// Aborted returns the report of a run that never came to be judged, because it was abandoned or its site was busy.
func Aborted(site profile.Profile, why error) Report {
	r := New(site)
	r.Outcome = verdict.Because(verdict.Failed, why)
	return r.Rewritten(site.Mask().Hide)
}

// Succeeded reports whether a run counts as healthy. A run that reached a limit with nothing read does not,
// because its site may hang for good.
func (r Report) Succeeded() bool {
	return r.Verdict.Succeeded() && (r.Verdict == verdict.Complete || r.Extracted > 0)
}

// CommonestFirst returns the reasons that are counted in a map such as [Report.Reasons], sorted by their counts.
func CommonestFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
}

// List tells how the reading of one list went.
type List struct {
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

// SortWorstFirst sorts lists by their verdicts, for a reader who is shown only some of them.
func SortWorstFirst(lists []List) {
	slices.SortStableFunc(lists, func(a, b List) int {
		return slices.Index(verdict.All, b.Verdict) - slices.Index(verdict.All, a.Verdict)
	})
}

// DoubtCauses returns the distinct causes of some doubts, in order and with commas between them.
func DoubtCauses(doubts []doubt.Doubt) string {
	var causes []string
	for _, d := range doubts {
		causes = append(causes, string(d.Cause))
	}
	slices.Sort(causes)
	return strings.Join(slices.Compact(causes), ", ")
}

// Details tells how the reading of the detail pages went.
type Details struct {
	Read    int `json:"read"`
	Missing int `json:"missing"` // pages that were due, and were not read
}

// Files tells how the downloads went.
type Files struct {
	Downloaded int `json:"downloaded"` // by this run
	Missing    int `json:"missing"`    // files that the records point to, and that are not in the folder
}

// Progress is where a run stands.
type Progress struct {
	Mode    source.Mode `json:"mode"` // empty during discovery
	Pages   int         `json:"pages"`
	Records int         `json:"records"`
	Total   int         `json:"total,omitempty"` // 0 unless every list states one
	// Once the lists have ended, these count the detail pages that have been tried, and all that are due.
	Details    int `json:"details,omitempty"`
	DetailsDue int `json:"details_due,omitempty"`
	// After the detail pages, these count the files in the same way.
	Files    int      `json:"files,omitempty"`
	FilesDue int      `json:"files_due,omitempty"`
	Story    []string `json:"story,omitempty"`
	// Waiting is what holds the run up, if anything has for more than a moment.
	Waiting *waiting.Wait `json:"waiting,omitempty"`
}
