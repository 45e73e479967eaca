package drain

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// An answer is what a script gives for one request.
type answer struct {
	source.Batch
	err error
}

func batch(ids ...int) answer       { return answer{Batch: source.Batch{Records: titled(ids...)}} }
func fails(kind cause.Cause) answer { return answer{err: kind.Errorf("it failed: %s", kind)} }

func (a answer) says(claim recipe.Claim) answer { a.Claim = claim; return a }
func (a answer) of(total int) answer            { a.Extent.Records = total; return a }
func (a answer) ofPages(pages int) answer       { a.Extent.Pages = pages; return a }
func (a answer) to(page int) answer             { a.Next = pagePosition(page); return a }
func (a answer) cursor(mark string) answer      { a.Claim, a.Mark = recipe.Cursor, mark; return a }

// pages holds the answers for each page, from 1. A page gives them in turn, and then its last for ever.
type pages map[int][]answer

// A script is a source that answers as it is told, and the planner that offers it.
type script struct {
	pages    pages
	rest     answer // for any other page
	mode     source.Mode
	chain    bool // no page can be skipped
	lastPage int  // which gives no next position; 0 for none
	scheme   record.Scheme
	browser  *script // what reads the list from the rung UseBrowser on

	asked    []int
	rungs    []Rung
	renewals int
}

func pagePosition(page int) source.Position { return source.Position(strconv.Itoa(page)) }

func pageAt(position source.Position) int {
	page, _ := strconv.Atoi(string(position))
	return max(page, 1)
}

func (s *script) Next(_ context.Context, position source.Position) (source.Batch, error) {
	page, a := pageAt(position), s.rest
	s.asked = append(s.asked, page)
	if answers := s.pages[page]; len(answers) > 0 {
		if a = answers[0]; len(answers) > 1 {
			s.pages[page] = answers[1:]
		}
	}
	if a.Records = slices.Clone(a.Records); a.Next == source.Nowhere && page != s.lastPage {
		a.Next = pagePosition(page + 1)
	}
	return a.Batch, a.err
}

func (s *script) Abilities() source.Abilities {
	if s.mode == source.Browser {
		return FromPage(nil).Abilities()
	}
	return new(source.Replay).Abilities()
}

func (s *script) Skip(position source.Position) source.Position {
	if s.chain {
		return source.Nowhere
	}
	return pagePosition(pageAt(position) + 1)
}

func (s *script) Renew(context.Context) (bool, error) { s.renewals++; return true, nil }
func (s *script) Close()                              {}

func (s *script) Plan(_ context.Context, r Rung) (source.Plan, error) {
	if s.rungs = append(s.rungs, r); r >= UseBrowser {
		return source.Plan{Mode: source.Browser, Scheme: s.browser.scheme}, nil
	}
	if s.mode == "" {
		s.mode = source.API
	}
	return source.Plan{Mode: s.mode, Scheme: s.scheme}, nil
}

func (s *script) Offers(r Rung, current source.Plan, _ error) bool {
	return current.Mode != source.Browser && (r == Rediscover || r == UseBrowser && s.browser != nil)
}

func (s *script) Open(plan source.Plan) Source {
	if plan.Mode != s.mode {
		s.browser.mode = plan.Mode
		return s.browser
	}
	return s
}

// A reading is a list that has been drained.
type reading struct {
	Result
	ids []int // of the staged records
}

// drainScript reads a script to its verdict. The process is killed after each of the commits given.
func drainScript(t *testing.T, s *script, limits *Budget, kills ...int) reading {
	t.Helper()
	journal := &memoryJournal{at: source.Start, kills: map[int]bool{}}
	for _, commit := range kills {
		journal.kills[commit] = true
	}
	var r reading
	for err := errKilled; err != nil; {
		if !errors.Is(err, errKilled) {
			t.Fatal(err)
		}
		r.Result, err = journal.process(t.Context(), s, &Budget{MaxPages: limits.MaxPages, MaxRecords: limits.MaxRecords})
	}
	held, err := journal.held()
	if err != nil {
		t.Fatal(err)
	}
	for id := range held {
		r.ids = append(r.ids, id)
	}
	slices.Sort(r.ids)
	return r
}

func (r reading) want(t *testing.T, want verdict.Verdict, kind cause.Cause, ids ...int) {
	t.Helper()
	if r.Outcome.Verdict != want || r.Outcome.Cause != kind || !slices.Equal(r.ids, ids) || r.Records != len(ids) {
		t.Errorf("got %+v with the records %v, counted as %d; want %s, the cause %q and %v", r.Outcome, r.ids, r.Records, want, kind, ids)
	}
}

func upTo(last int) (ids []int) {
	for id := range last {
		ids = append(ids, id+1)
	}
	return ids
}
