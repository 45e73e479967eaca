package infer

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Which card shows a record. A card scores points for each value that it shares with the record, and the highest
// score wins. Lengths are in bytes.
const (
	pointsForUniqueText = 3 // text that only this card has, such as a title
	pointsForOtherValue = 2 // a number, a short code or a text on several cards, any of which may agree by chance
	minPoints           = 3 // so it takes one unique text, or two other values

	maxCardsWithValue = 3   // a value on more cards, such as a category, identifies none of them
	minValueLength    = 2   // a single character agrees by chance
	minTextLength     = 4   // anything shorter is a code, such as a currency or a size
	minPhraseLength   = 8   // text this long is also looked for inside a card's values
	maxPhraseLength   = 40  // only the start of a text is looked for, because cards cut long texts short
	maxValuesCompared = 400 // bounds the work on a huge record
)

// noCard is the index of the card for a record that no card shows.
const noCard = -1

// A matcher finds the card that shows a record. It refers to cards by their index.
type matcher struct {
	cards        []string
	cardsByValue map[string][]int
	phrases      *phraseIndex
	cardByRecord map[string]int // the results so far
}

var (
	htmlTag      = regexp.MustCompile(`</?[a-zA-Z][^>]*>`)
	urlSeparator = regexp.MustCompile(`[/?&=#]`)
	numericID    = regexp.MustCompile(`\d{4,}`)
)

func newMatcher(cards []string) *matcher {
	m := &matcher{cards: cards, cardsByValue: map[string][]int{}, cardByRecord: map[string]int{}}
	texts := make([]string, len(cards))
	for i, card := range cards {
		var text strings.Builder
		for _, value := range normalizedValues(card) {
			text.WriteString(value + " ")
			for _, part := range withURLParts(value) {
				if indexed := m.cardsByValue[part]; len(indexed) == 0 || indexed[len(indexed)-1] != i {
					m.cardsByValue[part] = append(indexed, i)
				}
			}
		}
		texts[i] = text.String()
	}
	m.phrases = newPhraseIndex(texts)
	return m
}

// withURLParts returns the value and, if it is a URL, its parts: a card often has a record's id or slug only in a link.
func withURLParts(value string) []string {
	if !strings.HasPrefix(value, "http") {
		return []string{value}
	}
	return slices.Concat([]string{value}, urlSeparator.Split(value, -1), numericID.FindAllString(value, -1))
}

// normalizedValues returns the strings and numbers in a record, in lower case and without markup or extra spaces.
func normalizedValues(record string) (values []string) {
	jsonpath.Walk(gjson.Parse(record), func(_ jsonpath.Path, value gjson.Result) bool {
		if value.Type == gjson.String || value.Type == gjson.Number {
			text := jsonpath.Text(value)
			if strings.Contains(text, "<") { // the pattern copies even a text that it does not match
				text = htmlTag.ReplaceAllString(text, "")
			}
			text = html.UnescapeString(text)
			values = append(values, strings.ToLower(strings.Join(strings.Fields(text), " ")))
		}
		return len(values) < maxValuesCompared
	})
	return values
}

func (m *matcher) hasCards() bool { return len(m.cards) > 0 }

func (m *matcher) isShown(record string) bool { return m.match(record) != noCard }

// match returns the card that shows the record, or noCard.
// If the matcher has no cards, each distinct record counts as a card of its own.
func (m *matcher) match(record string) int {
	card, known := m.cardByRecord[record]
	if known {
		return card
	}
	card = len(m.cardByRecord)
	if m.hasCards() {
		card = m.bestCard(record)
	}
	m.cardByRecord[record] = card
	return card
}

// bestCard returns the card with the most points, or noCard. A tie goes to the earlier card.
func (m *matcher) bestCard(record string) int {
	values := normalizedValues(record)
	slices.Sort(values)
	points := map[int]int{}
	for _, value := range slices.Compact(values) {
		isText := len(value) >= minTextLength && strings.ContainsFunc(value, unicode.IsLetter)
		cards := m.cardsByValue[value]
		if cards == nil && isText && len(value) >= minPhraseLength {
			cards = m.phrases.cardsWith(phraseOf(value))
		}
		switch {
		case len(value) < minValueLength || len(cards) > maxCardsWithValue:
		case isText && len(cards) == 1:
			points[cards[0]] += pointsForUniqueText
		default:
			for _, card := range cards {
				points[card] += pointsForOtherValue
			}
		}
	}
	best := noCard
	for card, score := range points {
		isBetter := score > points[best] || score == points[best] && card < best
		if score >= minPoints && isBetter {
			best = card
		}
	}
	return best
}

// matchAll returns the set of cards that show any of the records.
func (m *matcher) matchAll(records []string) map[int]bool {
	cards := map[int]bool{}
	for _, record := range records {
		if card := m.match(record); card != noCard {
			cards[card] = true
		}
	}
	return cards
}

// How many records are paired with cards. The first ones are sample enough, unless the page sorts the records itself
// and shows others. Then pairing goes on until minPairedCards, or half of the cards, have a record.
const (
	pairingSample  = 200
	minPairedCards = 10
)

// Pairs returns, for each card that shows exactly one of the records, that card together with its record.
func Pairs(cards, records []string) []record.Raw { return newMatcher(cards).pairs(records) }

func (m *matcher) pairs(records []string) (pairs []record.Raw) {
	enoughCards := min(len(m.cards)/2, minPairedCards)
	recordsByCard := map[int][]string{}
	for i, r := range records {
		if i >= pairingSample && len(recordsByCard) >= enoughCards {
			break
		}
		if card := m.match(r); card != noCard {
			recordsByCard[card] = append(recordsByCard[card], r)
		}
	}
	for i, card := range m.cards {
		if len(recordsByCard[i]) == 1 {
			pairs = append(pairs, record.Raw{Card: card, JSON: recordsByCard[i][0]})
		}
	}
	return pairs
}
