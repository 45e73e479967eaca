// Package doubt names the ways in which a choice that pagedrain has made, or a result that it has published, may be wrong.
// A doubt changes no verdict. Evidence that records are missing is never a doubt: it makes the run incomplete.
package doubt

import "slices"

// Cause is the kind of a doubt, as programs see it.
type Cause string

// The causes; docs/reference/list-detection.md explains them.
const (
	Rival Cause = "rival" // another list on the page is nearly as likely, or the one that was taken is weak
	Start Cause = "start" // the address is in the middle of its list
	Login Cause = "login" // a login was given, and part of it cannot apply
	More  Cause = "more"  // the profile's next link is not on the page, and another link leads on

	// These come from comparing a run's records with the stored ones. Package publish adds them to the report.
	Emptied  Cause = "emptied"  // a column that most records had is mostly empty
	Turnover Cause = "turnover" // nearly all records are gone and new at once
	Volatile Cause = "volatile" // one field has changed on nearly every record
)

// Doubt says that a choice or a result may be wrong. Its JSON form is promised to users.
type Doubt struct {
	Cause Cause  `json:"cause"`
	Text  string `json:"text"` // names the cure
}

// Has reports whether one of the doubts has one of the causes.
func Has(doubts []Doubt, causes ...Cause) bool {
	return slices.ContainsFunc(doubts, func(d Doubt) bool { return slices.Contains(causes, d.Cause) })
}
