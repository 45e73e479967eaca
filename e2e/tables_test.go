package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// The timetable has two pages of six talks, each with a second row. The first of every two talks has a cell that
// spans both. A day has four talks, so the second page begins without its heading.
const talksPerPage, talksPerDay = 6, 4

func dayOfTalk(i int) string { return fmt.Sprintf("2026-03-1%d", i/talksPerDay) }

func timetable(w http.ResponseWriter, r *http.Request) {
	first, next := 0, `<a rel="next" href="/?page=2">Next</a>`
	if number(r, "page") == 2 {
		first, next = talksPerPage, ""
	}
	var rows strings.Builder
	for i := first; i < first+talksPerPage; i++ {
		if i%talksPerDay == 0 {
			fmt.Fprintf(&rows, `<tr class="day"><td colspan="3">%s`, dayOfTalk(i))
		}
		if rows.WriteString(`<tr class="talk">`); i%2 == 0 {
			fmt.Fprintf(&rows, `<td rowspan="4">Hall %d`, i/2)
		}
		fmt.Fprintf(&rows, `<td><a href="/talk/%d">Talk %[1]d</a><td>Speaker %[1]d<tr class="more"><td colspan="2">About topic %[1]d`, i)
	}
	write(w, "text/html", `<!doctype html><body><table><tr><th>Hall<th>Talk<th>Speaker`+rows.String()+`</table>`+next+`</body>`)
}

func TestATableIsReadAsItIsDrawn(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(timetable))
	t.Cleanup(site.Close)
	eachTalk := func(t *testing.T, c *command, holds func(i int, record gjson.Result) bool) {
		t.Helper()
		records := slices.Collect(strings.Lines(c.stdout.String()))
		if len(records) != 2*talksPerPage {
			t.Fatalf("got %d records: %s", len(records), records)
		}
		for i, record := range records {
			if !holds(i, gjson.Parse(record)) {
				t.Errorf("talk %d is %s", i, record)
			}
		}
	}
	for _, mode := range []string{"http", "browser"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			eachTalk(t, newUser(t).drain(0, site.URL, "--mode", mode), func(i int, record gjson.Result) bool {
				want := fmt.Sprintf(`["Hall %d","Speaker %d",%q]`, i/2, i, dayOfTalk(i))
				return record.Get("[hall,speaker,date]").Raw == want && strings.Contains(record.Raw, fmt.Sprintf(`"About topic %d"`, i))
			})
		})
	}
	t.Run("reprocess", func(t *testing.T) {
		t.Parallel()
		u := newUser(t)
		profile := u.write("talks.yaml", "url: "+site.URL+"\nmode: http\n")
		u.drain(0, profile)
		before := u.run(0, "export", "talks").stdout.String()
		u.query(`UPDATE runs SET ended_at = ended_at + 5000 RETURNING id`) // as if it had taken long to store the records
		u.run(0, "reprocess", profile)
		u.run(0, "reprocess", profile)
		u.run(0, "export", "talks").prints(before)
	})
	t.Run("above in a profile", func(t *testing.T) {
		t.Parallel()
		u := newUser(t)
		profile := u.write("talks.yaml", "url: "+site.URL+"\nmode: http\ncard: tr.talk\nfields:\n  talk: a\n  day: {above: tr.day, type: date}\n")
		eachTalk(t, u.drain(0, profile), func(i int, record gjson.Result) bool { return record.Get("day").Str == dayOfTalk(i) })
	})
}
