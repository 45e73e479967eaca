package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/queue"
)

// milestones returns the latest of each of the queue's lists.
func milestones(ctx context.Context, staged queue.Staged) (map[int]drain.Milestone, error) {
	checkpoints, err := staged.Checkpoints(ctx)
	reached := map[int]drain.Milestone{}
	for number, text := range checkpoints {
		var m drain.Milestone
		if err := json.Unmarshal(text, &m); err != nil {
			return nil, fmt.Errorf("reading the list's checkpoint: %w", err)
		}
		reached[number] = m
	}
	return reached, err
}

// A headway adds up the latest milestones of a run's parts.
type headway struct {
	parts   map[int]Progress
	sum     Progress
	stating int // lists that have a total
}

// reach takes a part's milestone in place of its last. lists is how many the site has, or 0 if that is not known.
func (h *headway) reach(part int, m drain.Milestone, lists int) Progress {
	now := Progress{Pages: m.Pages, Records: m.Records, Details: m.Details, DetailsDue: m.DetailsDue}
	if part < lists { // else it is a range of one
		now.Total = m.Total
	}
	if h.parts == nil {
		h.parts = map[int]Progress{}
	}
	h.add(h.parts[part], -1)
	h.add(now, +1)
	h.parts[part] = now
	h.sum.Mode = cmp.Or(m.Mode, h.sum.Mode)
	progress := h.sum
	if h.stating < lists || progress.Total < progress.Records { // the parts of a list overlap, and its total may be only the cap
		progress.Total = 0
	}
	return progress
}

func (h *headway) add(p Progress, sign int) {
	h.sum.Pages += sign * p.Pages
	h.sum.Records += sign * p.Records
	h.sum.Total += sign * p.Total
	h.sum.Details += sign * p.Details
	h.sum.DetailsDue += sign * p.DetailsDue
	h.stating += sign * min(p.Total, 1)
}

// progressOf is how far a run has come by what it has committed, in whichever process.
func progressOf(ctx context.Context, staged queue.Staged, lists int) (progress Progress, _ error) {
	reached, err := milestones(ctx, staged)
	var all headway
	var story []string
	for _, part := range slices.Sorted(maps.Keys(reached)) {
		progress = all.reach(part, reached[part], lists)
		story = drain.ExtendStory(story, reached[part].Story...)
	}
	progress.Story = story
	return progress, err
}

// A reporter passes on how a run goes in this process, from one goroutine at a time.
type reporter struct {
	mu      sync.Mutex
	headway headway
	noted   map[string]bool
}

// tell passes on how far a part has come.
func (s *siteRun) tell(part int, m drain.Milestone) {
	s.reporter.mu.Lock()
	defer s.reporter.mu.Unlock()
	if s.OnProgress != nil {
		s.OnProgress(s.reporter.headway.reach(part, m, len(s.lists)))
	}
}

// note passes on what is being tried. What holds for many lists is said once.
func (s *siteRun) note(address, note string) {
	t := &s.reporter
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.noted == nil {
		t.noted = map[string]bool{}
	}
	if s.OnNote != nil && !t.noted[note] {
		s.OnNote(address, note)
	}
	t.noted[note] = true
}
