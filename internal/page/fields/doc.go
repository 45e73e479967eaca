// Package fields splits a list's cards into named values, so that they make the table that a person would have made.
// Start with [Learn], which finds the fields on sample cards, and [ReadAll], which reads them from any card.
//
// Learning compares the samples, because one card cannot tell a highlighted word from a badge, or a caption from
// a value. It takes four steps:
//
//  1. Labelled values, such as "Area: 50", are lifted out of the cards (labelled.go, implied.go, lift.go).
//  2. The cards are walked side by side. Children are matched up (siblings.go, lists.go), and each is found to be a field of
//     its own or words in its parent's text (flow.go, sentence.go). That gives the places (split.go).
//  3. Places that hold the same thing in different markup are merged (merge.go), and furniture is left out (furniture.go,
//     controls.go, captions.go, repeats.go).
//  4. The columns are named (roles.go, names.go).
//
// Reading compares nothing: a place (place.go) says exactly which text it means.
package fields
