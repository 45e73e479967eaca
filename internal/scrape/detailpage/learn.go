package detailpage

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/page/facts"
	"github.com/pagedrain/pagedrain/internal/records/detailfields"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A sample is one of the first pages, with the record that links to it.
type sample struct {
	Subject
	page
}

// Learn finds fields on the first of the subjects' pages, and has the reader read those beside the known ones.
// Call it before [Reader.FindPlaceholders]. A page that fails is passed over here; [Reader.Read] reports it.
func (r *Reader) Learn(ctx context.Context, session *visit.Session, known detailfields.Learned, subjects []Subject) detailfields.Learned {
	r.learned = &known
	if !known.Drawn {
		subjects = subjects[:min(len(subjects), detailfields.Samples)]
		served := r.fetchSamples(ctx, session, subjects)
		learned := r.learnFrom(session, known, served)
		mayBeDrawn := len(served) == 0 || slices.ContainsFunc(served, func(s sample) bool { return s.scripted })
		if mayBeDrawn && r.mayUseChrome && !known.SeenInChrome {
			learned = r.lookInChrome(ctx, session, known, learned, subjects, served)
		}
		r.learned = &learned
	}
	r.rules = r.rules.WithDetail(r.learned.ProfileFields())
	return *r.learned
}

// fetchSamples reads pages by plain HTTP. The answers are kept in the session, so the pages are not requested twice.
func (r *Reader) fetchSamples(ctx context.Context, session *visit.Session, subjects []Subject) (samples []sample) {
	for _, subject := range subjects {
		if served, err := r.fetch(ctx, session, subject.Address); err == nil {
			session.Keep(message.Request{URL: subject.Address}, served.response)
			samples = append(samples, sample{subject, served})
		}
	}
	return samples
}

// learnFrom learns from those samples that are not an error or a login page.
func (r *Reader) learnFrom(session *visit.Session, known detailfields.Learned, samples []sample) detailfields.Learned {
	learner := detailfields.NewLearner(known)
	for _, s := range samples {
		if r.checkIsNoStandIn(session.Visit.Address, s.Subject, s.page) == nil {
			learner.AddPage(s.Row, s.Raw)
		}
	}
	return learner.Learned()
}

// minGrowthShare allows for pages that have less to say than the first one.
const minGrowthShare = 0.75

// hasGrownAlike reports whether scripts have changed the length of a page's text by most of what they changed on the
// first page. Both growths may be negative, since scripts also fold menus away.
func hasGrownAlike(growth, first int) bool {
	return first == 0 || float64(growth)/float64(first) >= minGrowthShare
}

// lookInChrome returns what the pages teach in Chrome, if a script adds a field to them, and else fromServed.
// If Chrome cannot show them, what plain HTTP has shown must do, and the next run looks again.
func (r *Reader) lookInChrome(ctx context.Context, session *visit.Session, known, fromServed detailfields.Learned, subjects []Subject, served []sample) detailfields.Learned {
	var rendered []sample
	growth := func(s sample) int { return len(s.text) - len(pageOf(served, s.Subject).text) }
	for _, subject := range subjects {
		// The first page is watched until it comes to rest, which takes seconds. The others are taken to be drawn once
		// their text has grown or shrunk as the first one's has, and their calls have been answered.
		seen, err := r.render(ctx, session, subject.Address, func(seen page) bool {
			return len(rendered) > 0 && hasGrownAlike(growth(sample{subject, seen}), growth(rendered[0]))
		})
		if err != nil && len(rendered) == 0 && isChromeTrouble(err) {
			r.note("the detail pages are read as they are served, since Chrome could not show whether a script adds to them")
			return fromServed
		} else if err != nil {
			continue
		}
		rendered = append(rendered, sample{subject, seen})
		if len(rendered) == 1 && !addsWords(seen, pageOf(served, subject)) {
			fromServed.SeenInChrome = true
			return fromServed
		}
	}
	fromRendered := r.learnFrom(session, known, rendered)
	fromRendered.SeenInChrome, fromServed.SeenInChrome = true, len(rendered) > 0
	if fromRendered.Drawn = r.hasScriptedField(fromRendered, rendered, served); fromRendered.Drawn {
		return fromRendered
	}
	return fromServed
}

// pageOf returns a subject's page among the samples, or an empty page.
func pageOf(samples []sample, subject Subject) page {
	if at := slices.IndexFunc(samples, func(s sample) bool { return s.Subject == subject }); at >= 0 {
		return samples[at].page
	}
	return page{}
}

// addsWords reports whether a page says anything in Chrome that its HTML does not.
func addsWords(rendered, served page) bool {
	servedWords := facts.Fold(served.statements())
	return slices.ContainsFunc(strings.Fields(rendered.statements()), func(word string) bool { return !strings.Contains(servedWords, facts.Fold(word)) })
}

// statements returns all that a page says, to people and in its structured data.
func (p page) statements() string {
	if p.document == nil {
		return p.text
	}
	return p.text + " " + strings.NewReplacer(`"`, " ").Replace(facts.Read(p.document).JSON())
}

// hasScriptedField reports whether a script brings the values of some field. A script that only rewords the values
// that the server sends, as "3 days ago" for a date, does not count.
func (r *Reader) hasScriptedField(learned detailfields.Learned, rendered, served []sample) bool {
	rules := r.rules.WithDetail(learned.ProfileFields())
	isAdded, servedTexts := map[string]bool{}, map[string]map[string]bool{}
	for _, s := range rendered {
		plain := pageOf(served, s.Subject)
		plainWords := facts.Fold(plain.statements())
		_, inChrome := rules.Detail(s.Raw, time.Now())
		_, inHTML := rules.Detail(plain.Raw, time.Now())
		for name, text := range inChrome {
			isAdded[name] = isAdded[name] || !strings.Contains(plainWords, facts.Fold(text))
			if servedTexts[name] == nil {
				servedTexts[name] = map[string]bool{}
			}
			servedTexts[name][inHTML[name]] = true
		}
	}
	for name, texts := range servedTexts {
		if isAdded[name] && len(texts) == 1 {
			return true
		}
	}
	return false
}
