package drain

import (
	"bytes"
	"reflect"
	"testing"
	"time"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/testkit/released"
)

func TestReleasedCheckpointKeepsEveryField(t *testing.T) {
	// A list's checkpoint and that of the detail pages share one form, and the fixture has the fields of both.
	released.RoundTrip[struct {
		storedCheckpoint
		Details    int `json:"details"`
		DetailsDue int `json:"details_due"`
	}](t, "checkpoint.json")
}

func TestReleasedCheckpointGivesItsMilestone(t *testing.T) {
	got := released.Decode[Milestone](t, "checkpoint.json")
	want := Milestone{Mode: source.API, Pages: 2, Records: 26, Total: 14, Story: []string{"story"}, LedTo: []int{24}, Midway: true, Details: 27, DetailsDue: 28}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestValuesInCheckpointsKeepTheirMeaning(t *testing.T) {
	for stored, claim := range []recipe.Claim{recipe.Unsaid, recipe.Linked, recipe.Cursor, recipe.More, recipe.NoMore} {
		if int(claim) != stored {
			t.Errorf("the claim that is stored as %d has become %d", stored, claim)
		}
	}
	for stored, rung := range []Rung{FirstPlan, Rediscover, UseBrowser, UseCards} {
		if int(rung) != stored {
			t.Errorf("the rung that is stored as %d has become %d", stored, rung)
		}
	}
	if got := digestOfKeys([]record.Record{{Key: "4,50 €"}, {Key: "<b>"}, {}}); got != "dc080f1ee0ea497c" {
		t.Errorf("the fingerprint of a first batch has become %s", got)
	}
}

func TestReleasedPlanKeepsEveryField(t *testing.T) {
	plan := released.RoundTrip[source.Plan](t, "plan.json")
	if plan.Mode != source.API || plan.Scheme.Form != record.Card || plan.Recipe.Counters[0].By != recipe.ByOffset {
		t.Errorf("got %+v", plan)
	}
}

func TestReleasedBatchesDecodeAndEncode(t *testing.T) {
	want := StagedBatch{Pass: 2, Mark: "after=17", Fetched: time.UnixMilli(1772600767089), Records: []record.Record{
		{Key: "17", Fields: `{"id":17}`, Raw: record.Raw{JSON: `{"id":17}`}},
		{
			Key: "/tea/18", Fields: `{"title":"Grüntee"}`, TieBreaker: 4000000001, Partial: true,
			Raw:   record.Raw{JSON: `{"id":18}`, Card: `{"title":"Grüntee"}`, HTML: "<li>Grüntee</li>", Base: "https://shop.example/"},
			Flaws: []record.Flaw{{Field: "price", Problem: "is no number", Text: "Ask us", Rejects: true}},
		},
	}}
	plainBlob := released.Read(t, "batch-plain.bin")
	if got := want.Encode(); !bytes.Equal(got, plainBlob) {
		t.Errorf("encoded as %q, want %q", got, plainBlob)
	}
	// Compressed bytes depend on the version of the library, so only their meaning is compared.
	for name, blob := range map[string][]byte{"plain": plainBlob, "compressed": released.Read(t, "batch-compressed.bin"), "compressed again": Compress(plainBlob)} {
		if got, err := DecodeBatch(blob); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}
