// Package span turns one address into many: by counting, as in [1-40], or by halving a range from {from} to {to}.
package span

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// What a site's addresses may come to, once they are counted out.
const (
	mostLists = 100_000
	mostBytes = 64 << 20
)

// A Tally adds up a site's addresses without counting them out. The zero value has none.
type Tally struct{ lists, bytes int64 }

// Add returns an error if an address has a wrong counter, or stands for more than the site has room for.
func (t *Tally) Add(address string) error {
	p, err := parsePattern(address)
	if err != nil {
		return err
	}
	sum := Tally{t.lists + p.lists, t.bytes + p.lists*int64(len(address))}
	switch {
	case sum.lists > mostLists:
		return fmt.Errorf("with this address the site has more than %d lists; spread them over several profiles", mostLists)
	case sum.bytes > mostBytes:
		return fmt.Errorf("with this address those of the site's lists come to more than %d MiB; count less far, or shorten it", mostBytes>>20)
	}
	*t = sum
	return nil
}

// Count returns the addresses that one stands for. [1-40] counts from 1 to 40, [0-100:10] in tens, and [01-12]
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
	texts    []string // before, between and after them
	counters []counter
	lists    int64
}

type counter struct {
	from, step, values int64
	width              int
}

var writtenCounter = regexp.MustCompile(`\[(\d+)-(\d+)(?::(\d+))?\]`)

func parsePattern(address string) (pattern, error) {
	p := pattern{texts: writtenCounter.Split(address, -1), lists: 1}
	for _, found := range writtenCounter.FindAllStringSubmatch(address, -1) {
		written, first, last, stride := found[0], found[1], found[2], found[3]
		from, fromErr := strconv.ParseInt(first, 10, 62)
		to, toErr := strconv.ParseInt(last, 10, 62)
		step := int64(1)
		if stride != "" {
			step, _ = strconv.ParseInt(stride, 10, 62) // a step that is too large is as good as the largest
		}
		switch {
		case to < from:
			return pattern{}, fmt.Errorf("%s counts backward; write the lower number first", written)
		case step == 0:
			return pattern{}, fmt.Errorf("%s has a step of 0; write one from 1 up", written)
		case fromErr != nil || toErr != nil || (to-from)/step >= mostLists/p.lists:
			return pattern{}, fmt.Errorf("%s makes more than %d lists; count less far, or if the brackets are the site's own, write [ as %%5B", written, mostLists)
		}
		c := counter{from: from, step: step, values: (to-from)/step + 1}
		if first[0] == '0' {
			c.width = len(first)
		}
		p.counters = append(p.counters, c)
		p.lists *= c.values
	}
	return p, nil
}

// address returns that of one list, counted from 0.
func (p pattern) address(list int64) string {
	var text strings.Builder
	perValue := p.lists
	for i, c := range p.counters {
		perValue /= c.values
		fmt.Fprintf(&text, "%s%0*d", p.texts[i], c.width, c.from+list/perValue%c.values*c.step)
	}
	text.WriteString(p.texts[len(p.counters)])
	return text.String()
}
