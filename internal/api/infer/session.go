package infer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// harmlessHeader matches the headers that never hold a secret.
var harmlessHeader = regexp.MustCompile(`^header\.(Accept|Accept-Language|Content-Type|Origin|Referer|X-Requested-With)$`)

// minCookieSecretLength is the length from which a value that equals a cookie is a secret.
// Shorter ones are settings, such as a language or a currency.
const minCookieSecretLength = 12

// isSecret reports whether a single value in the URL or the body looks like a secret, or repeats a cookie.
func isSecret(l leaf.Leaf, request message.Request) bool {
	if l.Piece || l.IsWholePart() || gjson.Parse(l.Value).Type == gjson.JSON {
		return false
	}
	looksSecret := !leaf.Within(l.Address, "path") && secret.Is(l.Name, l.Value)
	repeatsCookie := len(l.Value) >= minCookieSecretLength && strings.Contains(request.Headers["Cookie"]+";", "="+l.Value+";")
	return looksSecret || repeatsCookie
}

// findSession finds the leaves whose values must not be stored. A secret in the URL or the body goes straight into
// the recipe's session, because leaving it out would change the request. A suspect header goes into SuspectHeaders,
// because only a trial can tell whether it is needed.
func (f *Feed) findSession() {
	t := f.trace()
	request := f.Recipe.Request
	var visit func(l leaf.Leaf)
	visit = func(l leaf.Leaf) {
		// Where the whole next URL is carried, a part of it that never changes is not the position, and may be a key.
		isFixedInURL := leaf.Within(l.Address, leaf.URL) && !t.changes(l.Address)
		isPaging := f.Recipe.IsPaging(l.Address) && !isFixedInURL
		switch {
		case carriesTo(f.Recipe, l.Address), slices.Contains(f.Recipe.Session, l.Address): // already explained
		case strings.HasPrefix(l.Address, "header."):
			suspect := secret.Is(l.Name, l.Value) || t.changes(l.Address) || l.Address == "header.Cookie"
			if suspect && !isPaging && !harmlessHeader.MatchString(l.Address) {
				f.SuspectHeaders = append(f.SuspectHeaders, l.Address)
			}
		case !isPaging && isSecret(l, request):
			f.Recipe.Session = append(f.Recipe.Session, l.Address)
		default:
			for _, inner := range l.Inside {
				visit(inner)
			}
		}
	}
	for _, root := range leaf.Of(request) {
		visit(root)
	}
	if foundSecret := len(f.Recipe.Session) > len(f.Recipe.Refreshed); !foundSecret {
		return
	}
	// A signature may cover a timestamp or a nonce beside it, so the unexplained leaves are renewed with the secret.
	for _, address := range f.Unexplained {
		if !strings.HasPrefix(address, "header.") && !slices.Contains(f.Recipe.Session, address) {
			f.Recipe.Session = append(f.Recipe.Session, address)
		}
	}
}
