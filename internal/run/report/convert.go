package report

import "encoding/json"

// Convert turns a value into another type with the same JSON form, such as a [Report] into that of the root package.
// That form is what is promised to users, so it is what holds the two types together.
func Convert[To any](from any) (to To, _ error) {
	text, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(text, &to)
	}
	return to, err
}
