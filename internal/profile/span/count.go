// Package span turns one URL into many. [Count] expands a counter such as [1-40], and a [Range] fills in {from} and {to}
// and can be halved. It does not decide when a range needs halving.
package span

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Limits on a site's URLs once their counters are expanded, since all are held in memory.
const (
	maxLists = 100_000
	maxBytes = 64 << 20
)

// A Tally adds up how many URLs a site's patterns stand for, without expanding them. The zero value is empty.
type Tally struct{ lists, bytes int64 }

// Add adds a URL pattern. It returns an error if a counter is invalid, or if the total would pass the limits.
func (t *Tally) Add(address string) error {
	p, err := parsePattern(address)
	if err != nil {
		return err
	}
	sum := Tally{t.lists + p.lists, t.bytes + p.lists*int64(len(address))}
	switch {
	case sum.lists > maxLists:
		return fmt.Errorf("with this address the site has more than %d lists; spread them over several profiles", maxLists)
	case sum.bytes > maxBytes:
		return fmt.Errorf("with this address those of the site's lists come to more than %d MiB; count less far, or shorten it", maxBytes>>20)
	}
	*t = sum
	return nil
}

// Count returns the URLs that a pattern stands for. [1-40] counts from 1 to 40, [0-100:10] in tens, and [01-12]
// with leading zeros. Of several counters, the last goes fastest.
func Count(address string) ([]string, error) {
	p, err := parsePattern(address)
	if err != nil {
		return nil, err
	}
	all := make([]string, p.lists)
	for i := range all {
		all[i] = p.address(int64(i))
	}
	return all, nil
}

// A pattern is an address, cut up at its counters.
type pattern struct {
	texts    []string // before, between and after the counters
	counters []counter
	lists    int64 // how many URLs it stands for
}

type counter struct {
	from, step, count int64
	width             int // to pad to with zeros
}

// counterBits is how large a counter's numbers may be. It leaves room to add them without overflow.
const counterBits = 62

var writtenCounter = regexp.MustCompile(`\[(\d+)-(\d+)(?::(\d+))?\]`)

func parsePattern(address string) (pattern, error) {
	p := pattern{texts: writtenCounter.Split(address, -1), lists: 1}
	for _, found := range writtenCounter.FindAllStringSubmatch(address, -1) {
		written, first, last, stride := found[0], found[1], found[2], found[3]
		from, fromErr := strconv.ParseInt(first, 10, counterBits)
		to, toErr := strconv.ParseInt(last, 10, counterBits)
		step := int64(1)
		if stride != "" {
			step, _ = strconv.ParseInt(stride, 10, counterBits) // on overflow this is the largest step, which has the same effect
		}
		switch {
		case to < from:
			return pattern{}, fmt.Errorf("%s counts backward; write the lower number first", written)
		case step == 0:
			return pattern{}, fmt.Errorf("%s has a step of 0; write one from 1 up", written)
		case fromErr != nil || toErr != nil || (to-from)/step >= maxLists/p.lists:
			return pattern{}, fmt.Errorf("%s makes more than %d lists; count less far, or if the brackets are the site's own, write [ as %%5B", written, maxLists)
		}
		c := counter{from: from, step: step, count: (to-from)/step + 1}
		if first[0] == '0' {
			c.width = len(first)
		}
		p.counters = append(p.counters, c)
		p.lists *= c.count
	}
	return p, nil
}

// address returns the URL of one list, counted from 0. The counters work like the wheels of an odometer.
func (p pattern) address(list int64) string {
	var text strings.Builder
	listsPerValue := p.lists
	for i, c := range p.counters {
		listsPerValue /= c.count
		steps := list / listsPerValue % c.count
		fmt.Fprintf(&text, "%s%0*d", p.texts[i], c.width, c.from+steps*c.step)
	}
	text.WriteString(p.texts[len(p.counters)])
	return text.String()
}
