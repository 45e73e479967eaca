package drain

import (
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// A source sets aside the cards that look like advertisements. The site's total has the last word on them:
// if it counts them, they are promoted members of the list, and the second pass keeps them.

func (s *listState) countAdverts(batch source.Batch, n novelty) {
	if !n.sameBatchAgain {
		s.Adverts += len(batch.Adverts)
	}
}

func (s *listState) advertsMakeUpTotal() bool {
	return s.Adverts > 0 && s.keys.inPass+s.Adverts == s.stated.Total
}

func (s *listState) withCountedAdverts(batch source.Batch) source.Batch {
	if s.TotalCountsAdverts {
		batch.Records, batch.Adverts = slices.Concat(batch.Records, batch.Adverts), nil
	}
	return batch
}

// noteAdverts tells in the story of a list that has ended what became of its advertisements.
func (l *Loop) noteAdverts() {
	switch {
	case l.TotalCountsAdverts:
		l.Note("the cards that are marked as advertisements are kept, because the site's total counts them")
	case l.Adverts == 1:
		l.Note("1 advertisement among the cards is left out")
	case l.Adverts > 1:
		l.Note(fmt.Sprintf("%d advertisements among the cards are left out", l.Adverts))
	}
}
