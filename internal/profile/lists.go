package profile

import (
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/profile/span"
)

// Split says how to read a list in parts, on a site that caps the number of results.
type Split struct {
	Range []string `yaml:"range"`
	Cap   int      `yaml:"cap"`
}

// Whole returns the full range, which is halved until each part is under the cap. The split must have been checked.
func (s Split) Whole(now time.Time) span.Range {
	whole, _ := span.Parse(s.Range[0], s.Range[1], now)
	return whole
}

// Lists returns the URLs of the site's lists, without repeats. A counter such as [1-40] is expanded.
func (p Profile) Lists() (lists []string) {
	seen := map[string]bool{}
	for _, written := range p.URL {
		expanded, _ := span.Count(written) // checked when the profile was loaded
		for _, address := range expanded {
			if !seen[address] {
				seen[address] = true
				lists = append(lists, address)
			}
		}
	}
	return lists
}

// APIFor returns the api section for one part of a split list.
func (p Profile) APIFor(part span.Range) (*recipe.Recipe, error) {
	api := p.API.Clone()
	api.URL, api.Body = part.Fill(api.URL), part.Fill(api.Body)
	return &api, api.Prepare()
}

func (r *reader) checkLists(p *Profile, root *node) {
	split := root.child("split")
	var tally span.Tally
	for _, address := range r.distinct(root.child("url")) {
		r.checkAddress(address)
		if !address.usable() {
			continue
		}
		r.reportError(address, nil, tally.Add(address.text))
		switch from, to := strings.Contains(address.text, span.From), strings.Contains(address.text, span.To); {
		case split != nil && (!from || !to):
			r.report(address, "with split, the address needs {from} and {to}, as in https://shop.example/search?min={from}&max={to}")
		case split == nil && (from || to):
			r.report(address, "{from} and {to} need a range, as in split: {range: [0, 5000], cap: 1000}")
		}
	}
	if known := root.child("stop_after_known"); known.usable() && p.StopAfterKnown < 1 {
		r.report(known, "stop_after_known is how many known records in a row end the list; write a number from 1 up")
	} else if known != nil && split != nil {
		r.reportKey(known, "stop_after_known does not go with split, whose parts change from run to run; leave one out")
	}
	if split.usable() {
		r.checkSplit(p, split)
	}
}

func (r *reader) checkSplit(p *Profile, split *node) {
	switch ends := split.child("range"); {
	case ends == nil:
		r.reportMissing(split, "split needs range, as in range: [0, 5000]")
	case !ends.usable():
	case len(ends.children) != 2:
		r.report(ends, "range takes its two ends, as in [0, 5000] or [2020-01-01, today]")
	case ends.children[0].usable() && ends.children[1].usable():
		_, err := span.Parse(p.Split.Range[0], p.Split.Range[1], time.Now())
		r.reportError(ends, nil, err)
	}
	if limit := split.child("cap"); limit == nil {
		r.reportMissing(split, "split needs cap, the most results that the site shows, as in cap: 1000")
	} else if limit.usable() && p.Split.Cap < 2 {
		r.report(limit, "cap is the most results that the site shows; write a number from 2 up")
	}
	if p.API != nil && !strings.Contains(p.API.URL+p.API.Body, span.From) {
		r.reportKey(split, "with split, the url or body of api needs {from} and {to} too")
	}
}
