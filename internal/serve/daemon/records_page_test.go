package daemon

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/store/browse"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

func TestASearchIsNotRepeatedUntilTheRecordsChange(t *testing.T) {
	d, _, _ := lookingDaemon(t)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	finds := func(search string, want int) {
		t.Helper()
		page, err := d.RecordsPage(t.Context(), "teas", PageQuery{Selection: browse.Selection{Search: search}, Limit: 2})
		if must(err); page.Found != want || len(page.Rows) != min(want, 2) {
			t.Errorf("%q finds %+v, want %d", search, page, want)
		}
	}
	finds("green", 0)
	job, _, err := d.lookJob(LookRequest{Site: "teas"})
	must(err)
	_, err = d.Engine.Run(t.Context(), job)
	must(err)
	finds("green", 9)

	// Only a search that reads the records can see a change that no publication has made.
	_, err = d.DB.ExecContext(t.Context(), `UPDATE records SET fields = replace(fields, 'Green', 'Black')`)
	must(err)
	finds("green", 9)
	finds("black", 9)

	stored, err := dataset.LoadSite(t.Context(), d.DB, "teas")
	must(err)
	tx, err := d.DB.BeginTx(t.Context(), nil)
	must(err)
	_, err = dataset.Publish(t.Context(), tx, dataset.PublishOptions{Site: "teas", Run: stored.PublishedRun}) // as reprocess does
	must(err)
	must(tx.Commit())
	finds("green", 0)
}
