package value

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"
)

// A Convention reads the prices and dates of a list that nobody has described. Unlike a [Locale], it gives no value
// that rests on a guess. It goes by the user's locale, else by what the list's own values prove, else by the page.
type Convention struct {
	Stated Locale // by the user, or zero
	Page   Locale // see [PageLocale]
	Evidence
}

// Evidence is what some values prove about the way in which they are written.
type Evidence struct {
	dayFirst, monthFirst       bool // as in 25/03/2026; as in 03/25/2026
	decimalPoint, decimalComma bool // as in 12.50; as in 1.299,00
}

// Add adds other evidence.
func (e *Evidence) Add(other Evidence) {
	e.dayFirst, e.monthFirst = e.dayFirst || other.dayFirst, e.monthFirst || other.monthFirst
	e.decimalPoint, e.decimalComma = e.decimalPoint || other.decimalPoint, e.decimalComma || other.decimalComma
}

// genericDomains are the domains of countries that sites anywhere use.
const genericDomains = "AI AM CC CO EU FM GG IO LY ME SH SO TO TV WS"

// PageLocale returns the locale of a page, from its lang attribute and its host. Either may be empty or invalid.
//
// Many templates say en or en-US wherever they are used, so a country's domain is the better evidence of the region.
// A bare en names no region at all.
func PageLocale(lang, host string) Locale {
	l, _ := ParseLocale(lang)
	hasRegion := strings.ContainsAny(lang, "-_")
	if l.language == "en" && !hasRegion {
		l.region = ""
	}
	isRegionDeliberate := hasRegion && l.region != "US"
	if country := countryOf(host); country != "" && !isRegionDeliberate && country != l.region {
		if l.order == monthFirst {
			l.order = eitherFirst
		}
		l.region = country
	}
	return l
}

// countryOf returns the country that a host's top-level domain stands for, or "".
func countryOf(host string) string {
	domain := host[strings.LastIndex(host, ".")+1:]
	region, err := language.ParseRegion(domain)
	country := region.Canonicalize().String()
	// ParseRegion also takes codes of three letters or digits, and would read com as the Comoros.
	if err != nil || len(domain) != 2 || among(country, genericDomains) {
		return ""
	}
	return country
}

// locale returns the locale by which the list is read.
func (c Convention) locale() Locale {
	l, isStated := c.Stated, c.Stated != Locale{}
	if !isStated {
		l = c.Page
	}
	if !isStated || l.order == eitherFirst {
		l.order = proven(c.dayFirst, dayFirst, c.monthFirst, monthFirst, l.order)
	}
	if !isStated || l.point == 0 {
		l.point = proven(c.decimalPoint, '.', c.decimalComma, ',', l.point)
	}
	return l
}

// proven returns the one of a and b that there is evidence for, the zero value if there is evidence for both, and
// otherwise what is assumed.
func proven[T any](forA bool, a T, forB bool, b, assumed T) (unknown T) {
	switch {
	case forA && forB:
		return unknown
	case forA:
		return a
	case forB:
		return b
	}
	return assumed
}

var dayAndMonthInFigures = regexp.MustCompile(`(?:^|[^\d./-])(\d\d?)[./-] ?(\d\d?)[./-] ?(\d{4}|\d\d)\b`)

// DateEvidence returns what a date proves about the order of day and month.
func (c Convention) DateEvidence(text string) Evidence {
	parts := dayAndMonthInFigures.FindStringSubmatch(text)
	if parts == nil {
		return Evidence{}
	}
	mayBeginWithYear := len(parts[3]) == 2 && c.locale().yearFirst
	if _, err := c.fixedMoment(text); err != nil || mayBeginWithYear {
		return Evidence{}
	}
	first, _ := strconv.Atoi(parts[1]) // the pattern matches only digits
	second, _ := strconv.Atoi(parts[2])
	return Evidence{dayFirst: first > 12, monthFirst: second > 12}
}

// IsCaptionedDate reports whether a text is a whole date with a few words around it, as in "Posted on 3 May 2024".
// A sentence does not count, and neither does a text that has a price too: those only mention a date.
func (c Convention) IsCaptionedDate(text string) bool {
	if !isShortWithYear(text) || sentenceEnd.MatchString(text) || HasPrice(text) {
		return false
	}
	_, err := c.fixedMoment(text)
	return err == nil || errors.Is(err, errSwappable)
}

var (
	fullYear = regexp.MustCompile(`\b(19|20)\d\d\b`)
	// sentenceEnd does not match the full stop of a short abbreviation, as in "10 a.m." or the Russian "2024 г.".
	sentenceEnd = regexp.MustCompile(`([!?…。]|(\d|\pL{3}|\.)\.)$`)
)

func isShortWithYear(text string) bool {
	const maxWords = 7 // "Last updated on 3 May 2024 10:30"; a text with more is prose that mentions a date
	words := strings.Count(text, " ") + 1
	return words > 1 && words <= maxWords && len(text) <= maxDateBytes && fullYear.MatchString(text) // one word may be a file's name
}

// Date returns the date that a text is, unless the text is ambiguous, or depends on the day on which it is read as
// "3 days ago" and "3 May" do. The attributes of the text's element may settle such a text, if they agree.
func (c Convention) Date(text string, attributes func() []string) (m Moment, ok bool) {
	if written, err := c.fixedMoment(text); err == nil && (isShortWithYear(text) || IsDate(text)) {
		return written, true
	}
	for _, attribute := range attributes() {
		other, err := c.fixedMoment(attribute)
		switch {
		case err != nil || !IsDate(attribute):
		case !ok:
			m, ok = other, true
		case other.Sub(m.Time).Abs() > maxZoneGap:
			return Moment{}, false
		}
	}
	return m, ok
}

// maxZoneGap is how far apart two spellings of one moment may seem, if one of them lacks its clock or its zone.
const maxZoneGap = 24 * time.Hour

// versionNumber matches 1.2.10 and 12.3.14. A date with dots and a short year pads its day and month: 01.02.10.
var versionNumber = regexp.MustCompile(`^(\d\.\d\d?|\d\d\.\d)\.\d\d$`)

// DependsOnToday reports whether a text is a time that is counted from the present, as "yesterday" and "3 May" are.
func DependsOnToday(text string) bool {
	_, err := Convention{}.fixedMoment(text)
	return errors.Is(err, errRelative) || IsRelativeTime(text)
}

var errRelative = errors.New("it depends on the day on which it is read")

// fixedMoment reads a text that means the same moment whenever it is read.
func (c Convention) fixedMoment(text string) (Moment, error) {
	if versionNumber.MatchString(text) {
		return Moment{}, errNoDate
	}
	l := c.locale()
	m, err := l.Moment(text, anyDay)
	if err == errNoDate && l.language != "" { // the page's lang may not be the language of its dates
		l.language = ""
		m, err = l.Moment(text, anyDay)
	}
	if err != nil {
		return Moment{}, err
	}
	if yearLater, err := l.Moment(text, anyDay.AddDate(1, 0, 0)); err != nil || !m.Equal(yearLater.Time) {
		return Moment{}, errRelative
	}
	return m, nil
}

// ISO writes the moment in ISO 8601, with the time of day if that is known and wanted.
func (m Moment) ISO(withClock bool) string {
	switch {
	case !withClock || !m.HasClock:
		return m.Format(time.DateOnly)
	case m.HasZone:
		return m.Format(time.RFC3339)
	}
	return m.Format("2006-01-02T15:04:05")
}
