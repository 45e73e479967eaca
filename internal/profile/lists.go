package profile

import (
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/profile/span"
)

// Split says how to read a list in parts, on a site that shows only so many results.
type Split struct {
	Range []string `yaml:"range"`
	Cap   int      `yaml:"cap"`
}

// Whole returns the range that is to be halved. The split must have been checked.
func (s Split) Whole(now time.Time) span.Range {
	whole, _ := span.Parse(s.Range[0], s.Range[1], now)
	return whole
}

// Lists returns the addresses of the site's lists, with their counters counted. Each comes once.
func (p Profile) Lists() (lists []string) {
	seen := map[string]bool{}
	for _, written := range p.URL {
		counted, _ := span.Count(written) // it has been checked
		for _, address := range counted {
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
		if !address.sound() {
			continue
		}
		r.relay(address, nil, tally.Add(address.text))
		switch from, to := strings.Contains(address.text, span.From), strings.Contains(address.text, span.To); {
		case split != nil && (!from || !to):
			r.complain(address, "with split, the address needs {from} and {to}, as in https://shop.example/search?min={from}&max={to}")
		case split == nil && (from || to):
			r.complain(address, "{from} and {to} need a range, as in split: {range: [0, 5000], cap: 1000}")
		}
	}
	if known := root.child("stop_after_known"); known.sound() && p.StopAfterKnown < 1 {
		r.complain(known, "stop_after_known is how many known records in a row end the list; write a number from 1 up")
	} else if known != nil && split != nil {
		r.complainOfKey(known, "stop_after_known does not go with split, whose parts change from run to run; leave one out")
	}
	if split.sound() {
		r.checkSplit(p, split)
	}
}

func (r *reader) checkSplit(p *Profile, split *node) {
	switch ends := split.child("range"); {
	case ends == nil:
		r.lacks(split, "split needs range, as in range: [0, 5000]")
	case !ends.sound():
	case len(ends.children) != 2:
		r.complain(ends, "range takes its two ends, as in [0, 5000] or [2020-01-01, today]")
	case ends.children[0].sound() && ends.children[1].sound():
		_, err := span.Parse(p.Split.Range[0], p.Split.Range[1], time.Now())
		r.relay(ends, nil, err)
	}
	if limit := split.child("cap"); limit == nil {
		r.lacks(split, "split needs cap, the most results that the site shows, as in cap: 1000")
	} else if limit.sound() && p.Split.Cap < 2 {
		r.complain(limit, "cap is the most results that the site shows; write a number from 2 up")
	}
	if p.API != nil && !strings.Contains(p.API.URL+p.API.Body, span.From) {
		r.complainOfKey(split, "with split, the url or body of api needs {from} and {to} too")
	}
}
