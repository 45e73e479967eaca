package drain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
	"github.com/pagedrain/pagedrain/queue"
)

const modelAddress = "http://model.test/list"

var byTitle = record.Scheme{Form: record.JSON, Key: []jsonpath.Path{"$.title"}}

// recipe is what discovery would learn of the site.
func (m siteStyle) recipe() *recipe.Recipe {
	r := &recipe.Recipe{Request: message.Request{URL: modelAddress + "?at=0"}, Reading: recipe.Reading{Records: "$.items"}, Size: recipe.Size{Value: m.size}}
	switch m.paging {
	case byPage:
		r.Counters = []recipe.Counter{{At: "query.at", By: recipe.ByPage, Step: int64(m.size)}}
	case byOffset:
		r.Counters = []recipe.Counter{{At: "query.at", By: recipe.ByOffset}}
	case byCursor:
		r.Carried = []recipe.Carry{{At: "query.at", From: "$.cursor"}}
	case byLastID:
		r.Carried = []recipe.Carry{{At: "query.at", From: "last.rank"}}
	case byAddress:
		r.Carried = []recipe.Carry{{At: leaf.URL, From: "$.next"}}
	case byLink:
		r.Carried = []recipe.Carry{{At: leaf.URL, From: "href.a.on"}}
		r.Reading = recipe.Reading{Cards: &cards.Layout{Card: "li"}}
		return r
	}
	r.Total, r.Pages = "$.total", "$.pages"
	if m.hasMoreFlag {
		r.More = "$.more"
	}
	return r
}

func (s *modelSite) readRequest(request message.Request) modelRequest {
	address, _ := url.Parse(request.URL)
	at, process, _ := strings.Cut(address.Query().Get("at"), "p")
	a := modelRequest{process: s.process}
	a.at, _ = strconv.Atoi(at)
	if page, err := strconv.Atoi(address.Query().Get("page")); err == nil {
		a.at, process = (page-1)*s.size, address.Query().Get("search")
	}
	if process != "" {
		a.process = len(process) - 1
	}
	return a
}

func (s *modelSite) write(r reply) message.Response {
	response := message.Response{URL: modelAddress, Status: cmp.Or(r.status, 200), Header: http.Header{"Content-Type": {"application/json; charset=utf-8"}}}
	process, body := strings.Repeat("x", s.process+1), r.wall
	switch {
	case r.isHTML:
		response.Header.Set("Content-Type", "text/html; charset=utf-8")
	case r.failed():
	case s.paging == byLink:
		response.Header.Set("Content-Type", "text/html; charset=utf-8")
		body = s.page(r, process)
	default:
		var items []string
		for _, slot := range r.slots {
			items = append(items, fmt.Sprintf(`{"title":"r%d","rank":%d}`, slot.id, slot.rank))
		}
		body = fmt.Sprintf(`{"items":[%s],"more":%t,"total":%d,"pages":%d`, strings.Join(items, ","), r.more, r.total, r.pages)
		if r.more {
			body += fmt.Sprintf(`,"cursor":"%dp%s","next":"?at=%[1]dp%s"`, r.next, process)
		}
		body += "}"
	}
	response.Body = []byte(body)
	return response
}

func (s *modelSite) page(r reply, process string) string {
	page := "<html><body><ul>"
	for _, slot := range r.slots {
		page += fmt.Sprintf("<li><h3>r%d</h3></li>", slot.id)
	}
	page += "</ul>"
	switch {
	case r.total > 0:
		page += fmt.Sprintf("<p>%d results</p>", r.total)
	case r.pages > 0:
		page += fmt.Sprintf("<p>Page %d of %d</p>", r.from/s.size+1, r.pages)
	}
	if r.more && s.buttonFrom > 0 && r.from >= s.buttonFrom {
		page = strings.Replace(page, "</ul>", "</ul><button>Load more</button>", 1)
	} else if r.more {
		page += fmt.Sprintf(`<a class="on" rel="next" href="?search=%s&amp;page=%d">Next</a>`, process, r.next/s.size+1)
	} else if len(r.slots) == 0 {
		page += "<p>No more results</p>"
	}
	return page + "</body></html>"
}

// A modelPlanner reads a model site by its recipe or, if it may, in a model browser.
type modelPlanner struct {
	site      *modelSite
	mayBrowse bool
}

func (p modelPlanner) Plan(_ context.Context, r Rung) (source.Plan, error) {
	p.site.session = 0
	switch {
	case p.site.paging == byBrowser || r >= UseBrowser:
		return source.Plan{Mode: source.Browser, Scheme: byTitle}, nil
	case p.site.paging == byLink:
		return source.Plan{Mode: source.HTTP, Frame: p.site.frame, Recipe: p.site.recipe(), Scheme: record.Scheme{Form: record.Card, Key: byTitle.Key}}, nil
	}
	return source.Plan{Mode: source.API, Recipe: p.site.recipe(), Scheme: byTitle}, nil
}

func (p modelPlanner) Offers(r Rung, current source.Plan, _ error) bool {
	return current.Mode != source.Browser && (r == Rediscover || r == UseBrowser && p.mayBrowse)
}

func (p modelPlanner) Open(plan source.Plan) Source {
	if plan.Mode == source.Browser {
		return FromPage(&modelPage{site: p.site})
	}
	session := &visit.Session{Visit: &visit.Visit{}}
	replay := source.NewReplay(session, source.Settings{Rules: &transform.Rules{}}, plan, 1)
	replay.SendBy(p.site)
	return modelReplay{replay, p.site}
}

// Send answers a request with no network.
func (s *modelSite) Send(_ context.Context, request message.Request) (message.Response, error) {
	r := s.serve(s.readRequest(request))
	if r.drop {
		return message.Response{}, cause.Network.Errorf("the connection was dropped")
	}
	return s.write(r), nil
}

// A modelReplay is the real source, whose requests the model site answers.
type modelReplay struct {
	*source.Replay
	site *modelSite
}

func (m modelReplay) Renew(context.Context) (bool, error) {
	m.site.session = 0
	return m.site.sessionLife > 0, nil
}

// titled returns the records with these ids.
func titled(ids ...int) (records []record.Record) {
	for _, id := range ids {
		records = append(records, record.Record{Key: fmt.Sprint("r", id), Fields: fmt.Sprintf(`{"title":"r%d"}`, id)})
	}
	return records
}

var errKilled = errors.New("killed")

// A memoryJournal keeps what a lease would. The process dies at some of its commits, before or after the write.
type memoryJournal struct {
	at               source.Position
	plan, checkpoint []byte
	batches          [][]byte

	stops   Stops
	commits int
	kills   map[int]bool // by commit: whether it is written
	written func()       // may be nil
}

func (j *memoryJournal) Commit(_ context.Context, result queue.Result) error {
	j.commits++
	written, killed := j.kills[j.commits]
	if written || !killed {
		j.at, j.checkpoint = source.Position(result.Next), result.Checkpoint
		if result.Plan != nil {
			j.plan = result.Plan
		}
		if result.Discard {
			j.batches = nil
		}
		if result.Batch != nil {
			j.batches = append(j.batches, result.Batch)
		}
		if j.written != nil {
			j.written()
		}
	}
	if killed {
		return errKilled
	}
	return nil
}

func (j *memoryJournal) batchesSoFar() iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for _, batch := range j.batches {
			if !yield(batch, nil) {
				return
			}
		}
	}
}

// held returns the ids of the records that would be published.
func (j *memoryJournal) held() (map[int]bool, error) {
	ids := map[int]bool{}
	for _, text := range j.batches {
		batch, err := DecodeBatch(text)
		if err != nil {
			return nil, err
		}
		for _, r := range batch.Records {
			id, err := strconv.Atoi(strings.TrimPrefix(r.Key, "r"))
			if err != nil {
				return nil, err
			}
			ids[id] = true
		}
	}
	return ids, nil
}

// process is one process's work on the list: it resumes from the journal, and reads until it ends or is killed.
func (j *memoryJournal) process(ctx context.Context, p Planner, limits *Budget) (Result, error) {
	d := New(Options{Planner: p, Journal: j, Budget: limits, Stops: j.stops, OnProgress: func(Milestone) {}, OnNote: func(string) {}})
	if err := d.Restore(Saved{j.at, j.plan, j.checkpoint, j.batchesSoFar(), secret.Mask{}}); err != nil {
		return Result{}, err
	}
	return d.Run(context.WithoutCancel(ctx), ctx)
}
