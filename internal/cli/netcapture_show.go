package cli

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/run/preview"
	"github.com/pagedrain/pagedrain/internal/scrape/capture"
	"github.com/pagedrain/pagedrain/internal/system/term"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// showCapture writes a capture for people: the calls, then the one that feeds the list.
func (a *app) showCapture(f *captureFlags, c *capture.Capture, calls []netcapture.Call) {
	a.showCalls(c, calls, f.pattern != "" || a.common.verbose)
	out := a.stdout
	switch {
	case c.Recipe == nil:
		out.Print("\n" + out.Paint(term.Red, "✗ nothing can be replayed") + "\n  " + out.Wrap(term.Clean(c.Why)) + "\n")
	case c.Proved:
		out.Print("\n" + out.Paint(term.Green, "✓ this call feeds the list, and can be replayed") + "\n")
	default:
		out.Print("\n" + out.Paint(term.Yellow, "? this call seems to feed the list") + " (not proved: " + c.Why + ")\n")
	}
	if c.Recipe != nil {
		a.showRecipe(c)
	}
	a.showFact("evidence", c.Evidence...)
	if c.Gap != "" {
		out.Print(out.Paint(term.Yellow, "!") + " " + out.Wrap(c.Gap) + "\n")
	}
	switch {
	case a.common.quiet || !a.stderr.Terminal || f.profile != "":
	case c.Recipe != nil:
		a.hint("take it with --curl, --python or --write-profile FILE")
	case c.HasList:
		a.hint("pagedrain run can still read the list, in the browser")
	}
}

func (a *app) showCalls(c *capture.Capture, calls []netcapture.Call, unfolded bool) {
	rows, noise := c.Fold(calls)
	if unfolded {
		rows, noise = nil, capture.Noise{}
		for _, call := range calls {
			rows = append(rows, capture.Row{Call: call, Count: 1, Bytes: len(call.Body), Feeds: slices.Contains(c.Feeding, call.Number)})
		}
	}
	origin := message.Origin(c.Address)
	var cells [][]string
	for _, row := range rows {
		number, status, address := "  "+strconv.Itoa(row.Number), strconv.Itoa(row.Status), row.URL
		if row.Feeds {
			number = "*" + number[1:]
		}
		if row.Count > 1 {
			number += " ×" + strconv.Itoa(row.Count)
		}
		if row.Failure != "" {
			status = "failed"
		}
		if origin != "" && strings.HasPrefix(address, origin+"/") {
			address = address[len(origin):]
		}
		// The address is cut here, as a table that is too wide would drop its last column.
		const otherColumns, minAddressWidth = 52, 24
		address = term.Truncate(term.Clean(address), max(a.stdout.Width()-otherColumns, minAddressWidth))
		cells = append(cells, []string{number, row.Method, status, typeOfCall(row.Call), byteSize(row.Bytes), address})
	}
	if len(cells) > 0 {
		a.stdout.Print(a.stdout.WholeTable([]string{"  #", "method", "status", "type", "size", "address"}, cells))
	}
	summary := term.Count(len(calls), "call")
	if left := len(c.Calls) - len(calls); left > 0 {
		summary += fmt.Sprintf(", and %s that --match leaves out", term.Number(left))
	}
	var folded []string
	if noise.Assets > 0 {
		folded = append(folded, term.Count(noise.Assets, "asset"))
	}
	if noise.Beacons > 0 {
		folded = append(folded, term.Count(noise.Beacons, "empty answer"))
	}
	if len(folded) > 0 {
		summary += "; not shown: " + strings.Join(folded, ", ")
	}
	if len(rows) < len(calls) {
		summary += " (-v lists each)"
	}
	a.stdout.Print("  " + a.stdout.Paint(term.Faint, summary) + "\n")
}

// typeOfCall is the shortest word for what an answer is.
func typeOfCall(call netcapture.Call) string {
	if word := map[netcapture.Kind]string{netcapture.Document: "page", netcapture.Script: "jsonp", netcapture.WebSocket: "socket"}[call.Kind]; word != "" {
		return word
	}
	mediaType := infer.Response(call).MediaType()
	subtype := mediaType[strings.LastIndexAny(mediaType, "/+")+1:] // json in application/ld+json
	return term.Truncate(term.Clean(strings.TrimPrefix(subtype, "x-")), 10)
}

func byteSize(n int) string {
	switch {
	case n >= 1e6:
		return fmt.Sprintf("%.1f MB", float64(n)/1e6)
	case n >= 1e3:
		return fmt.Sprintf("%.1f kB", float64(n)/1e3)
	}
	return fmt.Sprintf("%d B", n)
}

func (a *app) showRecipe(c *capture.Capture) {
	r := c.Recipe
	request, err := r.Ask(recipe.Position{}, c.Session)
	if err != nil {
		request = r.Request
	}
	a.showFact("call", cmp.Or(request.Method, http.MethodGet)+" "+request.URL)
	if request.Body != "" {
		a.showFact("body", term.Truncate(strings.Join(strings.Fields(term.Clean(request.Body)), " "), 400))
	}
	paging := []string{r.Describe()}
	if !r.Paged() && c.Gap != "" {
		paging = []string{"not known"}
	}
	if r.Size.At != "" {
		paging = append(paging, fmt.Sprintf("%s asks for %d records a call", r.Size.At, r.Size.Value))
	}
	a.showFact("paging", paging...)
	records := string(r.Records)
	switch {
	case r.Cards != nil:
		records = "the cards " + r.Cards.Card + " in " + cmp.Or(records, "the HTML")
	case r.Unwrap != "":
		records += ", each at " + string(r.Unwrap)
	}
	where := []string{records}
	if answer, err := r.Open(c.Sample); err == nil && len(answer.Records) > 0 {
		where = append(where, "with "+term.Truncate(term.Clean(strings.Join(preview.ColumnNames(answer.Records), ", ")), 200))
	}
	a.showFact("records", where...)
	if len(r.Session) > 0 {
		a.showFact("session", strings.Join(r.Session, ", "))
	}
}

// showFact writes a label with its lines beside it.
func (a *app) showFact(label string, lines ...string) {
	for _, line := range lines {
		a.stdout.Print("  " + a.stdout.Paint(term.Bold, fmt.Sprintf("%-10s", label)) + term.Clean(line) + "\n")
		label = ""
	}
}
