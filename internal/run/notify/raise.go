package notify

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/profile"
)

// A Task is something that can break. A site is broken until all of its tasks work again.
type Task string

// The tasks.
const (
	Reading Task = "reading" // the run itself
	Writing Task = "writing" // the profile's output file
)

// News is what has happened to a site. Each receiver gets the part that it has subscribed to.
type News struct {
	Alert
	Fails, Works Task // at most one is set; a cancelled run has neither
	Missed       bool
	// Changes makes [Raise] look through the records of the alert's run, which must be published.
	Changes bool
}

// Raise stores one alert for each of the site's receivers that wants any of the news.
func Raise(ctx context.Context, tx *sql.Tx, site profile.Profile, news News) error {
	before, err := loadAlerted(ctx, tx, site.Name)
	if err != nil {
		return err
	}
	hasEnded, err := endedStates(ctx, tx, site, news)
	if err != nil {
		return err
	}
	for _, to := range destinationsOf(site.Notify...) {
		d := &draft{Alert: news.Alert, tx: tx, site: site, hook: to.hook, known: before[to.id]}
		d.Site, d.Doubts = site.Name, nil
		d.addHealth(news, hasEnded)
		d.addDoubts(news)
		if news.Changes {
			if err := d.addFindings(ctx); err != nil {
				return fmt.Errorf("looking for the records to alert to: %w", err)
			}
		}
		if err := d.store(ctx, to.id); err != nil {
			return err
		}
	}
	return before.forget(ctx, tx, site.Name, hasEnded)
}

// endedStates returns a test for the states that the news puts an end to.
func endedStates(ctx context.Context, tx *sql.Tx, site profile.Profile, news News) (func(state) bool, error) {
	var lasting []state
	for _, doubt := range news.Doubts {
		lasting = append(lasting, state{doubtKind, string(doubt.Cause)})
	}
	for _, hook := range site.Notify {
		triggers, err := fieldTriggers(ctx, tx, site, hook)
		if err != nil {
			return nil, err
		}
		for _, b := range boundsOf(triggers) {
			lasting = append(lasting, b.state())
		}
	}
	return func(s state) bool {
		if s.isBreakage() {
			hasNothingToWrite := news.Works == Reading && site.Output == ""
			return Task(s.name) == news.Works || hasNothingToWrite
		}
		// A run that fails may not get as far as a doubt, so only one that works shows that the doubt is gone.
		return news.Works == Reading && !slices.Contains(lasting, s)
	}, nil
}

// A draft is the alert for one receiver, while it is put together.
type draft struct {
	Alert
	tx   *sql.Tx
	site profile.Profile
	hook profile.Webhook

	known     map[state]bool // the receiver's part of [alerted]
	mentioned []state        // those that this alert is the first to tell of
}

// mention reports whether a state is news to the receiver, and if so notes that this alert tells of it.
func (d *draft) mention(s state) bool {
	if !d.known[s] {
		d.mentioned = append(d.mentioned, s)
	}
	return !d.known[s]
}

func (d *draft) addHealth(news News, hasEnded func(state) bool) {
	switch {
	case news.Missed && d.hook.Wants(profile.Missed):
		d.addEvent(profile.Missed)
	case news.Fails != "" && d.hook.Wants(profile.Broken):
		if isNews := d.mention(state{brokenKind, string(news.Fails)}); isNews || !d.hook.Once {
			d.addEvent(profile.Broken)
		}
	case news.Fails != "" && d.hook.Wants(profile.Recovered):
		d.mention(state{untoldKind, string(news.Fails)})
	case d.hook.Wants(profile.Recovered) && d.hasRecovered(hasEnded):
		d.addEvent(profile.Recovered)
	}
}

func (d *draft) hasRecovered(hasEnded func(state) bool) (wasBroken bool) {
	for s := range d.known {
		if !s.isBreakage() {
			continue
		} else if !hasEnded(s) {
			return false
		}
		wasBroken = true
	}
	return wasBroken
}

// addDoubts adds the doubts that the receiver does not know yet. Some doubts come with every run until they are settled.
func (d *draft) addDoubts(news News) {
	for _, doubt := range news.Doubts {
		if d.hook.Wants(profile.Doubt) && d.mention(state{doubtKind, string(doubt.Cause)}) {
			d.Doubts = append(d.Doubts, doubt)
		}
	}
	if len(d.Doubts) > 0 {
		d.addEvent(profile.Doubt)
	}
}

// store puts the alert into the outbox, unless it has nothing to tell, and notes the states that it mentions.
func (d *draft) store(ctx context.Context, destinationID string) error {
	var alertID sql.NullInt64
	if len(d.Events) > 0 {
		text, err := json.Marshal(d.Alert)
		if err != nil {
			return err
		}
		err = d.tx.QueryRowContext(ctx, `INSERT INTO alerts (site, webhook, alert, raised_at, next_at) VALUES ($1, $2, $3, $4, 0) RETURNING id`,
			d.Site, destinationID, string(text), time.Now().UnixMilli()).Scan(&alertID)
		if err != nil {
			return err
		}
	}
	for _, s := range d.mentioned {
		if err := noteAlerted(ctx, d.tx, d.Site, destinationID, s, alertID); err != nil {
			return err
		}
	}
	return nil
}
