package engine

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/dialect"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
	"github.com/pagedrain/pagedrain/queue"
)

// close comes to the run's verdict, and publishes its records in the transaction that ends it.
func (s *siteRun) close(ctx context.Context) (report Report, err error) {
	err = s.run.Close(ctx, func(tx *sql.Tx, staged queue.Staged) (ending queue.Ending, err error) {
		var publication *dataset.Publication
		if problem := s.unvouched.Load(); problem != nil {
			report = s.unvouchedReport(*problem)
		} else if publication, err = dataset.Publish(ctx, tx, s.edition(s.run.ID, time.Now())); err == nil {
			report, err = (&stage{siteRun: s, Staged: staged}).settle(ctx, publication)
		}
		if err != nil {
			return ending, err
		}
		if err := dataset.SaveEvidence(ctx, tx, s.Site.Name, s.run.ID, s.allEvidence()); err != nil {
			return ending, err
		}
		if err := conclude(ctx, tx, s.Site, report); err != nil {
			return ending, err
		}
		if age := s.started.Sub(s.run.ReadSince); s.run.Resumed && age > 10*time.Minute {
			report.Warnings = append(report.Warnings, fmt.Sprintf("the run went on from batches that were read up to %s before", age.Round(time.Minute)))
		}
		report.Resumed, report.Seconds = s.run.Resumed, float64(max(time.Since(s.started), 0).Milliseconds())/1000
		return s.ending(report)
	})
	return report, err
}

// A closedRun is a report as it is stored: with what it takes to judge the run again.
type closedRun struct {
	Report
	Read []readList `json:"read,omitempty"` // nil if the batches may be a guest's
	// Public is the report without secrets, if it has any. Later, the profile may no longer tell what they were.
	Public *Report `json:"public,omitempty"`
}

func (c closedRun) encode(scrubber *secret.Scrubber) ([]byte, error) {
	if public := c.public(scrubber); !reflect.DeepEqual(public, c.Report) {
		c.Public = &public
	}
	return json.Marshal(c)
}

type readList struct {
	Outcome verdict.Outcome `json:"outcome"` // before the gate
	Parts   []int           `json:"parts"`
}

func (s *siteRun) ending(r Report) (queue.Ending, error) {
	closed := closedRun{Report: r}
	if s.unvouched.Load() == nil {
		for _, list := range s.lists {
			closed.Read = append(closed.Read, readList{list.Outcome, list.parts})
		}
	}
	text, err := closed.encode(s.scrubber)
	return queue.Ending{Report: text, Resumable: r.Resumable, Prune: r.Verdict.Published()}, err
}

func (s *siteRun) edition(run int64, at time.Time) dataset.PublishOptions {
	edition := dataset.PublishOptions{Dialect: dialect.Of(s.engine.db), Site: s.Site.Name, Run: run, Time: at, Track: s.Site.Track}
	if s.site.Rules.HasFields() { // else the detail fields follow those that are found, which are not known
		for _, field := range slices.Concat(s.Site.Fields, s.site.Rules.DetailFields()) {
			edition.Columns = append(edition.Columns, dataset.Column{Name: field.Name, Type: cmp.Or(string(field.Type), "text"), Array: field.All})
		}
	}
	return edition
}

// settle checks the staged records, and publishes them unless the gate refuses.
func (st *stage) settle(ctx context.Context, publication *dataset.Publication) (Report, error) {
	st.lookup = publication.Lookup
	if err := st.indexPages(ctx); err != nil {
		return Report{}, err
	}
	found, err := st.audit(ctx, publication)
	if err != nil {
		return Report{}, err
	}
	report := st.judge(found)
	report.ID = publication.Run
	if !report.Verdict.Published() {
		return report, nil
	}
	counts, err := st.publish(ctx, publication, found)
	report.Loaded, report.New, report.Changed, report.Gone = counts.Loaded, counts.New, counts.Changed, counts.Gone
	return report, err
}

func (st *stage) publish(ctx context.Context, publication *dataset.Publication, found *audit) (counts dataset.Counts, err error) {
	var complete []string
	for number, list := range st.lists {
		if list.Verdict == verdict.Complete {
			complete = append(complete, list.URL)
		}
		entry := st.listAt(number)
		if entry.Plan, err = st.planToKeep(list); err != nil {
			return counts, err
		}
		if len(found.owed) == 0 { // else the next run must come to their records again
			if entry.Known, err = st.advance(ctx, number); err != nil {
				return counts, err
			}
		}
		if err := publication.BeginList(ctx, entry); err != nil {
			return counts, err
		}
		for r, err := range st.rows(ctx, number) {
			if err == nil && r.storedKey != r.Key {
				err = publication.Rename(ctx, r.storedKey, r.Key)
			}
			switch {
			case err != nil:
			case !r.Rejected():
				err = publication.Add(ctx, r.Record, r.detailed)
			case !found.accepts(r.Key):
				err = publication.MarkRejected(ctx, r.Key)
			}
			if err != nil {
				return counts, err
			}
		}
	}
	return publication.Finish(ctx, complete, len(complete) == len(st.lists))
}

func (s *siteRun) listAt(number int) dataset.List {
	list := s.lists[number]
	return dataset.List{Number: number, Address: list.URL, Public: s.scrubber.Scrub(list.URL), Records: list.Records, Complete: list.Verdict == verdict.Complete}
}

// planToKeep is what the next run should know of a list's plan. Even one that it must not use pins the keys.
func (s *siteRun) planToKeep(list listResult) ([]byte, error) {
	if list.Records == 0 {
		return nil, nil
	}
	plan := *list.plan
	plan.For, plan.Head = s.signatures.Plan, nil
	// A plan that came up short may be the reason for it.
	plan.Provisional = plan.Provisional || list.Cause == cause.Total || list.Cause == cause.Stuck
	return json.Marshal(plan)
}

func (s *siteRun) allEvidence() map[string][]byte {
	files := s.toKeep(s.loginEvidence, 0)
	for number, list := range s.lists {
		maps.Copy(files, s.toKeep(list.evidence, number+1))
	}
	return files
}

// toKeep returns files without the profile's secrets. Those of a list, which counts from 1, get names of their own.
func (s *siteRun) toKeep(evidence map[string][]byte, list int) map[string][]byte {
	files := map[string][]byte{}
	for name, content := range evidence {
		if !strings.HasSuffix(name, ".png") {
			content = []byte(s.scrubber.Scrub(string(content)))
		}
		if list > 0 && len(s.lists) > 1 {
			name = fmt.Sprintf("list-%d-%s", list, name)
		}
		files[name] = content
	}
	return files
}
