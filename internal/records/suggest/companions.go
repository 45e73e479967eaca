package suggest

import (
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// addCompanions chooses a typed field for each companion, under the first locale that gives all their values, or
// else under the one that comes nearest.
func (d *draft) addCompanions() {
	best, fewest := "", -1
	for _, locale := range d.locales() {
		if misses := d.chooseCompanions(locale); fewest < 0 || misses < fewest {
			best, fewest = locale, misses
		}
		if fewest == 0 {
			return
		}
	}
	d.chooseCompanions(best)
}

// locales returns the locales to try. The page's language comes first, for the later values that only it can settle.
// The last three stand for the ways to write dates and amounts that the values themselves may prove.
func (d *draft) locales() []string {
	locales := []string{"", d.Layout.Language, "en-US", "en-GB", "de"}
	if len(d.companions) > 0 && !strings.HasPrefix(d.Layout.Language, "en") {
		slices.Reverse(locales[:2])
	}
	return locales
}

// chooseCompanions returns on how many values the chosen fields differ from the companions.
func (d *draft) chooseCompanions(locale string) (misses int) {
	d.locale = locale
	for _, c := range d.companions {
		var candidates []transform.Field
		if source, isChosen := d.chosen[c.Of]; isChosen {
			source.Type = transform.Type(c.Type)
			asWritten := source.Field
			asWritten.Regex = ".+" // this reads the text, where a datetime attribute has another day or hour
			candidates = []transform.Field{source.Field, asWritten}
		}
		d.choose(c.Name, candidates)
		if chosen, isChosen := d.chosen[c.Name]; isChosen {
			misses += chosen.misses
		} else {
			misses += len(d.rows)
		}
	}
	return misses
}
