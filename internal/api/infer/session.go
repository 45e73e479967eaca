package infer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

var plainHeader = regexp.MustCompile(`^header\.(Accept|Accept-Language|Content-Type|Origin|Referer|X-Requested-With)$`)

// isSecret reports whether a whole value in the address or the body looks like a secret, or repeats a cookie.
func isSecret(l leaf.Leaf, request message.Request) bool {
	if l.Piece || !strings.Contains(l.Address, ".") || gjson.Parse(l.Value).Type == gjson.JSON {
		return false
	}
	return !leaf.Within(l.Address, "path") && secret.Is(l.Name, l.Value) ||
		len(l.Value) >= 12 && strings.Contains(request.Headers["Cookie"]+";", "="+l.Value+";")
}

// findSession sorts out the leaves that must not be stored. Those in the address or the body are session at once,
// as leaving them out would change the request. Of the headers, only a trial can tell which are needed.
func (f *Feed) findSession() {
	fl := f.flow()
	request := f.Recipe.Request
	var visit func(l leaf.Leaf)
	visit = func(l leaf.Leaf) {
		isHeader := strings.HasPrefix(l.Address, "header.")
		// Under a next address, only what stays the same from call to call is not the position.
		moves := f.Recipe.Moves(l.Address) && (fl.changes(l.Address) || !leaf.Within(l.Address, leaf.URL))
		switch {
		case slices.ContainsFunc(f.Recipe.Carried, func(c recipe.Carry) bool { return c.At == l.Address }):
		case slices.Contains(f.Recipe.Session, l.Address):
		case isHeader && (moves || plainHeader.MatchString(l.Address)):
		case isHeader && (secret.Is(l.Name, l.Value) || fl.changes(l.Address) || l.Address == "header.Cookie"):
			f.Opaque = append(f.Opaque, l.Address)
		case isHeader:
		case !moves && isSecret(l, request):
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
	if len(f.Recipe.Session) == len(f.Recipe.Refreshed) {
		return
	}
	// A token may be tied to the time beside it, so the two are renewed together.
	for _, address := range f.Unexplained {
		if !strings.HasPrefix(address, "header.") && !slices.Contains(f.Recipe.Session, address) {
			f.Recipe.Session = append(f.Recipe.Session, address)
		}
	}
}
