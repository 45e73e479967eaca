package recipe

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
)

// Lookup says how to get the names that a list's cards show for the codes in its records, such as "Garden" for
// a room_id of 2.
type Lookup struct {
	Field   string        `json:"field"` // of the cards, which shows the names
	Codes   jsonpath.Path `json:"codes"` // in a record
	Listing bind.Listing  `json:"listing"`
	// Call asks for the names. It is nil if each batch brings them beside its records.
	Call *Recipe `json:"call,omitempty"`
	// Slot is where the call takes the codes. It is the zero value if the call brings all names at once.
	Slot CodeSlot `json:"slot,omitzero"`
	// Known are the names that the page has just fetched, by code. They are not stored, so each run gets current ones.
	Known map[string]string `json:"-"`
}

// CodeSlot is a leaf that holds codes, as in.(1,2) does with the prefix "in.(", the separator "," and the suffix ")".
type CodeSlot struct {
	At        string `json:"at"`
	Prefix    string `json:"prefix,omitempty"`
	Separator string `json:"separator,omitempty"` // "" if the leaf takes only one code
	Suffix    string `json:"suffix,omitempty"`
	Seen      int    `json:"seen"` // the most codes that the page sent in one call
}

// PlainCode matches the codes that can be written into any slot without escaping.
var PlainCode = regexp.MustCompile(`[\w-]+`)

// Fill returns the request with the codes in the slot.
func (s CodeSlot) Fill(request message.Request, codes ...string) (message.Request, error) {
	if s.At == "" {
		return request, nil
	}
	return leaf.Set(request, s.At, s.Prefix+strings.Join(codes, s.Separator)+s.Suffix)
}

// Ask returns the request for the names of some codes.
func (l Lookup) Ask(codes []string, session Session) (_ message.Request, err error) {
	call := *l.Call
	if call.Request, err = l.Slot.Fill(call.Request, codes...); err != nil {
		return message.Request{}, err
	}
	return call.Ask(Position{}, session)
}

// Read returns the names in the answer to the lookup's call, by code.
func (l Lookup) Read(response message.Response) (map[string]string, error) {
	if err := response.Err(); err != nil {
		return nil, err
	}
	document, err := payload.Decode(response)
	if err != nil {
		return nil, response.NotTheList(err.Error())
	}
	names := l.Listing.Names(document)
	if key := ReportedError(document); len(names) == 0 && key != "" {
		return nil, response.NotTheList(fmt.Sprintf("it reports an error under %q", key))
	}
	if len(names) == 0 && !l.Listing.IsEmptyIn(document) {
		return nil, response.NotTheList("its names are missing")
	}
	return names, nil
}
