package infer

import (
	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A bestPlace is the place in one call's answer that matches the most cards. It has no path if none matches any.
type bestPlace struct {
	document gjson.Result
	reading  recipe.Reading
	matched  int
}

// proposeVaryingKeys proposes a reading with .* where the best places of two calls in a row differ in just one key,
// as $.data.page-2.items and $.data.page-3.items do.
func proposeVaryingKeys(places []bestPlace, propose func(recipe.Reading, int)) {
	var previous jsonpath.Path
	tried := map[jsonpath.Path]bool{}
	for _, place := range places {
		if place.matched == 0 {
			continue
		}
		reading := place.reading
		reading.Records, previous = jsonpath.Merge(previous, reading.Records), reading.Records
		if reading.Records == "" || tried[reading.Records] {
			continue
		}
		tried[reading.Records] = true
		if points := pointsOfVaryingKey(reading.Records, places); points > 0 && reading.Order == "" {
			propose(reading, points)
		}
	}
}

// pointsOfVaryingKey returns how many cards a path with .* matches, or 0 if it may lead to anything but the list.
// In each answer it must lead to the best place alone, or nowhere. A key that brings two different batches does not
// vary: it is the list's own name, and the other keys are those of other lists.
func pointsOfVaryingKey(path jsonpath.Path, places []bestPlace) (points int) {
	batchByKey := map[string]string{}
	for _, place := range places {
		if len(path.All(place.document)) == 0 {
			continue
		}
		pin, ok := path.Pin(place.document)
		if !ok || place.matched > 0 && pin.Actual(path) != place.reading.Records {
			return 0
		}
		batch := pin.Actual(path).Get(place.document).Raw
		if earlier, seen := batchByKey[pin.Key()]; seen && earlier != batch {
			return 0
		}
		batchByKey[pin.Key()] = batch
		points += place.matched
	}
	return points
}
