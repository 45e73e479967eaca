package record

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// frameworkSessionNames name a session beyond doubt.
const frameworkSessionNames = `(?i:jsessionid|phpsessid|aspsessionid\w*|oscsid|zenid)`

var (
	frameworkSession = regexp.MustCompile(`^` + frameworkSessionNames + `$`)
	// sessionInKey matches a session with one of its separators. Its group is a question mark that must stay.
	sessionInKey = regexp.MustCompile(`(\?)` + frameworkSessionNames + `=[\w.,!-]*&|[?&;]` + frameworkSessionNames + `=[\w.,!-]*`)
	// possibleSession may also name a story, a shop or a conference's session, so its value has to decide.
	possibleSession = regexp.MustCompile(`(?i)^(sid|sess|sess_?id|session|session_?(id|key|token))$`)

	alphanumericRun = regexp.MustCompile(`[[:alnum:]]+`)
	uuidOrDigest    = regexp.MustCompile(`^(?i:[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12})$`)
)

// isToken reports whether a text looks randomly generated: a UUID, or a long run of mixed letters and digits.
func isToken(text string) bool {
	const minRunBytes = 8 // shorter runs are common in slugs and model numbers
	for _, run := range alphanumericRun.FindAllString(text, -1) {
		if len(run) >= minRunBytes && strings.ContainsFunc(run, unicode.IsDigit) && strings.ContainsFunc(run, unicode.IsLetter) {
			return true
		}
	}
	return uuidOrDigest.MatchString(text)
}

func (p parameter) mayBeSession() bool {
	const longerThanAnyNumbering = 16
	switch {
	case p.name == "s": // a forum's session, or else a search
		return uuidOrDigest.MatchString(p.value)
	case possibleSession.MatchString(p.name):
		return isToken(p.value) || len(p.value) >= longerThanAnyNumbering
	}
	return frameworkSession.MatchString(p.name)
}

// sessionParameters returns the parameters that carry the visitor's session in the columns' links. A session has
// one value in all records, unlike the id of a record.
func sessionParameters(columns []column) (names []string) {
	var identifying []string
	for _, links := range columns {
		if !slices.ContainsFunc(links.values, isLinkOrPath) {
			continue
		}
		for _, c := range parameterColumns(links.values) {
			isShared := c.distinct == 1 && len(c.values) >= minLinks
			switch {
			case !(parameter{c.name, c.values[0]}).mayBeSession():
			case isShared, frameworkSession.MatchString(c.name):
				names = append(names, c.name)
			case c.distinct > 1:
				identifying = append(identifying, c.name)
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return slices.Contains(identifying, name) })
}

// WithoutSession returns a record's JSON without the session in its links.
func (s Scheme) WithoutSession(raw string) string {
	if len(s.Session) == 0 {
		return raw
	}
	return s.valueWithoutSession(gjson.Parse(raw))
}

func (s Scheme) valueWithoutSession(value gjson.Result) string {
	switch {
	case value.IsObject():
		var object jsonpath.Object
		for name, inner := range value.ForEach {
			object.Add(name.Str, s.valueWithoutSession(inner))
		}
		return object.String()
	case value.IsArray():
		var elements []string
		for _, element := range value.Array() {
			elements = append(elements, s.valueWithoutSession(element))
		}
		return "[" + strings.Join(elements, ",") + "]"
	case isLinkOrPath(value.Str):
		return jsonpath.Quote(withoutParameters(value.Str, func(p parameter) bool { return p.isAmong(s.Session) && p.mayBeSession() }))
	}
	return value.Raw
}

// KeyWithoutSession returns a key without any parameter that is a session beyond doubt, such as ;jsessionid=A1.
// A key has one if the site had none when its scheme was chosen. Unlike a link, a key may go on after its last parameter.
func KeyWithoutSession(key string) string {
	if !strings.Contains(key, "=") {
		return key
	}
	return sessionInKey.ReplaceAllString(key, "$1")
}
