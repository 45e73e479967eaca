package recognize

import (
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
	// LostOnlyImages is set if all of the LostFields are images.
	LostOnlyImages bool
	// OtherFieldNames is set if most of the stored fields have no namesake.
	OtherFieldNames bool
	// LinksElsewhere is set if the records do not link to where the stored ones do.
	LinksElsewhere bool
	// LinksOffSite is set if the stored records link to one host, and these link neither there nor to their own page's.
	LinksOffSite bool
}

// A feed's records vary from run to run: today most have a picture, tomorrow few. So a trait counts as lost only if it
// was the rule among the stored records, and is rare among the read ones. Both are shares of the records.
const (
	minRuleShare = 0.8
	maxRareShare = 0.2
)

// Compare tells how two samples of a list differ, each of at most [SampleSize] records. page is the address that
// the read records' links are relative to, or "" if that is not known.
func Compare(stored, read *Table, page string) Difference {
	d := Difference{SameNames: isMost(len(likeliestNamePairs(stored, read)), read.Len())}
	storedColumns, readColumns := stored.columnsOf(minRuleShare), read.columnsOf(maxRareShare)
	withoutNamesake := slices.DeleteFunc(slices.Clone(storedColumns), func(c *column) bool { return read.byPath[c.path] != nil })
	d.OtherFieldNames = isMost(len(withoutNamesake), len(storedColumns))
	for _, c := range storedColumns {
		hasLike := slices.ContainsFunc(readColumns, func(other *column) bool { return other.broadKind() == c.broadKind() })
		if !hasLike && !slices.Contains(d.LostFields, c.field) {
			d.LostOnlyImages = c.kind() == image && (d.LostOnlyImages || len(d.LostFields) == 0)
			d.LostFields = append(d.LostFields, c.field)
		}
	}

	storedFolders, storedHosts := stored.targets(folderOf, minRuleShare), stored.targets(hostOf, minRuleShare)
	switch {
	case len(storedFolders) > 0:
		d.LinksElsewhere = !overlap(storedFolders, read.targets(folderOf, maxRareShare))
	case stored.hasLinks(maxRareShare): // to many places, as a list of news does
		readFolders := read.targets(folderOf, minRuleShare)
		d.LinksElsewhere = len(readFolders) > 0 && !overlap(readFolders, stored.targets(folderOf, maxRareShare))
	default:
		d.LinksElsewhere = read.hasLinks(minRuleShare)
	}
	if len(storedHosts) > 0 && page != "" && read.hasLinks(minRuleShare) {
		d.LinksOffSite = !overlap(append(storedHosts, hostOf(page)), read.targets(hostOf, maxRareShare))
	}
	return d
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

// targets returns the places that at least a share of the records link to. targetOf gives the place of a link.
// A key that is a link counts too, since a profile's fields may leave the link out.
func (t *Table) targets(targetOf func(address string) string, minShare float64) (targets []string) {
	linksByColumn := [][]string{slices.DeleteFunc(slices.Clone(t.keys), func(key string) bool { return !isLink(key) })}
	for _, c := range t.columns {
		if c.kind() == link {
			var links []string
			for _, cell := range c.sample {
				links = append(links, cell.text)
			}
			linksByColumn = append(linksByColumn, links)
		}
	}
	for _, links := range linksByColumn {
		counts := map[string]int{}
		for _, address := range links {
			counts[targetOf(address)]++
		}
		for target, count := range counts {
			if t.share(count) >= minShare {
				targets = append(targets, target)
			}
		}
	}
	return targets
}

func (t *Table) hasLinks(minShare float64) bool {
	anywhere := func(string) string { return "" }
	return len(t.targets(anywhere, minShare)) > 0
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
