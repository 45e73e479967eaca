// Package doubt names the ways in which a choice that pagedrain has made may be wrong.
// A doubt changes no verdict. Evidence that records are missing is never a doubt: it makes the run incomplete.
package doubt

// Cause is the kind of a doubt, as programs see it.
type Cause string

// The causes; docs/discovery.md explains them.
const (
	Rival Cause = "rival" // another list on the page is nearly as likely, or the one that was taken is weak
	Start Cause = "start" // the address is in the middle of its list
)

// Doubt says that a choice may be wrong. Its JSON form is promised to users.
type Doubt struct {
	Cause Cause  `json:"cause"`
	Text  string `json:"text"` // names the cure
}
