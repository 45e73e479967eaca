package recipe

import (
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Spill describes a feed's records and its other arrays, so that a run notices when the API moves some records of
// a batch into a second array, such as one for those that are sold out. The zero value turns that check off.
type Spill struct {
	Keys []string `json:"keys,omitempty"` // that every record had during discovery
	// Known are the arrays that had objects during discovery, and so are known to hold something other than the list.
	Known []jsonpath.Path `json:"known,omitempty"`
}

// otherListName matches the names of arrays whose objects may look just like records, but are not in the list.
var otherListName = regexp.MustCompile(`(?i:advert|sponsor|promot|promos?\b|banner|suggest|recommend|related|similar|\bads?\b|_ads?\b)|Ads?\b|\bad[A-Z_]`)

// OtherArrays returns the paths of the arrays of objects that an answer has beside its records.
func (a *Answer) OtherArrays(reading Reading) (paths []jsonpath.Path) {
	a.Walk(func(path jsonpath.Path, value gjson.Result) bool {
		holdsRecords := reading.Records.Within(path)
		if !holdsRecords && value.IsArray() && value.Get("0").IsObject() {
			paths = append(paths, path)
		}
		return path != reading.Records && (holdsRecords || !value.IsArray())
	})
	return paths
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
	haveAllKeys := true
	for _, path := range answer.OtherArrays(r.Reading) {
		isOtherList := slices.Contains(r.Spill.Known, path) || otherListName.MatchString(string(path))
		other := new(Answer)
		if isOtherList || r.readObjects(other, answer.pin.Actual(path).All(document), document) != nil {
			continue
		}
		for _, object := range other.Records {
			keys := r.Spill.keysIn(object)
			isNew := !slices.Contains(answer.Records, object) && !slices.Contains(spilled, object)
			if hasMostKeys := 2*keys > len(r.Spill.Keys); hasMostKeys && isNew {
				spilled = append(spilled, object)
				haveAllKeys = haveAllKeys && keys == len(r.Spill.Keys)
			}
			if len(spilled) > missing {
				return 0 // they cannot have come out of this batch
			}
		}
	}
	if len(spilled) < missing || !haveAllKeys {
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
