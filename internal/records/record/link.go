package record

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A parameter is a name=value pair anywhere in a link: in the query, in the fragment, or in the path,
// as in /item/5;jsessionid=A1 and /item/5/ref=search_3. A pair without = is all name.
type parameter struct{ name, value string }

func parseParameter(pair string) parameter {
	name, value, _ := strings.Cut(pair, "=")
	if unescaped, err := url.QueryUnescape(value); err == nil {
		value = unescaped
	}
	return parameter{name, value}
}

// isAmong reports whether the parameter has one of the lower-case names. A name that ends in * is a prefix,
// and name=value stands for just that value.
func (p parameter) isAmong(names []string) bool {
	own := strings.ToLower(p.name)
	return slices.ContainsFunc(names, func(name string) bool {
		if name, value, hasValue := strings.Cut(name, "="); hasValue {
			return own == name && strings.EqualFold(p.value, value)
		}
		prefix, isPrefix := strings.CutSuffix(name, "*")
		return own == name || isPrefix && strings.HasPrefix(own, prefix)
	})
}

var (
	pathParameter = regexp.MustCompile(`[;/][\w.-]+=[^/;]*`)
	semicolonPair = regexp.MustCompile(`;[\w.-]+=`) // older sites write a query as ?id=5;sid=A1
)

// withoutParameters returns a link without the parameters for which drop is true. The rest keeps its spelling.
func withoutParameters(link string, drop func(parameter) bool) string {
	if !strings.Contains(link, "=") {
		return link
	}
	address, fragment, hasFragment := strings.Cut(link, "#")
	address = withoutInAddress(address, drop)
	if !hasFragment {
		return address
	}
	// A fragment is either a route, as in #/item/5?page=2, or like a query, as in #position=3.
	kept := withoutInAddress(fragment, drop)
	if !strings.Contains(fragment, "?") && strings.Contains(kept, "=") {
		kept = withoutInQuery(kept, drop)
	}
	return joinUnlessEmptied(address, "#", fragment, kept)
}

func withoutInAddress(address string, drop func(parameter) bool) string {
	path, query, hasQuery := strings.Cut(address, "?")
	if strings.Contains(path, "=") {
		path = pathParameter.ReplaceAllStringFunc(path, func(pair string) string {
			if drop(parseParameter(pair[1:])) {
				return ""
			}
			return pair
		})
	}
	if !hasQuery {
		return path
	}
	return joinUnlessEmptied(path, "?", query, withoutInQuery(query, drop))
}

func withoutInQuery(query string, drop func(parameter) bool) string {
	separator := "&"
	if !strings.Contains(query, "&") && semicolonPair.MatchString(query) {
		separator = ";"
	}
	pairs := slices.DeleteFunc(strings.Split(query, separator), func(pair string) bool { return drop(parseParameter(pair)) })
	return strings.Join(pairs, separator)
}

// joinUnlessEmptied appends what is kept of a query or a fragment. The separator goes with the last parameter.
func joinUnlessEmptied(head, separator, whole, kept string) string {
	if kept == "" && whole != "" {
		return head
	}
	return head + separator + kept
}

func parametersOf(link string) (found []parameter) {
	withoutParameters(link, func(p parameter) bool {
		found = append(found, p)
		return false
	})
	return found
}

// parameterColumns returns a column for each parameter of the links, named in lower case.
func parameterColumns(links []string) (columns []column) {
	at := map[string]int{}
	for row, link := range links {
		for _, p := range parametersOf(link) {
			name := strings.ToLower(p.name)
			if _, isKnown := at[name]; !isKnown {
				at[name] = len(columns)
				columns = append(columns, column{name: name, samples: len(links)})
			}
			columns[at[name]].add(row, p.value)
		}
	}
	for i, c := range columns {
		columns[i].distinct = distinct(c.values)
	}
	return columns
}

// linkKey returns the part of a link that identifies its record.
func (s Scheme) linkKey(link string) string {
	if s.Target != "" {
		parameters := parametersOf(link)
		isTarget := func(p parameter) bool { return strings.EqualFold(p.name, s.Target) && isLinkOrPath(p.value) }
		if at := slices.IndexFunc(parameters, isTarget); at >= 0 {
			link = parameters[at].value
		}
	}
	if s.NoQuery {
		link, _, _ = strings.Cut(link, "?")
	}
	if len(s.Ignored) == 0 {
		return link
	}
	return withoutParameters(link, func(p parameter) bool { return p.isAmong(s.Ignored) })
}

func isLinkOrPath(text string) bool { return isAddress(text) || strings.HasPrefix(text, "/") }
