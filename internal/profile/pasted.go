package profile

import (
	"net"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// enclosures are the pairs of marks that mail, chat and Windows' shell leave around an address.
var enclosures = [][2]string{{`"`, `"`}, {"'", "'"}, {"<", ">"}, {"`", "`"}, {"“", "”"}, {"‘", "’"}, {"„", "“"}, {"«", "»"}}

// TidyAddress returns an address as people paste it, such as <shop.example/teas>, as one that can be opened.
// Any other text is returned as it is.
func TidyAddress(pasted string) string {
	address := pasted
	for before := ""; address != before; {
		before = address
		address = strings.TrimFunc(address, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
		for _, marks := range enclosures {
			if inner, ok := strings.CutPrefix(address, marks[0]); ok && strings.HasSuffix(inner, marks[1]) {
				address = strings.TrimSuffix(inner, marks[1])
			}
		}
	}
	address = strings.NewReplacer("\r", "", "\n", "", "\t", "").Replace(address) // as a browser does with a wrapped line
	switch host := bareHost.FindStringSubmatch(address); {
	case hasScheme.MatchString(address):
		return address
	case host == nil || isFileName(address):
		return pasted
	default:
		return schemeFor(host[1], host[2]) + "://" + strings.TrimPrefix(address, "//")
	}
}

// TidyArgument is [TidyAddress] for an argument that may also name a file.
func TidyArgument(argument string) string {
	if info, err := os.Stat(argument); err == nil && !info.IsDir() {
		return argument
	}
	return TidyAddress(argument)
}

var (
	hasScheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*://`)
	// bareHost matches the start of an address that lacks its scheme, and captures the host and the port.
	bareHost = regexp.MustCompile(`^(?://)?(localhost|\d{1,3}(?:\.\d{1,3}){3}|\[[0-9a-fA-F:]+\]|(?:[\pL\pN-]+\.)+(?:\pL{2,}|xn--[\w-]+))(?::(\d+))?(?:$|[/?#])`)
)

// isFileName reports whether a text that looks like a host is a mistyped file, as shop.yaml is.
func isFileName(text string) bool {
	extension := strings.ToLower(path.Ext(text))
	isPage := slices.Contains([]string{".html", ".htm", ".mhtml", ".mht", ".pdf", ".json"}, extension) && !strings.Contains(text, "/")
	return isPage || slices.Contains([]string{".yaml", ".yml", ".har", ".snapshot", ".db", ".txt"}, extension)
}

// schemeFor returns https, but for the addresses that seldom have a certificate. Browsers choose alike.
func schemeFor(host, port string) string {
	isLocal := host == "localhost" || net.ParseIP(strings.Trim(host, "[]")) != nil
	if port == "443" || port == "8443" || port == "" && !isLocal {
		return "https"
	}
	return "http"
}

var (
	campaignParameter = regexp.MustCompile(`(?i)^(utm_\w+|[gd]clid|[gw]braid|fbclid|msclkid|yclid|igshid|mc_[ce]id|_ga|_gl)(=|$)`)
	// pagePart matches the fragments that only scroll a page. Any other may choose a tab, a filter or a whole view.
	pagePart = regexp.MustCompile(`(?i)^(|top|page-?top|header|footer|main|(main-?)?content|results|search-?results|list|:~:.*)$`)
)

// withoutNoise returns an address without what says only how its user came by it: a campaign's parameters, and
// a fragment such as #top. The rest keeps its spelling and order.
func withoutNoise(address string) string {
	address, fragment, _ := strings.Cut(address, "#")
	if page, query, hasQuery := strings.Cut(address, "?"); hasQuery {
		all := strings.Split(query, "&")
		if kept := slices.DeleteFunc(slices.Clone(all), campaignParameter.MatchString); len(kept) < len(all) {
			address = strings.TrimSuffix(page+"?"+strings.Join(kept, "&"), "?")
		}
	}
	if pagePart.MatchString(fragment) {
		return address
	}
	return address + "#" + fragment
}

// ForAddress returns the profile that a bare address stands for.
func ForAddress(address string) Profile {
	return Profile{Name: NameFor(address), URL: Strings{address}}
}

// IsSpellingOf reports whether a stored site is the bare address of the profile, spelled with other noise.
// The first release named a site after its address as it was given.
func (p Profile) IsSpellingOf(site, address string) bool {
	return p.Name == NameFor(p.URL[0]) && site == NameFor(address) && withoutNoise(TidyAddress(address)) == p.URL[0]
}
