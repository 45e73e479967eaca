// Package secret recognises tokens, passwords and other values of a session, so that they stay out of what is stored
// or shown. Start with [Is] for one value and [Scrubber] for a text. It goes by names and looks, and keeps nothing on disk.
package secret

import (
	"regexp"
	"strings"
	"unicode"
)

const viewStateWords = `view.?state|eventvalidation`

const secretWords = `token|nonce|[cx]srf|secret|authoriz|session|passw|jwt|credential|api.?key|` + viewStateWords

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
		return len(value) >= minSecretLength
	}
	return !publicName.MatchString(name) && looksRandom(value)
}

// looksRandom reports whether a value is a long mix of letters and digits that is neither a slug nor a time.
func looksRandom(value string) bool {
	if !tokenShape.MatchString(value) || wordsOnly.MatchString(value) {
		return false
	}
	mixed := strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter)
	hasTime := strings.Count(value, ":") >= strings.Count("15:04:05", ":")
	return mixed && !hasTime
}

// IsSecretName reports whether a name is that of a secret.
func IsSecretName(name string) bool { return secretName.MatchString(name) }

var viewStateName = regexp.MustCompile(`(?i)` + viewStateWords)

// IsViewState reports whether a name is that of the hidden state of a WebForms or Faces page. That state may well
// hold the position in a list, but also whatever else the server knows of the visitor.
func IsViewState(name string) bool { return viewStateName.MatchString(name) }

// IsPagingName reports whether a name is that of a position in a list. A cursor looks as random as a secret, but is not one.
func IsPagingName(name string) bool { return pagingName.MatchString(name) }
