package cards

import (
	"slices"
	"strings"
)

// Continuing returns a freshly learned layout in which a stored site keeps its columns: every place that the
// stored layout has named keeps its name, its order and the way that it is read. Other places are added.
//
// If the page was redesigned, or a table's headings have moved, the stored names would label the wrong values.
// The fresh layout is then returned as it is.
func (l Layout) Continuing(stored Layout) Layout {
	fresh, shared := l.byPlace(), false
	for _, old := range stored.Fields {
		field, found := fresh[old.Place]
		if found && old.contradicts(field.heading) {
			return l
		}
		shared = shared || found
	}
	if !shared {
		return l
	}

	merged := l
	merged.Version, merged.Charset, merged.Fields = stored.Version, stored.Charset, nil
	// inUse maps each stored name that the page still has a value for to the fresh name of that value.
	inUse := map[string]string{}
	for _, old := range stored.Fields {
		field, found := fresh[old.Place]
		switch {
		case old.Name == "" && field.Name != "": // what was template has become data, and is added below
		case found:
			merged.Fields, inUse[old.Name] = append(merged.Fields, old), field.Name
			delete(fresh, old.Place)
		case len(merged.Fields) < maxFields: // a later page may have the place
			merged.Fields = append(merged.Fields, old)
		}
	}
	// A new place with the fresh name of a stored one is the same field in other markup, and joins its column.
	renamed := map[string]string{"": ""}
	for _, old := range slices.Backward(merged.Fields) {
		if name := inUse[old.Name]; name != "" && old.Name != "" {
			renamed[name] = old.Name
		}
	}
	for _, field := range l.Fields {
		if _, isNew := fresh[field.Place]; !isNew {
			continue
		}
		if _, known := renamed[field.Name]; !known {
			name := freeName(field.Name, func(name string) bool { _, taken := inUse[name]; return taken })
			renamed[field.Name], inUse[name] = name, field.Name
		}
		field.Name = renamed[field.Name]
		merged.Fields = append(merged.Fields, field)
	}
	return merged
}

func (l Layout) byPlace() map[string]Field {
	fields := make(map[string]Field, len(l.Fields))
	for _, field := range l.Fields {
		fields[field.Place] = field
	}
	return fields
}

// contradicts reports whether the field's name is not one that a table heading would give, such as size or size_2.
func (f Field) contradicts(heading string) bool {
	return heading != "" && f.Name != "" && f.Name != heading && !strings.HasPrefix(f.Name, heading+"_")
}
