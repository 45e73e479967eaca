package drain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/queue"
)

// A storedCheckpoint is a checkpoint with the two figures that only a [Milestone] reads.
type storedCheckpoint struct {
	checkpoint
	Records int         `json:"records,omitempty"`
	Mode    source.Mode `json:"mode,omitempty"`
}

func (l *Loop) commit(ctx context.Context, result queue.Result) (err error) {
	if result.Checkpoint, err = json.Marshal(storedCheckpoint{l.checkpoint, l.records(), l.mode()}); err != nil {
		return err
	}
	if l.plan != nil && !l.planSaved {
		if result.Plan, err = json.Marshal(l.plan); err != nil {
			return err
		}
	}
	result.Discard = l.discardStaged
	if err := l.Journal.Commit(ctx, result); err != nil {
		return err
	}
	l.at, l.planSaved, l.discardStaged = source.Position(result.Next), true, false
	return nil
}

// Restore rebuilds the state that the list had at its last commit. Call it before [Loop.Run].
func (l *Loop) Restore(saved Saved) error {
	l.at = source.Position(saved.Mask.RevealJSON([]byte(saved.Position)))
	if saved.Checkpoint == nil {
		return nil
	}
	err := json.Unmarshal(saved.Mask.RevealJSON(saved.Checkpoint), &l.checkpoint)
	if saved.Plan != nil {
		l.planSaved = true
		err = errors.Join(err, json.Unmarshal(saved.Mask.RevealJSON(saved.Plan), &l.plan))
	}
	if err != nil {
		return fmt.Errorf("reading the list's checkpoint: %w", err)
	}
	l.keys.beginPass(l.Pass)
	for batch, err := range DecodeBatches(saved.Batches) {
		if err != nil {
			return err
		}
		batch = batch.Revealed(saved.Mask)
		l.keys.add(batch.Records, batch.Pass, len(batch.Records))
		if batch.Pass == l.Pass {
			l.marks[batch.Mark] = true
		}
	}
	l.Budget.spend(l.Pages, l.keys.paid)
	l.atIsRestored = true
	return nil
}

func (l *Loop) milestone() Milestone {
	return Milestone{Mode: l.mode(), Pages: l.Pages, Records: l.records(), Total: l.Total, Story: l.Story, LedTo: l.LedTo, Midway: l.Midway}
}

func (l *Loop) mode() source.Mode {
	if l.plan == nil || l.plan.Empty {
		return ""
	}
	return l.plan.Mode
}

// Note adds a line to the list's story, which tells the user what was tried and why, and passes the line on.
func (l *Loop) Note(line string) {
	l.Story = ExtendStory(l.Story, line)
	l.OnNote(line)
}

// A story is stored with every step, so it is kept short.
const maxStoryLines = 40

// ExtendStory returns a story with those of the lines that it lacks, as far as it has room.
func ExtendStory(story []string, lines ...string) []string {
	for _, line := range lines {
		if len(story) < maxStoryLines && !slices.Contains(story, line) {
			story = append(story, line)
		}
	}
	return story
}
