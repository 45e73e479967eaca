package assistant

import (
	"context"
	"fmt"

	"github.com/pagedrain/pagedrain/internal/run/preview"
	"github.com/pagedrain/pagedrain/internal/system/term"
)

// sampleRecords is enough to judge a list and its columns by.
const sampleRecords = 5

func (s *server) inspect(ctx context.Context, arguments target, _ *progress) (answer, error) {
	job, err := s.job(arguments)
	if err != nil {
		return answer{}, err
	}
	endTurn, err := s.turns.take(ctx, job.Site.Name)
	if err != nil {
		return answer{}, err
	}
	defer endTurn()
	inspection, err := s.runner.Inspect(ctx, job)
	if err != nil {
		return answer{}, err
	}
	body := preview.JSONOf(inspection, false)
	firstBatch := len(body.Records)
	body.Records = body.Records[:min(firstBatch, sampleRecords)]
	summary := fmt.Sprintf("A sample only: %d of the %s in the first batch. Nothing was stored. For the whole list, call run with the same arguments.",
		len(body.Records), term.Count(firstBatch, "record"))
	if len(body.Lists) > 1 {
		summary += fmt.Sprintf(" The page has %d lists; to take another one, give its number as list.", len(body.Lists))
	}
	return answer{
		summary: summary + summaryOfDoubts(body.Doubts), body: body,
		ifCut: "Inspect with list shows any one list. After run, records gives every value whole.",
	}, nil
}
