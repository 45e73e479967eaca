// Package labels knows what controls and notices say, in the world's main languages.
// Start with [Of]. It judges only words; package pager adds where a control stands and where it leads.
//
// The words are data, with one file for each language in the folder "words". A line gives a role and its phrases;
// a slash separates alternative words, so "load/show more" is two phrases.
// Case, accents and punctuation do not count.
package labels

import "strings"

// Meaning is what pressing a control would do.
type Meaning int

// The meanings of a label.
const (
	Unknown   Meaning = iota
	Next              // goes to the next page: "Next", "Older posts", "›"
	More              // adds to the list: "Load more", "Show 20 more"
	Previous          // goes back a page: "Previous", "Newer posts"
	First             // goes to the first page
	Last              // goes to the last page
	Elsewhere         // leaves the list or belongs to one card: "Read more", "Next article"
	Risky             // acts in the user's name: "Buy", "Log out", "Delete"
	Reject            // refuses consent: "Reject all", "Only necessary"
	Accept            // gives consent
)

// String names the meaning in lower case.
func (m Meaning) String() string {
	return [...]string{"unknown", "next", "more", "previous", "first", "last", "elsewhere", "risky", "reject", "accept"}[m]
}

// Of returns the meaning of a control's text, aria-label or title.
// Words outrank arrows, so "← Older posts" is Next. A bare "»" is Next too, though some pagers mean Last.
func Of(label string) Meaning {
	words := split(WithoutTitle(label))
	if len(words) == 0 {
		return ofArrows(label)
	}
	said := dictionaries().controls.read(words)
	switch {
	case said.has(risky):
		return Risky
	case said.has(reject) && said.unknown <= maxUnknownBesideVerb:
		return Reject
	case said.has(accept) && said.unknown == 0: // an unknown word may be a "not"
		return Accept
	case said.has(elsewhere):
		return Elsewhere
	case said.has(acts) && !said.has(next|more|load):
		return Risky
	}
	return said.movement()
}

// IsPlainAction reports whether a label is [Risky] only for an everyday verb, such as "Edit" or "Share".
func IsPlainAction(label string) bool {
	return Of(label) == Risky && !dictionaries().controls.read(split(label)).has(risky)
}

// IsStockPhrase reports whether a label is [Elsewhere] only for a phrase such as "Discover more" or "View all". A link
// with such a label leads to another page, but a button may as well extend the list in place.
func IsStockPhrase(label string) bool {
	said := dictionaries().controls.read(split(label))
	return Of(label) == Elsewhere && said.has(elsewhere) && !said.has(acts)
}

// MentionsAction reports whether a label speaks of acting at all, even beside a move, as "Save and next" does.
func MentionsAction(label string) bool {
	return dictionaries().controls.read(split(WithoutTitle(label))).has(risky | acts)
}

// WithoutTitle returns a pager's label without the record that it names: "Next page (Felt hat)" gives "Next page".
// Any other label is returned whole. So is "Next: Felt hat", which does not say that it leads to a page of the list.
func WithoutTitle(label string) string {
	at := strings.IndexAny(label, "(（:：")
	if at < 0 {
		return label
	}
	said := dictionaries().controls.read(split(label[:at]))
	if meaning := said.movement(); (meaning == Next || meaning == Previous) && said.has(filler) && !said.has(risky) {
		return label[:at]
	}
	return label
}

// maxUnknownBesideVerb is how much of a label may be unknown beside a plain verb such as "reject" or "load more".
// Three words leave room for its object, as in "Load more vegan dinner recipes", but not for a sentence.
const maxUnknownBesideVerb = 3 * wordWeight

// movement returns how a label moves a list. A label with unknown words is taken for a headline,
// such as "Next big thing".
func (r reading) movement() Meaning {
	// A known opening and a number excuse one unknown word, as in "Next 25 recipes".
	countsUnknownNoun := r.unknown <= wordWeight && r.has(number) && r.opening != 0
	switch {
	case !r.has(next | more | load | previous | first | last):
		return Unknown
	case r.has(aside), r.has(one) && !r.has(more|load|number):
		return Elsewhere
	case r.has(load) && r.unknown <= maxUnknownBesideVerb: // no dictionary has every noun in "Load more recipes"
		return More
	case r.unknown > 0 && !countsUnknownNoun:
		return Unknown
	case r.has(previous) && r.has(next):
		return Unknown
	case r.has(previous):
		return Previous
	case r.has(next):
		return Next
	case r.has(more):
		return More
	case r.unknown > 0:
		return Unknown
	case r.has(first):
		return First
	default:
		return Last
	}
}

const (
	forwardArrows  = ">›»→⇒⇨⟶➔➜➝➞➡⮕❯❭⟩〉〉》≫▶▷▸▹►˃⏩⟫❱⧽⦊⦒ᐳ⮞⮚➤➢➙➛⇾⇢⇉↠⭢⏵⯈🡒🡢🡪"
	backwardArrows = "<‹«←⇐⇦⟵⬅❮❬⟨〈〈《≪◀◁◂◃◄˂⏪⟪❰⧼⦉⦑ᐸ⮜⮘⇽⇠⇇↞⭠⏴⯇🡐🡠🡨"
	doubleArrows   = "»》≫⏩⟫⇉↠"
)

// IsDoubleArrow reports whether a label is only a forward arrow that is drawn or written twice, as "»" and ">>" are.
func IsDoubleArrow(label string) bool {
	arrows := 0
	for _, r := range label {
		if strings.ContainsRune(forwardArrows, r) {
			arrows++
		}
	}
	return (arrows > 1 || strings.ContainsAny(label, doubleArrows)) && len(split(label)) == 0
}

func ofArrows(label string) Meaning {
	label = strings.NewReplacer("＞", ">", "＜", "<", "⏭", ">|", "⇥", ">|", "⏮", "|<", "⇤", "|<").Replace(label)
	forward, backward := strings.ContainsAny(label, forwardArrows), strings.ContainsAny(label, backwardArrows)
	hasBar := strings.Contains(label, "|")
	switch {
	case forward == backward:
		return Unknown
	case forward && hasBar:
		return Last
	case forward:
		return Next
	case hasBar:
		return First
	default:
		return Previous
	}
}

// MentionsNext reports whether a label speaks of the next of anything, as "Next slide" does.
func MentionsNext(label string) bool {
	said := dictionaries().controls.read(split(label))
	return said.has(next) && !said.has(previous)
}

// OffersMore reports whether a label says "load more", even if it asks for something in return: "Log in to see more".
func OffersMore(label string) bool {
	said := dictionaries().controls.read(split(label))
	return said.has(load) && !said.has(aside|elsewhere) && said.unknown == 0
}

// SaysAll reports whether a label opens with the word for "all", as in "All products (120)".
func SaysAll(label string) bool {
	return dictionaries().notices.read(split(label)).opening&everything != 0
}

// SaysNoMore reports whether text tells the reader that a list has ended or is empty.
func SaysNoMore(text string) bool {
	said := dictionaries().notices.read(split(text))
	return said.has(end) || said.has(done) && said.unknown == 0
}

// AboutConsent reports whether the text of a dialog speaks of cookies or consent.
func AboutConsent(text string) bool {
	return dictionaries().notices.read(split(text)).has(consent)
}

// IsAdvert reports whether a text is only the label that marks a card as paid for, such as "Sponsored".
func IsAdvert(text string) bool { return isOnly(advert, text) }

// SaysLoading reports whether a text only says that something is yet to come, as "Loading…" does.
func SaysLoading(text string) bool { return isOnly(loading, text) }

// isOnly reports whether a whole text is one phrase of a role. It is asked about every text of every card,
// so it is a plain lookup.
func isOnly(r role, text string) bool {
	const maxLabelBytes = 40
	return len(text) <= maxLabelBytes && wholePhrases()[strings.ToLower(strings.Trim(text, " .…:()[]"))]&r != 0
}
