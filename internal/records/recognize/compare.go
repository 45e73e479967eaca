package recognize

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A Difference is how the records that a run has read are unlike the stored records of their list.
type Difference struct {
	// SameNames is set if most of the records have the name of a stored one. The list is then the same, however it looks.
	SameNames bool
	// LostFields are the stored fields for whose kind of value the records have no column, under any name.
	LostFields []string
	// OtherFieldNames is set if most of the stored fields have no namesake.
	OtherFieldNames bool
	// LinksElsewhere is set if the records do not link to where the stored ones do.
	LinksElsewhere bool
	// LinksOffSite is set if the stored records link to one host, and these link neither there nor to their own page's.
	LinksOffSite bool
}

// Compare tells how two samples of a list differ. page is the address that the read records' links are relative to, or
// "" if that is not known.
func Compare(stored, read *Table, page string) Difference {
	d := Difference{SameNames: isMost(len(likeliestNamePairs(stored, read)), read.Len())}
	storedColumns, readColumns := stored.usualColumns(), read.usualColumns()
	withoutNamesake := slices.DeleteFunc(slices.Clone(storedColumns), func(c *column) bool { return read.byPath[c.path] != nil })
	d.OtherFieldNames = isMost(len(withoutNamesake), len(storedColumns))
	for _, c := range storedColumns {
		hasLike := slices.ContainsFunc(readColumns, func(other *column) bool { return other.broadKind() == c.broadKind() })
		if !hasLike && !slices.Contains(d.LostFields, c.field) {
			d.LostFields = append(d.LostFields, c.field)
		}
	}

	storedFolders, readFolders := stored.usualTargets(folderOf), read.usualTargets(folderOf)
	d.LinksElsewhere = len(storedFolders)+len(readFolders) > 0 && !overlap(storedFolders, readFolders)
	if storedHosts := stored.usualTargets(hostOf); len(storedHosts) > 0 && page != "" {
		hasLinks := slices.ContainsFunc(readColumns, func(c *column) bool { return c.kind() == link })
		d.LinksOffSite = hasLinks && !overlap(append(storedHosts, hostOf(page)), read.usualTargets(hostOf))
	}
	return d
}

func (t *Table) usualColumns() []*column {
	return slices.DeleteFunc(slices.Clone(t.columns), func(c *column) bool { return !t.isUsual(c) })
}

// broadKind joins the kinds that one column can pass between, when a site only writes its values in another way.
func (c *column) broadKind() kind {
	switch k := c.kind(); k {
	case code:
		return prose
	case timestamp:
		return date
	case price:
		return number
	default:
		return k
	}
}

// usualTargets returns the places that most of the links in some column lead to. targetOf gives the place of a link.
func (t *Table) usualTargets(targetOf func(address string) string) []string {
	usual := map[string]bool{}
	for _, c := range t.usualColumns() {
		if c.kind() != link {
			continue
		}
		counts := map[string]int{}
		for _, cell := range c.sample {
			target := targetOf(cell.text)
			if counts[target]++; isMost(counts[target], len(c.sample)) {
				usual[target] = true
			}
		}
	}
	return slices.Collect(maps.Keys(usual))
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(text string) bool { return slices.Contains(b, text) })
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(parsed.Host, "www.")
}

var digits = regexp.MustCompile(`[0-9]+`)

// folderOf returns a link's host and first folder. Numbers are left out of the folder, so that /2026/ is like /2027/.
func folderOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	folder, _, isInFolder := strings.Cut(strings.Trim(parsed.Path, "/"), "/")
	if !isInFolder {
		folder = ""
	}
	return hostOf(address) + "/" + digits.ReplaceAllString(folder, "0")
}
