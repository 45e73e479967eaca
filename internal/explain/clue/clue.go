// Package clue holds the reasons behind a guess, so that they can be added up and shown to the user.
// The weights belong to the package that makes the guess, which keeps them in one table.
package clue

// Clue is one observation that speaks for or against a choice.
type Clue struct {
	Name string `json:"name"` // for programs, such as "in_side_matter"
	// Weight is what the clue adds to the choice's score. It is 0 for a fact that decides by itself or only informs.
	Weight float64 `json:"weight"`
	Text   string  `json:"text"` // for people, such as "it is in a side bar"
}

// List is all the clues behind one choice.
type List []Clue

// Score is the sum of the weights.
func (l List) Score() (score float64) {
	for _, c := range l {
		score += c.Weight
	}
	return score
}
