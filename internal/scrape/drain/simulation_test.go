package drain

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the simulation's first seed")
	draws     = flag.Uint64("draws", 1000, "how many sites the simulation draws")
)

// A draw is a model site with its faults, and the points at which its reader is killed. Its seed decides all.
type draw struct {
	modelPlanner
	journal  *memoryJournal
	faults   []string
	harmless bool
}

func newDraw(seed uint64) draw {
	d := dice{rand.New(rand.NewPCG(seed, 0))}
	m := drawStyle(d)
	w := draw{modelPlanner{newModelSite(m), d.IntN(2) == 0}, &memoryJournal{at: source.Start, kills: map[int]bool{}}, nil, true}
	for count := oneOf(d, 0, 1, 1, 1, 2, 2, 2, 3); len(w.faults) < count; {
		if f := oneOf(d, faults...); f.fits(m) && !slices.Contains(w.faults, f.name) {
			f.apply(w.site, d)
			w.faults, w.harmless = append(w.faults, f.name), count == 1 && f.harmless(m)
		}
	}
	kills := oneOf(d, 0, 0, 1, 2, 3)
	if w.site.expired != nil {
		kills++
	}
	for range kills {
		w.journal.kills[d.between(1, m.records/m.size+4)] = d.IntN(2) == 0
	}
	// A disguise has its own dice, so that adding one leaves the rest of each seed's site as it is.
	d = dice{rand.New(rand.NewPCG(seed, 1))}
	if f := oneOf(d, disguises...); f.fits(m) {
		f.apply(w.site, d)
		w.faults, w.harmless = append(w.faults, f.name), len(w.faults) == 0 && f.harmless(m)
	}
	return w
}

// play reads the site to a verdict, and returns that, or the name of the undetectable fault that fooled the loop.
func (w draw) play(ctx context.Context) (string, error) {
	var remembered []reply // what was not committed dies with the process
	w.journal.written = func() { remembered = w.site.answers }
	d, err := w.journal.process(ctx, w, &Budget{})
	for errors.Is(err, errKilled) {
		w.site.process++
		w.site.session, w.site.answers = 0, remembered
		d, err = w.journal.process(ctx, w, &Budget{})
	}
	if err != nil {
		return "", err
	}
	held, err := w.journal.held()
	switch {
	case err != nil:
		return "", err
	case len(held) != d.Records:
		return "", fmt.Errorf("%d records are reported, and %d staged", d.Records, len(held))
	case d.Ended == "":
		return "", errors.New("no rule is named for the end")
	case d.Outcome.Verdict != verdict.Complete && w.harmless:
		return "", fmt.Errorf("the list can be read, and the run is %s: %s", d.Outcome.Verdict, d.Outcome.Reason)
	case d.Outcome.Verdict != verdict.Complete && d.Outcome.Cause == "":
		return "", fmt.Errorf("the run is %s with no cause", d.Outcome.Verdict)
	case d.Outcome.Verdict != verdict.Complete:
		return string(d.Outcome.Verdict), nil
	}
	undetectable, err := w.site.judge(held)
	switch {
	case err != nil:
		return "", fmt.Errorf("the run is complete, and %w", err)
	case undetectable != "" && w.harmless:
		return "", fmt.Errorf("the list can be read, and the run fell for %s", undetectable)
	case undetectable != "":
		return undetectable, nil
	}
	return string(verdict.Complete), nil
}

// In these draws a record leaves unseen, and the page after the last is another list with more pages.
func TestAnotherListPastTheEndIsNoSignOfAMove(t *testing.T) {
	for _, seed := range []uint64{45017, 708296} {
		if outcome, err := newDraw(seed).play(t.Context()); outcome != quietMove {
			t.Errorf("seed %d: got %q, %v", seed, outcome, err)
		}
	}
}

// To look into one failure: go test ./internal/scrape/drain -run Simulation -seed N -draws 1
func TestSimulationCompleteMeansEveryRecord(t *testing.T) {
	outcomes, drawn := map[string]uint64{}, map[string]bool{}
	var counting sync.Mutex
	var players errgroup.Group
	players.SetLimit(runtime.GOMAXPROCS(0))
	for seed := *firstSeed; seed < *firstSeed+*draws; seed++ {
		players.Go(func() error {
			w := newDraw(seed)
			outcome, err := w.play(t.Context())
			if err != nil {
				t.Errorf("seed %d: %v\n%+v with %q, killed at %v: %v", seed, err, w.site.siteStyle, w.faults, w.journal.kills, w.site.replies)
			}
			counting.Lock()
			defer counting.Unlock()
			outcomes[outcome]++
			for _, name := range w.faults {
				drawn[name] = true
			}
			return nil
		})
	}
	_ = players.Wait() // they report through t
	for _, outcome := range slices.Sorted(maps.Keys(outcomes)) {
		t.Logf("%6d %s", outcomes[outcome], outcome)
	}
	if *draws < 1000 {
		return // too few for shares
	}
	// Neither a loop that never says complete nor an oracle that excuses much may pass.
	excused := outcomes[quietEnd] + outcomes[quietMove] + outcomes[quietGap] + outcomes[quietOtherList]
	if outcomes[string(verdict.Complete)] < *draws*6/10 || excused > *draws/20 || len(drawn) < len(faults)+len(disguises) {
		t.Errorf("the simulation proves little: %v, with %d of %d faults drawn", outcomes, len(drawn), len(faults)+len(disguises))
	}
}
