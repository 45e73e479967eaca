package source

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// read takes in an update, waits for the cards that it shows unfinished, and returns what is new.
func (s *Screen) read(ctx context.Context, update browser.Update) Sight {
	calls := update.Calls
	clear(s.skeletons)
	s.hold(update)
	if s.waitsForCards && s.reasonsToWait().isNeeded() {
		calls = append(calls, s.awaitFinished(ctx, update.Move != "")...)
	}
	s.filling.noteFinished(s.drawn.unseen())
	sight := s.drawn.release()
	sight.Calls, sight.Move, sight.Adverts, s.adverts = calls, update.Move, s.adverts, nil
	return sight
}

// retryPatience is how long a page gets to repeat a failed call, which is enough for three rounds of backoff.
const retryPatience = 8 * time.Second

// awaitFinished waits for the held cards to be filled in, and returns the calls that the page has made meanwhile.
// Cards that stay unfinished because a call has failed are dropped, and the list fails.
func (s *Screen) awaitFinished(ctx context.Context, afterMove bool) (calls []netcapture.Call) {
	w, result := s.reasonsToWait(), waitResult{before: s.drawn.unseen(), afterMove: afterMove}
	settle := func(patience time.Duration) {
		err := s.list.Settle(ctx, patience, func(update browser.Update) bool {
			calls = append(calls, update.Calls...)
			result.changed = s.hold(update) || result.changed
			return !s.reasonsToWait().isNeeded()
		})
		s.failure = cmp.Or(s.failure, err)
	}
	settle(s.filling.patience(w))
	if failed := slices.IndexFunc(calls, s.isOutage); failed >= 0 && s.reasonsToWait().forWholeColumn {
		if settle(retryPatience); s.reasonsToWait().forWholeColumn {
			s.failure = cmp.Or(s.failure, s.Tab.Explain(&browser.CallError{Call: calls[failed]}))
			s.drawn.held = nil
			return calls
		}
	}
	result.after, result.left = s.drawn.unseen(), s.reasonsToWait()
	s.filling.noteWait(w, result)
	return calls
}

// isOutage reports whether a call has failed through the fault of a server. A call that got no answer counts only
// on the list's own site, because calls to other sites are often blocked.
func (s *Screen) isOutage(call netcapture.Call) bool {
	abortedByPage := strings.Contains(strings.ToLower(call.Failure), "abort")
	wasDropped := call.Failure != "" && !abortedByPage && message.Site(call.URL) == message.Site(s.Frame)
	return wasDropped || call.Status >= http.StatusInternalServerError || call.Status == http.StatusTooManyRequests
}

func (s *Screen) reasonsToWait() wait { return s.filling.waitFor(s.drawn.unseen(), len(s.skeletons)) }

// hold sorts the rows of an update by their roles. It reports whether a card that was held has changed.
func (s *Screen) hold(update browser.Update) bool {
	page := dom.Blank(update.URL)
	rows, elements := s.parse(update)
	s.judge.Assign(page, rows)
	for _, element := range update.Gone {
		delete(s.skeletons, element)
	}
	var states []drawing
	echoes := echoRemover(s.Frame, update.URL)
	for i, row := range rows {
		delete(s.skeletons, elements[i])
		switch row.Role {
		case cards.Skeleton:
			s.skeletons[elements[i]] = true
		case cards.Advert:
			if raw := s.rawOf(page, row, update.URL); !s.seenAdverts[raw.Card] {
				s.adverts, s.seenAdverts[raw.Card] = append(s.adverts, raw), true
			}
		case cards.Record:
			if raw := s.rawOf(page, row, update.URL); raw.Card != "" {
				state := newDrawing(elements[i], raw, row.Texts(), s.rules.CardText(row.Assembled))
				states = append(states, state.withoutEcho(echoes))
			}
		}
	}
	return s.drawn.hold(states, update.Gone)
}

// parse returns an update's rows, and the element of each.
func (s *Screen) parse(update browser.Update) (rows []cards.Row, elements []int64) {
	for _, card := range update.Cards {
		fragment, err := dom.ParseFragment(card.HTML, update.URL)
		if err != nil && !card.IsSibling {
			s.failure = fmt.Errorf("a card on %s: %w", message.Public(update.URL), err)
		}
		if err == nil && fragment.Root().FirstChild != nil {
			node := fragment.Root().FirstChild
			rows = append(rows, cards.Row{Node: node, IsSibling: card.IsSibling, Assembled: s.Layout.Assemble(node, s.contextOf(card))})
			elements = append(elements, card.Element)
		}
	}
	return rows, elements
}

func (s *Screen) rawOf(page *dom.Page, row cards.Row, base string) record.Raw {
	return record.Raw{Card: s.Layout.Read(page, row.Assembled), HTML: s.Layout.Markup(row.Assembled), Base: base}
}
