package report

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/queue"
)

// Milestones returns the latest committed milestone of each of the queue's lists.
func Milestones(ctx context.Context, staged queue.Staged) (map[int]drain.Milestone, error) {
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

// ProgressOf returns a run's progress from its committed steps, whichever process made them.
// lists is how many the site has, or 0 if that is not known.
func ProgressOf(ctx context.Context, staged queue.Staged, lists int) (progress Progress, _ error) {
	reached, err := Milestones(ctx, staged)
	sum := NewProgressSum(lists)
	var story []string
	for _, part := range slices.Sorted(maps.Keys(reached)) {
		progress = sum.Update(part, reached[part])
		story = drain.ExtendStory(story, reached[part].Story...)
	}
	progress.Story = story
	return progress, err
}

// A ProgressSum adds up the latest milestones of a run's parts.
type ProgressSum struct {
	lists          int
	listsWithTotal int
	parts          map[int]Progress
	sum            Progress
}

// NewProgressSum returns an empty sum. lists is how many the site has, or 0 if that is not known.
func NewProgressSum(lists int) *ProgressSum {
	return &ProgressSum{lists: lists, parts: map[int]Progress{}}
}

// Update replaces a part's milestone, and returns the progress of the whole run.
func (s *ProgressSum) Update(part int, m drain.Milestone) Progress {
	latest := Progress{Pages: m.Pages, Records: m.Records, Details: m.Details, DetailsDue: m.DetailsDue, Files: m.Files, FilesDue: m.FilesDue}
	if part < s.lists { // a higher number is a range of a split list, and the list's own total already covers it
		latest.Total = m.Total
	}
	s.add(s.parts[part], -1)
	s.add(latest, +1)
	s.parts[part] = latest
	s.sum.Mode = cmp.Or(m.Mode, s.sum.Mode)
	progress := s.sum
	// The records can outnumber the total, because the parts of a split list overlap and its total may be only the cap.
	if s.listsWithTotal < s.lists || progress.Total < progress.Records {
		progress.Total = 0
	}
	return progress
}

func (s *ProgressSum) add(p Progress, sign int) {
	s.sum.Pages += sign * p.Pages
	s.sum.Records += sign * p.Records
	s.sum.Total += sign * p.Total
	s.sum.Details += sign * p.Details
	s.sum.DetailsDue += sign * p.DetailsDue
	s.sum.Files += sign * p.Files
	s.sum.FilesDue += sign * p.FilesDue
	s.listsWithTotal += sign * min(p.Total, 1)
}
