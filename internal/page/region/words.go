package region

import (
	"regexp"
)

// "Latest" and "recent" alone are missing on purpose: they as often stand over a blog's own list.
var teaserHeading = regexp.MustCompile(`(?i)\b(featured|recommend\w*|related|similar|suggest\w*|sponsored|popular|trending|best.?sell\w*|` +
	`picks|highlights|spotlight|most (read|viewed)|recently \w+|also (like|bought|viewed)|(may|might) like|see also|` +
	`empfehl\w*|empfohlen\w*|beliebt\w*|zuletzt angesehen|recomm?[ae]nd\w*|similaires|populaires|destacad\w*|relacionad\w*|consigliat\w*)\b`)

// IsTeaserHeading reports whether a heading announces a selection beside the page's list, such as "You may also like".
// Like a class name, it is weak evidence.
func IsTeaserHeading(text string) bool {
	return len(text) <= maxTeaserHeading && teaserHeading.MatchString(text)
}

// maxTeaserHeading is in bytes. A longer heading is a title that happens to have one of the words.
const maxTeaserHeading = 48
