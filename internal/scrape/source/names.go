package source

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
)

// ErrLookup is wrapped by the error for a batch that has come, and whose names could not be had.
var ErrLookup = errors.New("the names for a batch's codes could not be had")

// maxCodesPerCall keeps an address with that many UUIDs under 2 kB, which every server takes.
const maxCodesPerCall = 40

// Names gets the names for the codes in a list's records, and asks for each code only once.
type Names struct {
	session *visit.Session
	sender  visit.Sender
	tables  []*nameTable
	// sent holds the lookups of the latest batch, by fingerprint. Two fields may get their names from one answer.
	sent map[string]exchange
}

type exchange struct {
	request  message.Request
	response message.Response
}

// A nameTable is what is known so far of one lookup.
type nameTable struct {
	recipe.Lookup
	codes   jsonpath.Compiled
	names   map[string]string // by code; "" if the site has no name for it
	perCall int
}

// NewNames returns a [Names] that has only the lookups' known names. It sends as the list's own calls are sent.
func NewNames(session *visit.Session, inPage *visit.InPage, lookups ...recipe.Lookup) *Names {
	n := &Names{session: session, sender: session.Sender(inPage), sent: map[string]exchange{}}
	for _, lookup := range lookups {
		table := &nameTable{Lookup: lookup, names: map[string]string{}, perCall: max(lookup.Slot.Seen, maxCodesPerCall)}
		table.codes, _ = lookup.Codes.Compile() // it comes from a walk
		maps.Copy(table.names, lookup.Known)
		if lookup.Slot.Separator == "" {
			table.perCall = 1
		}
		n.tables = append(n.tables, table)
	}
	return n
}

// Of returns the names that the site has for some codes of the first lookup.
func (n *Names) Of(ctx context.Context, codes []string) (map[string]string, error) {
	return n.tables[0].names, n.fetch(ctx, n.tables[0], codes)
}

// fill gives each of a batch's records the names for its codes. batch is the answer that the records came in.
func (n *Names) fill(ctx context.Context, raws []record.Raw, batch message.Response) error {
	if len(n.tables) == 0 || len(raws) == 0 {
		return nil
	}
	clear(n.sent)
	for _, table := range n.tables {
		if table.Call == nil {
			document, _ := payload.Decode(batch) // its records have been read
			maps.Copy(table.names, table.Listing.Names(document))
		} else if err := n.fetch(ctx, table, table.codesIn(raws...)); err != nil {
			return fmt.Errorf("%w: %w", ErrLookup, err)
		}
	}
	for i, raw := range raws {
		if raw.JSON == "" {
			continue // a card shows its names itself
		}
		var byField jsonpath.Object
		for _, table := range n.tables {
			byField.Add(table.Field, table.namesFor(raw))
		}
		raws[i].Names = byField.String()
	}
	return nil
}

func (t *nameTable) codesIn(raws ...record.Raw) (codes []string) {
	for _, raw := range raws {
		for _, code := range t.codes.All(gjson.Parse(raw.JSON)) {
			if text := jsonpath.Text(code); t.names[text] != "" || bind.IsCode(code) {
				codes = append(codes, text)
			}
		}
	}
	return codes
}

// namesFor returns a record's names as a JSON array, or null if one of its codes has none.
func (t *nameTable) namesFor(raw record.Raw) string {
	var quoted []string
	for _, code := range t.codesIn(raw) {
		if t.names[code] == "" {
			return "null"
		}
		quoted = append(quoted, jsonpath.Quote(t.names[code]))
	}
	return "[" + strings.Join(quoted, ",") + "]"
}

// fetch asks for those of the codes that have not been asked for. An API may answer only so many at once, so a code
// counts as having no name only after a call that has brought none of those asked for.
func (n *Names) fetch(ctx context.Context, t *nameTable, codes []string) error {
	isSettled := func(code string) bool {
		_, known := t.names[code]
		return known || t.Slot.At != "" && recipe.PlainCode.FindString(code) != code
	}
	missing := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(codes))), isSettled)
	for len(missing) > 0 {
		asked := missing
		if t.Slot.At != "" {
			asked = missing[:min(len(missing), t.perCall)]
		}
		names, err := n.ask(ctx, t.Lookup, asked)
		switch {
		case cause.Of(err) == cause.Refused && t.Slot.At != "" && len(asked) > t.Slot.Seen:
			t.perCall = t.Slot.Seen // the API may take no more codes than its page sends
			continue
		case cause.Of(err) == cause.NotFound && t.Slot.At != "" && len(asked) == 1: // what the code stood for is gone
		case err != nil:
			return err
		}
		maps.Copy(t.names, names)
		if !slices.ContainsFunc(asked, isSettled) {
			for _, code := range asked {
				t.names[code] = ""
			}
		}
		missing = slices.DeleteFunc(missing, isSettled)
	}
	return nil
}

func (n *Names) ask(ctx context.Context, lookup recipe.Lookup, codes []string) (map[string]string, error) {
	request, err := lookup.Ask(codes, n.session.Tokens)
	if err != nil {
		return nil, cause.Shape.Errorf("%w", err)
	}
	if earlier, wasSent := n.sent[visit.Fingerprint(request)]; wasSent {
		return lookup.Read(earlier.response)
	}
	response, err := n.sender.Send(ctx, request)
	if err != nil {
		return nil, err
	}
	names, err := lookup.Read(response)
	if err == nil {
		n.sent[visit.Fingerprint(request)] = exchange{request, response}
	}
	return names, err
}

// keepAnswers saves the latest batch's lookups in the session; see [Replay.KeepAnswer].
func (n *Names) keepAnswers() {
	for _, sent := range n.sent {
		n.session.Keep(sent.request, sent.response)
	}
}
