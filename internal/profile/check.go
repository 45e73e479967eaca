package profile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"go.yaml.in/yaml/v4"

	"github.com/pagedrain/pagedrain/internal/recipe"
	"github.com/pagedrain/pagedrain/internal/route"
)

// check returns the mistakes that are not YAML's to find. root is the profile's mapping, for their places.
// Unless it was loaded without a mistake, p may lack what the file has.
func (p *Profile) check(root *yaml.Node, loaded bool) (problems []problem) {
	note := func(key string, err error) {
		if err == nil {
			return
		}
		at := root
		if value := valueOf(root, key); value != nil {
			at = value
		}
		for line := range strings.SplitSeq(err.Error(), "\n") {
			problems = append(problems, problem{at.Line, at.Column, key + ": " + line})
		}
	}
	if len(p.URL) == 0 && (loaded || valueOf(root, "url") == nil) {
		note("url", errors.New("the address of the list is missing"))
	}
	for i, address := range p.URL {
		note("url", CheckAddress(address))
		if slices.Contains(p.URL[:i], address) {
			note("url", fmt.Errorf("%s is listed twice", address))
		}
	}
	if card := valueOf(root, "card"); card != nil && p.Card == "" {
		note("card", errors.New("it is empty; a selector that starts with # must be in quotes"))
	}
	if more := valueOf(root, "more"); more != nil && p.More == (More{}) && (more.Tag == "!!null" || len(more.Content) == 2 && more.Content[1].Value == "") {
		note("more", errors.New("it is empty; a selector that starts with # must be in quotes"))
	}
	note("card", checkSelector(p.Card))
	note("more", checkSelector(p.More.Click+p.More.Link))
	if p.Robots != "" && p.Robots != "obey" && p.Robots != "ignore" {
		note("robots", fmt.Errorf("%q is neither obey nor ignore", p.Robots))
	}
	for _, proxy := range p.Proxy {
		_, err := route.ParseProxy(proxy)
		note("proxy", err)
	}
	if p.API != nil {
		note("api", CheckAddress(p.API.URL))
		note("api", p.API.Prepare())
		problems = append(problems, unstarted(valueOf(valueOf(root, "api"), "count"))...)
	}
	return problems
}

// unstarted finds the page counters that do not say where they start. No default is safe: from 1 a first page
// may be lost, and from 0 one may come twice, which ends the list.
func unstarted(counters *yaml.Node) (problems []problem) {
	if counters == nil {
		return nil
	}
	for _, counter := range counters.Content {
		if by := valueOf(counter, "by"); by != nil && by.Value == string(recipe.ByPage) && valueOf(counter, "start") == nil {
			problems = append(problems, problem{counter.Line, counter.Column, "api: give the number of the first page, as start: 0 or start: 1"})
		}
	}
	return problems
}

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; mapping != nil && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

func checkSelector(selector string) error {
	if _, err := cascadia.Compile(selector); selector != "" && err != nil {
		return fmt.Errorf("%q is no CSS selector: %w", selector, err)
	}
	return nil
}
