package columns

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/fields"
)

// Pairs are records as they are stored and as they have just been read: Stored[i] and Read[i] are the same record.
type Pairs struct{ Stored, Read []string }

// Add adds one record.
func (p *Pairs) Add(stored, read string) {
	p.Stored, p.Read = append(p.Stored, stored), append(p.Read, read)
}

// Match returns the renames that put the fields that were read into the stored columns with the same values.
// known are the renames of earlier runs, which hold unless the values say otherwise.
func Match(pairs Pairs, known Renames) Renames {
	if !pairs.differ(known) {
		return known
	}
	m := newMatcher(pairs, known)
	m.propose()
	for m.pinChangedFields() {
		m.propose()
	}
	return m.renames()
}

func (p Pairs) differ(known Renames) bool {
	return !slices.EqualFunc(p.Stored, p.Read, func(stored, read string) bool { return stored == known.Apply(read) })
}

// A matcher decides which stored column each field belongs in.
type matcher struct {
	known        Renames
	stored, read []*column
	rows         int
	namesake     map[*column]*column // the stored column that a field goes to unless it moves, if there is one
	moves        map[*column]*column // the stored column that a field goes to instead
	pinned       map[*column]bool    // the fields that must not move
}

func newMatcher(pairs Pairs, known Renames) *matcher {
	m := &matcher{
		known: known, stored: tableOf(pairs.Stored), read: tableOf(pairs.Read), rows: len(pairs.Read),
		namesake: map[*column]*column{}, pinned: map[*column]bool{},
	}
	for i, name := range known.columnsOf(namesOf(m.read)) {
		if at := slices.IndexFunc(m.stored, func(c *column) bool { return c.name == name }); at >= 0 {
			m.namesake[m.read[i]] = m.stored[at]
		}
	}
	return m
}

func namesOf(table []*column) (names []string) {
	for _, c := range table {
		names = append(names, c.name)
	}
	return names
}

// A candidate is a move that the values or the names suggest.
type candidate struct {
	field, column *column
	agreement
	nameLikeness float64
	distance     int // between their places in their rows
}

// minEqualValues is how many values must show a move. Fewer may just have gone from one field to another, as from
// opened_by to closed_by.
const minEqualValues = 3

// propose gives each stored column to the field that is most like it. Names and places only decide between columns
// whose values do not.
func (m *matcher) propose() {
	m.moves = map[*column]*column{}
	settled, candidates, movableFields := map[*column]bool{}, []candidate{}, 0
	for i, field := range m.read {
		found := m.candidatesFor(i)
		if own := m.namesake[field]; own != nil && len(found) == 0 && !hasOtherMeaning(field, own) {
			settled[own] = true
		}
		if len(found) > 0 {
			candidates = append(candidates, found...)
			movableFields++
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.share(), a.share()), cmp.Compare(b.nameLikeness, a.nameLikeness), a.distance-b.distance)
	})
	isRebuilt := false // one field has surely moved, so that less evidence will do for the others
	for _, needsEvidence := range []bool{true, false} {
		for _, c := range candidates {
			isFree := m.moves[c.field] == nil && !settled[c.column]
			if isFree && (!needsEvidence && isRebuilt || m.isEvident(c, movableFields)) {
				m.moves[c.field], settled[c.column], isRebuilt = c.column, true, true
			}
		}
	}
}

// isEvident reports whether a move is sure before any other is. A list of one or two records has too few values in one
// column, so all the fields that seem to have moved are counted together.
func (m *matcher) isEvident(c candidate, movableFields int) bool {
	hasEnoughValues := c.equal >= minEqualValues || c.equal == m.rows && m.rows*movableFields >= minEqualValues
	chance := c.field.chanceAgreementWith(c.column)
	beatsChance := c.share() > (1+chance)/2 // it is nearer to full agreement than to chance
	return c.nameLikeness == 1 || hasEnoughValues && beatsChance
}

// dataInName matches the name of a field that is about a day, a year or an id. Such a field does not continue another.
var dataInName = regexp.MustCompile(`^\d|\d{4}`)

// candidatesFor returns the stored columns that fit a field better than its namesake does.
func (m *matcher) candidatesFor(place int) (found []candidate) {
	const most = 0.5 // the share of values that must agree; the others are real changes
	field, toBeat := m.read[place], most
	own := m.namesake[field]
	if own != nil {
		toBeat = max(toBeat, field.agreementWith(own).share())
	}
	if toBeat == 1 || m.pinned[field] || dataInName.MatchString(field.name) {
		return nil
	}
	// A field that still agrees with its own column on most records may have swapped places with a like one, but does
	// not inherit the column of a field that is gone.
	mayOnlySwap := toBeat > most
	for i, stored := range m.stored {
		if stored == own || mayOnlySwap && !slices.Contains(slices.Collect(maps.Values(m.namesake)), stored) {
			continue
		}
		c := candidate{field, stored, field.agreementWith(stored), nameLikeness(field.name, stored.name), max(i-place, place-i)}
		isRespelled := own == nil && c.nameLikeness == 1 // as viewCount is of view_count, whatever their values
		if c.share() > toBeat || isRespelled {
			found = append(found, c)
		}
	}
	return found
}

// nameLikeness returns the share of their words that two names have in common, from 0 to 1.
func nameLikeness(a, b string) float64 {
	own, other := strings.Split(fields.Name(a), "_"), strings.Split(fields.Name(b), "_")
	shared := 0
	for _, word := range own {
		if word != "" && slices.Contains(other, word) {
			shared++
		}
	}
	return float64(shared) / float64(max(len(own), len(other)))
}

// hasOtherMeaning reports whether a field only happens to have a stored column's name: it holds another kind of value,
// or other texts under a name such as text_2, which goes by its place on the card.
func hasOtherMeaning(field, stored *column) bool {
	if field.kind == blank || stored.kind == blank || field.agreementWith(stored).equal > 0 {
		return false
	}
	return field.kind != stored.kind || field.kind == text && cards.IsVague(field.name)
}

// pinChangedFields keeps in place the fields whose proposed moves are real changes, and reports whether there are any.
// When a sale begins, old_price has the values that price had, and when it ends, price has those of old_price. So a
// field leaves the column of its name only if another takes that column, and loses it only if it moves to another.
func (m *matcher) pinChangedFields() (pinnedAny bool) {
	for field, own := range m.namesake {
		leaves, isReplaced := m.moves[field] != nil, m.fieldMovedTo(own) != nil
		if leaves != isReplaced && !hasOtherMeaning(field, own) {
			m.pinned[field], pinnedAny = true, true
		}
	}
	for field, stored := range m.moves {
		if m.isSplit(stored, field) {
			m.pinned[field], pinnedAny = true, true
		}
	}
	return pinnedAny
}

// isSplit reports whether a field that has a stored column's values is only one of that column's successors, as
// regular_price is beside a new sale_price. To keep it under price would hide that the price has fallen.
func (m *matcher) isSplit(stored, field *column) bool {
	isSuccessor := func(c *column) bool {
		return m.namesake[c] == nil && c.kind == figure && strings.HasSuffix(fields.Name(c.name), "_"+fields.Name(stored.name))
	}
	return isSuccessor(field) && slices.ContainsFunc(m.read, func(other *column) bool { return m.moves[other] == nil && isSuccessor(other) })
}

func (m *matcher) fieldMovedTo(stored *column) *column {
	for field, to := range m.moves {
		if to == stored {
			return field
		}
	}
	return nil
}

// renames returns the known renames with the moves, and with what is renamed inside each field.
func (m *matcher) renames() Renames {
	renames, taken := Renames{}, map[string]bool{}
	maps.Copy(renames, m.known)
	for _, name := range slices.Concat(namesOf(m.stored), namesOf(m.read)) {
		taken[name] = true
	}
	for _, field := range m.read {
		rename, stored := m.known[field.name], m.namesake[field]
		if to := m.moves[field]; to != nil {
			rename, stored = Rename{To: to.name}, to
		} else if stored != nil && m.fieldMovedTo(stored) != nil { // the field is new, and its name is that of another's column
			rename, stored = Rename{To: freeName(field.name, taken)}, nil
			taken[rename.To] = true
		}
		if stored != nil && field.kind == nested {
			rename.Inner = Match(membersOf(field, stored), rename.Inner)
		}
		if rename.To == field.name {
			rename.To = ""
		}
		if renames[field.name] = rename; rename.To == "" && len(rename.Inner) == 0 {
			delete(renames, field.name)
		}
	}
	return renames
}

// membersOf pairs the objects in a field with those in a stored column. Of an array, it takes the first object.
func membersOf(field, stored *column) (pairs Pairs) {
	for i, read := range field.values {
		before := stored.values[i]
		if read.IsArray() && before.IsArray() {
			read, before = read.Get("0"), before.Get("0")
		}
		if read.IsObject() && before.IsObject() {
			pairs.Add(before.Raw, read.Raw)
		}
	}
	return pairs
}
