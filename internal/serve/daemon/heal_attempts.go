package daemon

import (
	"context"
	"crypto/rand"
	"maps"
	"sync"
	"time"
)

// An attempt is one look of heal at a site. The zero value says that there has been none.
type attempt struct {
	id         string
	after      checkup // of the run that was the latest when it began
	version    string  // of the profile's file
	remedy     *Remedy // nil until it has ended
	applied    bool
	appliedRun int64
}

func (a attempt) isWorking() bool { return a.id != "" && a.remedy == nil }

// attempts holds each site's latest attempt. They are kept in memory only, as looking again costs a few requests.
// The zero value is ready to use.
type attempts struct {
	applying sync.Mutex // makes a second press wait for the first

	mu     sync.Mutex
	bySite map[string]attempt
}

// startHealing begins an attempt, unless the site has one at work. An attempt that nobody has asked for also waits
// until no other site has one, so that a restart with many broken sites does not take Chrome from the runs.
func (d *Daemon) startHealing(file ProfileFile, latest checkup, isAskedFor bool) error {
	as := &d.attempts
	as.mu.Lock()
	defer as.mu.Unlock()
	for site, other := range as.bySite {
		if other.isWorking() && (site == file.Name || !isAskedFor) {
			return nil
		}
	}
	id := rand.Text()
	_, err := d.tasks.start(func(ctx context.Context, _ *task) {
		ctx, cancel := context.WithTimeout(ctx, healTimeout)
		defer cancel()
		remedy := d.findRemedy(ctx, file)
		remedy.ID, remedy.At = id, time.Now()
		as.update(file.Name, id, func(a *attempt) { a.remedy = remedy })
	})
	if err != nil {
		return err
	}
	if as.bySite == nil {
		as.bySite = map[string]attempt{}
	}
	as.bySite[file.Name] = attempt{id: id, after: latest, version: file.Version}
	return nil
}

func (as *attempts) last(site string) attempt {
	as.mu.Lock()
	defer as.mu.Unlock()
	return as.bySite[site]
}

// update changes an attempt, if it is still the site's latest.
func (as *attempts) update(site, id string, change func(*attempt)) {
	as.mu.Lock()
	defer as.mu.Unlock()
	if current := as.bySite[site]; current.id == id {
		change(&current)
		as.bySite[site] = current
	}
}

// forget drops the attempts that have ended and are of no more use.
func (as *attempts) forget(isObsolete func(site string, a attempt) bool) {
	as.mu.Lock()
	defer as.mu.Unlock()
	maps.DeleteFunc(as.bySite, func(site string, a attempt) bool { return !a.isWorking() && isObsolete(site, a) })
}
