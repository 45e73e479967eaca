package infer_test

import (
	"fmt"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/netcapture"
)

// withPage is the evidence of a list whose first batches came with a page that has this script.
func withPage(script string, batchesInPage int) infer.Evidence {
	evidence := protocol{byPage, items}.evidence(batchesInPage)
	page := netcapture.Call{Kind: netcapture.Document, URL: site + "/hats", Status: 200}
	var records string
	for batch := range batchesInPage {
		records += fill(script, batch) + ","
	}
	page.Body = []byte("<script>state = {hats: [" + records + "]}</script>")
	evidence.Calls = append([]netcapture.Call{page}, evidence.Calls...)
	return evidence
}

func TestTheFirstBatchesAreTakenFromThePagesScripts(t *testing.T) {
	evidence := withPage(`«each»{id:«id»,name:'«title»',stock:1},«end»`, 3) // the page has more records than the one call
	records, cards := best(t, evidence).HeadFromScripts(evidence.Calls)
	want := fmt.Sprintf(`{"id":%s,"name":%q,"stock":1}`, id(0), title(0))
	if len(records) != 3*size || records[0].JSON != want || len(cards) != 0 {
		t.Errorf("got %v, and the cards %v", records, cards)
	}
}

func TestObjectsOfAnotherShapeAreNoFirstBatch(t *testing.T) {
	evidence := withPage(`«each»{item_id:«id»,name:'«title»'},«end»`, 1)
	if records, cards := best(t, evidence).HeadFromScripts(evidence.Calls); len(records) != 0 || len(cards) != size {
		t.Errorf("got %v, and the cards %v", records, cards)
	}
}

func TestAJSONKeyNamedStateIsNoPageState(t *testing.T) {
	body := fill(`{"sorts":[{"by":"name"},{"by":"price"}],"state":{"hats":«list»}}`, 0)
	call := netcapture.Call{Kind: netcapture.Document, URL: site + "/api", Status: 200, Body: []byte(body)}
	if got := best(t, infer.Evidence{Calls: []netcapture.Call{call}}).Recipe.Records; got != "$.state.hats" {
		t.Errorf("got %s", got)
	}
}
