package recipe

import (
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Spill is what it takes to notice that an API has put some of a batch's records into a second array, as one may do
// with those that are sold out. The zero value notices nothing.
type Spill struct {
	Keys []string `json:"keys,omitempty"` // that every record had during discovery
	// Known are the arrays that had objects during discovery, and so are known to hold something other than the list.
	Known []jsonpath.Path `json:"known,omitempty"`
}

// besideListName matches the names of arrays whose objects may look just like records, and are none of the list's.
var besideListName = regexp.MustCompile(`(?i:advert|sponsor|promot|promos?\b|banner|suggest|recommend|related|similar|\bads?\b|_ads?\b)|Ads?\b|\bad[A-Z_]`)

// OtherArrays returns the paths of the arrays of objects that an answer has beside its records.
func (a *Answer) OtherArrays(reading Reading) (paths []jsonpath.Path) {
	jsonpath.Walk(a.Document(), func(path jsonpath.Path, value gjson.Result) bool {
		isOuter := within(reading.Records, path)
		if !isOuter && value.IsArray() && value.Get("0").IsObject() {
			paths = append(paths, path)
		}
		return path != reading.Records && (isOuter || !value.IsArray())
	})
	return paths
}

// within reports whether a path is the outer one, or leads through it.
func within(path, outer jsonpath.Path) bool {
	return path == outer || len(path) > len(outer) && path[:len(outer)] == outer && (path[len(outer)] == '.' || path[len(outer)] == '[')
}

// takeSpilled looks for the records that a short batch lacks in the answer's other arrays. If they have all the keys
// of records and make the batch exactly full, it adds them to the answer. Otherwise it returns how many there are.
func (r Recipe) takeSpilled(answer *Answer) (leftOut int) {
	missing := r.Size.Value - len(answer.Records)
	if len(r.Spill.Keys) == 0 || missing <= 0 {
		return 0
	}
	document := answer.Document()
	var spilled []string
	allAlike := true
	for _, path := range answer.OtherArrays(r.Reading) {
		other := new(Answer)
		if slices.Contains(r.Spill.Known, path) || besideListName.MatchString(string(path)) ||
			r.readObjects(other, path.All(document), document) != nil {
			continue
		}
		for _, object := range other.Records {
			keys := r.Spill.keysIn(object)
			if 2*keys > len(r.Spill.Keys) && !slices.Contains(answer.Records, object) && !slices.Contains(spilled, object) {
				spilled, allAlike = append(spilled, object), allAlike && keys == len(r.Spill.Keys)
			}
			if len(spilled) > missing {
				return 0 // they cannot have come out of this batch
			}
		}
	}
	if len(spilled) < missing || !allAlike {
		return len(spilled)
	}
	answer.Records = append(answer.Records, spilled...)
	return 0
}

func (s Spill) keysIn(object string) (count int) {
	members := gjson.Parse(object).Map()
	for _, key := range s.Keys {
		if members[key].Exists() {
			count++
		}
	}
	return count
}
