package pagedrain

// A Verdict says whether a run got everything. It prints as its word.
type Verdict string

// The verdicts, best first. A run with one of the first three has published its records. Any other has left the
// site's records as they were.
const (
	Complete   Verdict = "complete"   // the list was read to its end, and nothing says that records are missing
	Capped     Verdict = "capped"     // the run has stopped at a limit of the job or of the profile
	Incomplete Verdict = "incomplete" // records are missing, or may be
	Withheld   Verdict = "withheld"   // the result looks wrong, such as far fewer records than before; see [Job.Force]
	Disallowed Verdict = "disallowed" // robots.txt forbids the list
	Failed     Verdict = "failed"     // the list could not be read
)

// A Report tells how a run went. Its JSON is that of the command's report.
type Report struct {
	Site string `json:"site"` // the name to give to [Client.Records]
	ID   int64  `json:"id"`   // of the run

	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason"`         // for the verdict, in a sentence
	Cause   string  `json:"cause"`          // the reason as a word for programs, such as "network" or "auth"
	Hint    string  `json:"hint,omitempty"` // what to try

	Mode      string `json:"mode"`      // "http", "api" or "browser"
	Pages     int    `json:"pages"`     // batches that were read
	Extracted int    `json:"extracted"` // distinct records of each list
	Rejected  int    `json:"rejected"`  // records that break the rules of the profile's fields
	Loaded    int    `json:"loaded"`    // distinct records that were published
	New       int    `json:"new"`
	Changed   int    `json:"changed"`
	Gone      int    `json:"gone"`

	RejectReasons map[string]int `json:"reasons,omitempty"` // how many records were rejected for each reason

	Details *DetailCounts `json:"details,omitempty"` // nil unless the records' own pages were to be read
	Files   *FileCounts   `json:"files,omitempty"`   // nil unless files were to be downloaded

	Seconds   float64 `json:"seconds"`
	Resumed   bool    `json:"resumed,omitempty"`   // the run went on from an interrupted one
	Resumable bool    `json:"resumable,omitempty"` // the same call goes on from where this run stopped
	Robots    string  `json:"robots"`              // "obey", or "ignore" if the profile says so

	Doubts   []Doubt      `json:"doubts,omitempty"`
	Warnings []string     `json:"warnings,omitempty"` // such as an alert that could not be sent
	Lists    []ListReport `json:"lists"`              // one for each of the site's addresses
}

// DetailCounts count the records' own pages in a run.
type DetailCounts struct {
	Read    int `json:"read"`
	Missing int `json:"missing"` // pages that were due, and were not read
}

// FileCounts count the files that a run's records point to.
type FileCounts struct {
	Downloaded int `json:"downloaded"` // by this run
	Missing    int `json:"missing"`    // those that are not in the folder
}

// A ListReport tells how the reading of one of a site's addresses went.
type ListReport struct {
	URL string `json:"url"`

	// These are as in a [Report].
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason"`
	Cause   string  `json:"cause"`
	Hint    string  `json:"hint,omitempty"`

	Ended    string   `json:"ended,omitempty"` // a word for the rule that ended the list, such as "last_page"
	Mode     string   `json:"mode"`
	Records  int      `json:"records"`
	Rejected int      `json:"rejected"`
	Total    *int     `json:"total"` // as the site states it, or nil
	Pages    int      `json:"pages"`
	Parts    int      `json:"parts,omitempty"` // of a list that was read in parts
	Passes   int      `json:"passes"`          // how often it was read from its start
	Story    []string `json:"story,omitempty"` // what was tried, and why it was given up
}

// A Doubt says that a choice may be wrong, such as which of a page's lists was taken. It changes no verdict, and is no
// error: evidence that records are missing is never a mere doubt.
type Doubt struct {
	Cause string `json:"cause"` // a word for programs, such as "rival" or "login"
	Text  string `json:"text"`  // says how to settle it
}
