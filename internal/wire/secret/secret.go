// Package secret tells a session's values from the rest, so that they stay out of what is stored or shown.
package secret

import (
	"regexp"
	"strings"
	"unicode"
)

const secretWords = `token|nonce|[cx]srf|secret|authoriz|session|passw|jwt|credential|api.?key`

var (
	secretName = regexp.MustCompile(`(?i)` + secretWords + `|cookie|crumb$|verif|(^|[^a-z])(auth|sid|sig|signature)$`)
	pagingName = regexp.MustCompile(`(?i)page|next|cursor|continuation|after|before`)
	publicName = regexp.MustCompile(`(?i)ids?$|hash|query|version|slug|name|filter|sort|categ|fields|locale|index`)
	tokenShape = regexp.MustCompile(`^[\w+/=.%:~-]{16,}$`)
	wordsOnly  = regexp.MustCompile(`^([A-Za-z]+|\d{1,4})([-_./:]([A-Za-z]+\d?|\d{1,4}))*$`)
)

// Is reports whether a value of this name may be a secret: by its name, or by looking random.
func Is(name, value string) bool {
	if secretName.MatchString(name) {
		return len(value) >= shortest
	}
	return !publicName.MatchString(name) && tokenShape.MatchString(value) && !wordsOnly.MatchString(value) &&
		strings.ContainsFunc(value, unicode.IsDigit) && strings.Count(value, ":") < 2 && strings.IndexFunc(value, unicode.IsLetter) >= 0
}

// Named reports whether a name is that of a secret.
func Named(name string) bool { return secretName.MatchString(name) }

// Pages reports whether a value of this name is a place in a list, which looks as random as a secret and is none.
func Pages(name string) bool { return pagingName.MatchString(name) }
