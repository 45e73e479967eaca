package infer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
)

// This file finds the next address or the cursor in the first answer of a [Direct] feed.

// These match the end of a source, as [normalizedName] spells it.
var (
	nextValueName = regexp.MustCompile(`[.:"]x?(ms)?next(page|records|results)?(url|uri|link|href|token|cursor|cursormark|marker|key|id|offset|start|number)?` +
		`(\.(href|url|uri|after|offset|cursor|startingafter))?["\]]*$`)
	cursorName = regexp.MustCompile(`\.x?(ms)?((end|page)?cursor|after|(page|pagination|continuation)token|continuation|bookmark|scrollid|` +
		`lastevaluatedkey|offset|continue\.\w*(continue|offset)|continue)$`)
)

// nextLinks returns the places where the answer has the address of the next batch.
func (d *Direct) nextLinks() []recipe.Source {
	links := slices.DeleteFunc(d.named(nextValueName), func(s recipe.Source) bool { return s != recipe.LinkNext && !isAddress(d.value(s)) })
	if d.answer().Value(recipe.RelNext) != "" {
		links = append(links, recipe.RelNext)
	}
	return links
}

// addressStart matches a URL, or a path or query that is relative to one. A cursor in base64 may begin with a slash too.
var addressStart = regexp.MustCompile(`^(https?://|[\w./-]*\?\S+=|/[\w.-]+/[\w./-]*$)`)

func isAddress(text string) bool { return addressStart.MatchString(text) }

// cursors returns the places where the answer may have a cursor for the next batch.
func (d *Direct) cursors() []recipe.Source {
	isNoCursor := func(s recipe.Source) bool {
		value := recipe.Carry{From: s}.Take(d.answer())
		isEcho := slices.ContainsFunc(leaf.Flat(leaf.Of(d.Calls[0].Request)), func(l leaf.Leaf) bool {
			return l.Value == value && (!isNumber(value) || l.Name == keyOf(s))
		})
		isOwnOffset := keyOf(s) == "offset" && isNumber(value) && !nextValueName.MatchString(normalizedName(s))
		isObject := strings.HasPrefix(value, "{") && !strings.HasSuffix(normalizedName(s), "key")
		return value == "" || value == "true" || s == recipe.LinkNext || isAddress(value) || isEcho || isOwnOffset || isObject
	}
	return slices.DeleteFunc(distinct(d.named(nextValueName), d.named(cursorName)), isNoCursor)
}

var nextPrefix = regexp.MustCompile(`(?i)^(x-)?(ms-)?(next[-_]?)?`)

// leavesForCursor returns the parameters that may take a cursor: nextPageToken most likely goes into pageToken.
func (d *Direct) leavesForCursor(source recipe.Source) []string {
	var names []string
	if stem := nextPrefix.ReplaceAllString(keyOf(source), ""); strings.HasPrefix(string(source), "header.") && stem != "" {
		names = []string{strings.ToLower(strings.ReplaceAll(stem, "-", "_"))}
	} else if stem != "" {
		names = []string{strings.ToLower(stem[:1]) + stem[1:]}
	}
	names = append(names, keyOf(source))
	// In a counter's place, a number that is meant for another parameter would bring other records, and skip some.
	if isNumber(d.value(source)) {
		names = slices.DeleteFunc(names, func(name string) bool { return pageName.MatchString(name) || offsetName.MatchString(name) })
		if len(names) < 2 && !strings.EqualFold(keyOf(source), "next") {
			return nil // the counters are tried anyway, and more strictly
		}
	}
	return distinct(d.parametersNamed(nextName), inQuery(names...), inQuery(usualCursors...))
}
