package record

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// What the name of a field suggests.
var (
	idName    = regexp.MustCompile(`(?i)^_?(id|uuid|guid|pk|object_?id)$`)
	codeName  = regexp.MustCompile(`(?i)^(sku|uid|key|slug|asin|isbn|code|handle)$`)
	idEnding  = regexp.MustCompile(`[a-z](Id|ID|_id|-id)$`)
	linkName  = regexp.MustCompile(`(?i)^(url|link|href|permalink|path)$`)
	nameName  = regexp.MustCompile(`(?i)^(name|user_?name|login)$`)
	imageName = regexp.MustCompile(`(?i)image|img|thumb|photo|avatar|icon`)

	// mentionsRequest matches every name that may be about a request or a position in the list, and many that are not.
	mentionsRequest = regexp.MustCompile(`(?i)track|impression|request|session|query|trace|rank|score|position|index|cursor|^_|^n$`)
)

var (
	// requestWords are never about the record.
	requestWords = strings.Fields("tracking tracker impression impressions cursor")
	// ambiguousWords are about the request in one API, and about the record in another, such as a list of songs or jobs.
	ambiguousWords = strings.Fields("track position request session query trace rank ranking score index")
	// oftenRecordWords are those of the ambiguous words that are taken to be about the record if nothing says otherwise.
	oftenRecordWords = strings.Fields("track position")
	// descriptiveWords end the name of a text that a person wrote, as in trackName.
	descriptiveWords = strings.Fields("name title description summary")
)

var wordBoundary = regexp.MustCompile(`([\p{Ll}\d])(\p{Lu})`)

// wordsOf splits trackId, Track_ID and "Track ID" alike into lower-case words.
func wordsOf(name string) []string {
	spaced := strings.ToLower(wordBoundary.ReplaceAllString(name, "$1 $2"))
	return strings.FieldsFunc(spaced, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func hasWord(name string, among []string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(among, word) })
}

// isID reports whether the last word of a name is id.
func isID(name string) bool {
	words := wordsOf(name)
	return len(words) > 0 && words[len(words)-1] == "id"
}

// isDoubtfulID reports whether a name such as trackId leaves open if it identifies the record or the request.
func isDoubtfulID(name string) bool {
	return isID(name) && hasWord(name, ambiguousWords) && !hasWord(name, requestWords)
}

// describesRequest reports whether a column is about the request or a position in the list, and not about the record.
func (ch Chooser) describesRequest(c column, all []column) bool {
	switch words := wordsOf(c.name); {
	case ch.Version1:
		return mentionsRequest.MatchString(c.name)
	case ch.Evidence.changes(c.name):
		return true
	case !mentionsRequest.MatchString(c.name):
		return false
	case strings.HasPrefix(c.name, "_"), hasWord(c.name, requestWords):
		return true
	case isDoubtfulID(c.name):
		return !ch.identifiesRecord(c, all)
	case strings.EqualFold(c.name, "n"): // it is short for a name as well as for a number
		return !c.mostly(hasLetter)
	case len(words) == 1: // the position "Head chef" is a job
		return !hasWord(c.name, oftenRecordWords) || !c.mostly(isWords)
	}
	return hasWord(c.name, ambiguousWords) && !hasWord(c.name, descriptiveWords)
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func isWords(text string) bool {
	return hasLetter(text) && !strings.ContainsFunc(text, unicode.IsDigit)
}

// identifiesRecord decides about an id whose name leaves doubt.
func (ch Chooser) identifiesRecord(id column, all []column) bool {
	switch {
	case id.namesRecord(all):
		return true
	case id.countsUp() && (id.values[0] == "0" || id.values[0] == "1"): // a position is the same in two loads too
		return false
	case ch.Evidence.keeps(id.name):
		return true
	}
	return hasWord(id.name, oftenRecordWords) && !id.mostly(isToken)
}

// namesRecord reports whether other columns confirm that an id such as trackId is the record's own: the record has
// a trackName too, or a link with the id in its path.
func (c column) namesRecord(all []column) bool {
	words := wordsOf(c.name)
	stem, ids := words[:len(words)-1], c.byRow()
	return slices.ContainsFunc(all, func(other column) bool {
		otherWords := wordsOf(other.name)
		if len(otherWords) == len(words) && slices.Equal(otherWords[:len(stem)], stem) && hasWord(other.name, descriptiveWords) {
			return true
		}
		inPath := 0
		for i, link := range other.values {
			path, _, _ := strings.Cut(link, "?")
			if id := ids[other.rows[i]]; id != "" && isLinkOrPath(link) && strings.Contains(path, "/"+id) {
				inPath++
			}
		}
		return NearlyAll(inPath, c.samples)
	})
}
