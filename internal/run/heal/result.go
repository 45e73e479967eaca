package heal

import (
	"fmt"
	"slices"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/mend"
)

// A Result is what has been found out about each selector of a profile.
type Result struct {
	Parts []Part // card, more, and then the fields in the profile's order
}

// A Part is card, more or a field.
type Part struct {
	Name   string // as in the profile: card, more, fields.price or detail.fields.sku
	Status mend.Status
	Why    string
	// Old is the selector that the profile has, and New the mended one. Both are for people, and may be empty.
	Old, New string
	Examples []string // see [mend.Finding]

	write func(*profile.Editor) error
}

// Count returns how many parts have a status.
func (r Result) Count(status mend.Status) (count int) {
	for _, part := range r.Parts {
		if part.Status == status {
			count++
		}
	}
	return count
}

// Apply makes the edits, and returns them as a unified diff of a file, which is empty if there are none.
// A part that cannot be written becomes unmended, and says which selector it needs.
func (r Result) Apply(editor *profile.Editor, file string) (changes string) {
	before := editor.Text()
	for i, part := range r.Parts {
		if err := part.write(editor); err != nil {
			r.Parts[i].leaveToUser(err.Error())
		}
	}
	return string(diff.Diff(file, []byte(before), file, []byte(editor.Text())))
}

// Withdraw keeps [Result.Apply] from writing a mended part. It becomes unmended, and says which selector it needs.
func (r Result) Withdraw(name, why string) {
	for i, part := range r.Parts {
		if part.Name == name && part.Status == mend.Mended {
			r.Parts[i].leaveToUser(why)
			r.Parts[i].write = keep
		}
	}
}

func (p *Part) leaveToUser(why string) {
	p.Status, p.Why = mend.Unmended, fmt.Sprintf("set it to %s yourself: %s", p.New, why)
}

// Rewritten returns a copy of the result with each text for people passed through a function, such as one that
// removes secrets.
func (r Result) Rewritten(rewrite func(string) string) Result {
	r.Parts = slices.Clone(r.Parts)
	for i := range r.Parts {
		part := &r.Parts[i]
		part.Why, part.Old, part.New, part.Examples = rewrite(part.Why), rewrite(part.Old), rewrite(part.New), slices.Clone(part.Examples)
		for j, example := range part.Examples {
			part.Examples[j] = rewrite(example)
		}
	}
	return r
}
