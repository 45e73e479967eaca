// Package labels knows what controls and notices say, in the world's main languages.
package labels

// Meaning is what pressing a control would do.
type Meaning int

const (
	Unknown Meaning = iota
	Next
	More
	Previous
	First
	Last
	Elsewhere
	Risky
	Reject
	Accept
)

func Of(label string) Meaning       { return Unknown }
func OfName(name string) Meaning    { return Unknown }
func SaysNoMore(text string) bool   { return false }
func AboutConsent(text string) bool { return false }
