package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/prefer"
	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
	"github.com/pagedrain/pagedrain/netcapture"
)

// LookupCall is a guess at how to repeat the calls by which a page got the names for its records' codes.
type LookupCall struct {
	recipe.Lookup
	Example        netcapture.Call // the page's own call that the guess is built from
	SuspectHeaders []string        // see [Feed]
}

// A namingCall is a call of the page, and the names that it brought by code.
type namingCall struct {
	netcapture.Call
	names map[string]string
}

// FindLookupCall works out how the page asked for a lookup's names. It reports false if the calls show no pattern.
func (f *Feed) FindLookupCall(lookup *bind.Lookup, calls []netcapture.Call) (LookupCall, bool) {
	naming := namingCalls(lookup, calls)
	if len(naming) == 0 {
		return LookupCall{}, false
	}
	found := LookupCall{Lookup: recipe.Lookup{Field: lookup.Field, Codes: lookup.Path, Listing: lookup.Listing, Known: lookup.Names}}
	bringsRecords := func(call Observed) bool {
		return slices.ContainsFunc(naming, func(n namingCall) bool { return n.Number == call.Number })
	}
	if slices.ContainsFunc(f.Calls, bringsRecords) {
		return found, true
	}
	found.Example = naming[0].Call
	for _, call := range naming {
		if slot, ok := codeSlotIn(call, naming); ok {
			found.Example, found.Slot = call.Call, slot
			break
		}
	}
	differs := func(call namingCall) bool {
		return call.URL != found.Example.URL || string(call.RequestBody) != string(found.Example.RequestBody)
	}
	if found.Slot.At == "" && slices.ContainsFunc(naming, differs) {
		return LookupCall{}, false
	}
	// The page's own codes make way for a placeholder, since a random id would be taken for a secret.
	request, err := found.Slot.Fill(Request(found.Example), "0")
	found.Call = &recipe.Recipe{Request: request}
	found.findSecrets()
	return found, err == nil
}

// namingCalls returns the calls that brought names of a lookup, those with the most names first.
func namingCalls(lookup *bind.Lookup, calls []netcapture.Call) (naming []namingCall) {
	for _, call := range calls {
		if Endpoint(call) != lookup.Endpoint || Response(call).Err() != nil {
			continue
		}
		document, _ := payload.Decode(Response(call)) // an answer that cannot be read has no names
		if names := lookup.Listing.Names(document); len(names) > 0 {
			naming = append(naming, namingCall{call, names})
		}
	}
	slices.SortStableFunc(naming, func(a, b namingCall) int { return prefer.More(len(a.names), len(b.names)) })
	return naming
}

// codeSlotIn returns the shortest leaf of a call that holds its codes, and that holds their own codes in all other calls.
func codeSlotIn(call namingCall, all []namingCall) (recipe.CodeSlot, bool) {
	leaves := leaf.Flat(leaf.Of(Request(call.Call)))
	slices.SortStableFunc(leaves, func(a, b leaf.Leaf) int { return prefer.Fewer(len(a.Value), len(b.Value)) })
	for _, l := range leaves {
		if l.Piece || leaf.Within(l.Address, "header") {
			continue
		}
		slot, holdsCodes := runOfCodes(l.Value, call.names)
		if holdsCodes && !slices.ContainsFunc(all, func(other namingCall) bool { return !other.sentItsCodesIn(l.Address) }) {
			slot.At, slot.Seen = l.Address, len(call.names)
			return slot, true
		}
	}
	return recipe.CodeSlot{}, false
}

func (c namingCall) sentItsCodesIn(address string) bool {
	words := recipe.PlainCode.FindAllString(leaf.Index(leaf.Of(Request(c.Call)))[address].Value, -1)
	for code := range c.names {
		if !slices.Contains(words, code) {
			return false
		}
	}
	return true
}

// runOfCodes finds all the codes in a text, one after another and with the same separator between them.
func runOfCodes(text string, names map[string]string) (recipe.CodeSlot, bool) {
	spans := slices.DeleteFunc(recipe.PlainCode.FindAllStringIndex(text, -1), func(span []int) bool { return names[text[span[0]:span[1]]] == "" })
	for first := len(spans) - len(names); first >= 0; first-- { // from the end, so that the run is as short as it can be
		slot, inRun, end := recipe.CodeSlot{Prefix: text[:spans[first][0]]}, map[string]bool{}, spans[first][0]
		for _, span := range spans[first:] {
			between := text[end:span[0]]
			slot.Separator = cmp.Or(slot.Separator, between)
			if between != slot.Separator {
				break
			}
			inRun[text[span[0]:span[1]]], end = true, span[1]
		}
		// In id=2&page=1, the 1 is no second code: a parameter that holds several repeats its name.
		joinsOtherParameter := strings.HasPrefix(slot.Separator, "&") && !strings.HasSuffix("&"+slot.Prefix, slot.Separator)
		if len(inRun) == len(names) && !joinsOtherParameter {
			slot.Suffix = text[end:]
			return slot, true
		}
	}
	return recipe.CodeSlot{}, false
}

// findSecrets notes the leaves of the call whose values must not be stored, as [Feed.findSession] does for a feed.
func (c *LookupCall) findSecrets() {
	request := c.Call.Request
	for _, l := range leaf.Flat(leaf.Of(request)) {
		isWholeHeader := l.Address == "header."+l.Name
		switch {
		case isWholeHeader && !harmlessHeader.MatchString(l.Address) && (secret.Is(l.Name, l.Value) || l.Name == "Cookie"):
			c.SuspectHeaders = append(c.SuspectHeaders, l.Address)
		case !strings.HasPrefix(l.Address, "header.") && isSecret(l, request):
			c.Call.Session = append(c.Call.Session, l.Address)
		}
	}
}
