// Package detailpage reads the records' own pages. Start with [NewReader].
// Where a profile names no fields, [Reader.Learn] finds them first. The package reads one page at a time;
// which pages are due, and what a failure means for the run, is its caller's business.
package detailpage

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/detailfields"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
)

// Reader reads detail pages by plain HTTP, and in Chrome where a script may have to add a field.
// It is safe for concurrent use.
type Reader struct {
	rules        *transform.Rules
	mayUseChrome bool
	note         func(string)

	learned      *detailfields.Learned // nil if the profile names the fields
	placeholders map[string]string     // for a field, the text that the HTML has until a script has replaced it
	origins      fieldOrigins
	endpoints    workingEndpoints
}

// NewReader returns a reader for the detail fields of the rules. note is told when it turns to the browser.
func NewReader(rules *transform.Rules, mayUseChrome bool, note func(string)) *Reader {
	return &Reader{rules: rules, mayUseChrome: mayUseChrome, note: note}
}

// Subject is the record whose page is read.
type Subject struct {
	Address string // of the page
	Row     string // what the list shows of the record
	Stored  string // its stored row, or ""
}

// A page is a detail page as plain HTTP or Chrome has shown it.
type page struct {
	record.Record
	found    map[string]string // the texts of the fields that it has
	text     string            // all that it says
	document *dom.Page         // nil if the address answers with JSON
	response message.Response
	scripted bool
}

func (p page) has(field string) bool {
	_, ok := p.found[field]
	return ok
}

// This many pages are compared to find the placeholders.
const placeholderSamples = 3

// FindPlaceholders learns which fields hold a text such as "Loading" until a script replaces it. Such a field has
// the same text in the HTML of several pages, and another text in Chrome. Call it before the first [Reader.Read].
// The answers are kept in the session, so the pages are not requested twice.
func (r *Reader) FindPlaceholders(ctx context.Context, session *visit.Session, subjects []Subject) {
	subjects = subjects[:min(len(subjects), placeholderSamples)]
	if len(subjects) < 2 || !r.mayUseChrome || r.isKnownToBeServed() {
		return
	}
	var alike map[string]string
	for i, subject := range subjects {
		served, err := r.fetch(ctx, session, subject.Address)
		if err != nil {
			return // Read will meet the error again, and report it
		}
		session.Keep(message.Request{URL: subject.Address}, served.response)
		if i == 0 && served.scripted {
			alike = served.found
		}
		maps.DeleteFunc(alike, func(field, text string) bool { return served.found[field] != text })
		if len(alike) == 0 {
			return
		}
	}
	// Assume that all these texts are placeholders. A field with its placeholder counts as missing,
	// so the rendered page has only the fields whose text a script has changed.
	r.placeholders = maps.Clone(alike)
	rendered, err := r.render(ctx, session, subjects[0].Address, r.isFilledIn)
	maps.DeleteFunc(r.placeholders, func(field, _ string) bool { return err != nil || !rendered.has(field) })
}

// Read returns the detail fields of a record's page.
func (r *Reader) Read(ctx context.Context, session *visit.Session, subject Subject) (_ record.Record, err error) {
	var seen page
	needsChrome := r.origins.needsChrome()
	if !needsChrome {
		seen, err = r.fetch(ctx, session, subject.Address)
		r.origins.noteServed(seen)
		isWall := cause.Of(err) == cause.Challenge || cause.Of(err) == cause.Auth
		scriptMayAdd := err == nil && r.scriptMayAdd(subject, seen)
		needsChrome = isWall || scriptMayAdd
	}
	if needsChrome && r.mayUseChrome {
		if seen, err = r.render(ctx, session, subject.Address, r.isFilledIn); err == nil {
			if field := r.origins.noteRendered(seen); field != "" {
				r.note("reading the detail pages in the browser: plain HTTP does not show the field " + field)
			}
		}
	}
	if err == nil {
		err = r.checkIsOwnPage(session.Visit.Address, subject, seen)
	}
	if err == nil {
		err = session.Visit.CheckStillMember(seen.response)
	}
	if err == nil && needsChrome && !r.mayUseChrome { // what only a script could show keeps its stored value
		seen.Record = seen.Without(r.pendingFields(seen))
	}
	return seen.Record, err
}

// scriptMayAdd reports whether a served page may show more in Chrome.
func (r *Reader) scriptMayAdd(subject Subject, served page) bool {
	// Many found fields are on only some pages. The lack of one is no sign of a script, if the page is plainly there.
	isWhole := r.isKnownToBeServed() && (showsTitle(subject, served) || showsPhrase(subject, served))
	return served.scripted && !isWhole && !r.isFilledIn(served)
}

// isKnownToBeServed reports whether the fields were found in the pages' HTML, with nothing to show that a script adds any.
func (r *Reader) isKnownToBeServed() bool { return r.learned != nil && !r.learned.Drawn }

func (r *Reader) isFilledIn(seen page) bool { return len(r.pendingFields(seen)) == 0 }

// isChromeTrouble reports whether Chrome is missing or has failed, through no fault of the site.
func isChromeTrouble(err error) bool {
	return cause.Of(err) == cause.Machine || cause.Of(err) == cause.Browser
}

func (r *Reader) pendingFields(seen page) []string {
	return r.origins.pendingFields(r.rules.DetailFields(), seen)
}

// fetch reads a page by plain HTTP.
func (r *Reader) fetch(ctx context.Context, session *visit.Session, address string) (page, error) {
	response, err := session.Send(ctx, message.Request{URL: address})
	if err = cmp.Or(err, response.Err()); err != nil {
		return page{}, err
	}
	return r.parse(response)
}

// render reads a page in Chrome, once it is ready or has come to rest.
func (r *Reader) render(ctx context.Context, session *visit.Session, address string, isReady func(page) bool) (seen page, err error) {
	tab, err := session.Open(ctx, address, visit.SkipImages)
	if err != nil {
		return seen, err
	}
	defer tab.Close()
	var parseErr error
	await := tab.Await
	if r.learned != nil { // the page may have fields that are not known yet, and that come later
		await = tab.AwaitSettled
	}
	document, err := await(ctx, func(frames []browser.Page) bool {
		if len(frames) == 0 {
			return false
		}
		header := http.Header{"Content-Type": {"text/html; charset=utf-8"}}
		seen, parseErr = r.parse(message.Response{URL: frames[0].URL, Header: header, Body: []byte(frames[0].HTML)})
		return isReady(seen)
	})
	lacksField := errors.Is(err, browser.ErrNeverShown)
	switch {
	case err != nil && !lacksField:
		return seen, err
	case document != nil && document.Status >= http.StatusBadRequest:
		return seen, infer.Response(*document).Err()
	}
	if call, failed := r.endpoints.failureAmong(tab.Calls, seen.response.URL, lacksField && !r.isFilledIn(seen)); failed {
		return seen, tab.Explain(&browser.CallError{Call: call})
	}
	return seen, parseErr
}

func (r *Reader) parse(response message.Response) (page, error) {
	seen, raw := page{text: response.Text(), response: response}, record.Raw{Base: response.URL}
	switch {
	case jsonpath.Valid(seen.text):
		raw.JSON = strings.TrimSpace(seen.text)
	case response.IsDownload():
		return seen, cause.Refused.Errorf("%s is not a page but %s", message.Public(response.URL), cmp.Or(response.MediaType(), "a download"))
	default:
		parsed, err := dom.Parse(seen.text, response.URL)
		if err != nil {
			return seen, cause.TooLarge.Errorf("%s: %w", message.Public(response.URL), err)
		}
		raw.HTML, raw.Base = cards.Markup(parsed.Root()), parsed.Base()
		raw.JSON = `{"scripts":` + payload.Scripts(raw.HTML) + `}`
		seen.document, seen.text, seen.scripted = parsed, dom.Text(parsed.Root()), parsed.HasScripts()
	}
	seen.Record, seen.found = r.rules.Detail(raw, time.Now())
	maps.DeleteFunc(seen.found, func(field, text string) bool {
		placeholder, known := r.placeholders[field]
		return known && text == placeholder
	})
	return seen, nil
}
