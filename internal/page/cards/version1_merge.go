package cards

import (
	"slices"
	"strings"
)

// matches reports whether a stored layout still describes the cards from which this layout was learned.
func (l Layout) matches(stored Layout, headingAt map[string]string) (sharesPlace bool) {
	fresh := l.byPlace()
	for _, old := range stored.Fields {
		_, found := fresh[old.Place]
		if found && contradicts(old.Name, headingAt[old.Place]) {
			return false
		}
		sharesPlace = sharesPlace || found
	}
	return sharesPlace
}

// mergeFields returns the stored fields, followed by the fresh fields whose places are new.
func mergeFields(stored, fresh Layout) (fields []Field) {
	newPlaces := fresh.byPlace()
	taken := map[string]string{} // the names in use on this page, each with the fresh name of its value
	for _, old := range stored.Fields {
		field, found := newPlaces[old.Place]
		switch {
		case old.Name == "" && field.Name != "": // template text has become data, and is added below
		case found:
			fields, taken[old.Name] = append(fields, old), field.Name
			delete(newPlaces, old.Place)
		case len(fields) < maxFields: // a later page may have the place
			fields = append(fields, old)
		}
	}
	// A new place with the fresh name of a stored place is the same field in other markup, and joins its column.
	finalName := map[string]string{"": ""} // by fresh name
	for _, old := range slices.Backward(fields) {
		if freshName := taken[old.Name]; freshName != "" && old.Name != "" {
			finalName[freshName] = old.Name
		}
	}
	for _, field := range fresh.Fields {
		if _, isNew := newPlaces[field.Place]; !isNew {
			continue
		}
		if _, decided := finalName[field.Name]; !decided {
			name := freeName(field.Name, func(name string) bool { _, isTaken := taken[name]; return isTaken })
			finalName[field.Name], taken[name] = name, field.Name
		}
		field.Name = finalName[field.Name]
		fields = append(fields, field)
	}
	return fields
}

func (l Layout) byPlace() map[string]Field {
	fields := make(map[string]Field, len(l.Fields))
	for _, field := range l.Fields {
		fields[field.Place] = field
	}
	return fields
}

// contradicts reports whether a field's name cannot have come from this table heading.
// The heading "size" gives the names size, size_2 and so on.
func contradicts(name, heading string) bool {
	return heading != "" && name != "" && name != heading && !strings.HasPrefix(name, heading+"_")
}
