package infer

import (
	"html"
	"index/suffixarray"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A matcher finds the card that shows a record.
type matcher struct {
	cards   []string
	texts   []string         // all that each card says
	byValue map[string][]int // the cards that have a value
	known   map[string]int   // by record

	index    *suffixarray.Index // of the texts, end to end
	ends     []int              // of each text in the index
	byPhrase map[phrase][]int   // the cards that say it, if any do
}

var (
	markup    = regexp.MustCompile(`</?[a-zA-Z][^>]*>`)
	linkParts = regexp.MustCompile(`[/?&=#]`)
	longRun   = regexp.MustCompile(`\d{4,}`)
)

func newMatcher(cards []string) *matcher {
	m := &matcher{cards: cards, byValue: map[string][]int{}, known: map[string]int{}, byPhrase: map[phrase][]int{}}
	var all []byte
	for i, card := range cards {
		var text strings.Builder
		for _, value := range plainValues(card) {
			values := []string{value}
			if strings.HasPrefix(value, "http") {
				values = slices.Concat(values, linkParts.Split(value, -1), longRun.FindAllString(value, -1))
			}
			text.WriteString(value + " ")
			for _, value := range values {
				if having := m.byValue[value]; len(having) == 0 || having[len(having)-1] != i {
					m.byValue[value] = append(having, i)
				}
			}
		}
		all = append(all, text.String()...)
		m.texts, m.ends = append(m.texts, text.String()), append(m.ends, len(all))
	}
	m.index = suffixarray.New(all)
	return m
}

// plainValues returns the strings and numbers in a record, without markup, case or spacing.
func plainValues(record string) (values []string) {
	const mostValues = 400
	jsonpath.Walk(gjson.Parse(record), func(_ jsonpath.Path, value gjson.Result) bool {
		if value.Type == gjson.String || value.Type == gjson.Number {
			text := html.UnescapeString(markup.ReplaceAllString(jsonpath.Text(value), ""))
			values = append(values, strings.ToLower(strings.Join(strings.Fields(text), " ")))
		}
		return len(values) < mostValues
	})
	return values
}

// Points for a value that a record shares with a card, and with few others.
const (
	enough      = 3
	forWords    = 3 // such as a title
	forAnything = 2 // such as a number or a code, one of which may agree by chance
	fewCards    = 3
)

// match returns the card that shows the record, or -1. Where no cards are known, each distinct record is one.
func (m *matcher) match(record string) int {
	card, known := m.known[record]
	if known {
		return card
	}
	card = len(m.known)
	if len(m.cards) > 0 {
		card = m.search(record)
	}
	m.known[record] = card
	return card
}

func (m *matcher) search(record string) int {
	points := map[int]int{}
	for _, value := range slices.Compact(slices.Sorted(slices.Values(plainValues(record)))) {
		hasLetter := strings.ContainsFunc(value, unicode.IsLetter)
		cards := m.byValue[value]
		if cards == nil && hasLetter && len(value) >= 8 {
			cards = m.saying(phraseOf(value))
		}
		if len(value) < 2 || len(cards) > fewCards {
			continue
		}
		for _, card := range cards {
			if len(value) >= 4 && hasLetter && len(cards) == 1 {
				points[card] += forWords
			} else {
				points[card] += forAnything
			}
		}
	}
	best := -1
	for card, p := range points {
		if p >= enough && (p > points[best] || p == points[best] && card < best) {
			best = card
		}
	}
	return best
}

// A phrase is the start of a text, to which a card may add, or which it may cut short.
type phrase struct {
	words string
	cut   bool
}

func phraseOf(text string) phrase {
	const longest = 40
	return phrase{words: text[:min(len(text), longest)], cut: len(text) > longest}
}

// in does not find "item 1" in "item 12".
func (p phrase) in(text string) bool {
	_, after, found := strings.Cut(text, p.words)
	return found && (p.cut || after == "" || after[0] < '0' || after[0] > '9')
}

// saying returns the cards that have the phrase. The index spares reading every card for every record.
func (m *matcher) saying(p phrase) []int {
	if cards, known := m.byPhrase[p]; known {
		return cards
	}
	var cards []int
	for _, at := range m.index.Lookup([]byte(p.words), -1) {
		card, _ := slices.BinarySearch(m.ends, at+1)
		cards = append(cards, card)
	}
	if cards == nil {
		return nil
	}
	slices.Sort(cards)
	m.byPhrase[p] = slices.DeleteFunc(slices.Compact(cards), func(card int) bool { return !p.in(m.texts[card]) })
	return m.byPhrase[p]
}

// matchAll returns the cards that show any of the records.
func (m *matcher) matchAll(records []string) map[int]bool {
	cards := map[int]bool{}
	for _, record := range records {
		if card := m.match(record); card >= 0 {
			cards[card] = true
		}
	}
	return cards
}

// Pairs returns the records that exactly one card shows, each with that card.
func Pairs(cards, records []string) []record.Raw { return newMatcher(cards).pairs(records) }

func (m *matcher) pairs(records []string) (pairs []record.Raw) {
	// The first records will do, unless the page has sorted them, and shows others.
	const usualRecords, fewestCards = 200, 10
	byCard := map[int][]string{}
	for i, r := range records {
		if i >= usualRecords && len(byCard) >= min(len(m.cards)/2, fewestCards) {
			break
		}
		if card := m.match(r); card >= 0 {
			byCard[card] = append(byCard[card], r)
		}
	}
	for i, card := range m.cards {
		if len(byCard[i]) == 1 {
			pairs = append(pairs, record.Raw{Card: card, JSON: byCard[i][0]})
		}
	}
	return pairs
}
