package engine

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/signature"
	"github.com/pagedrain/pagedrain/internal/scrape/chrome"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// The wanted values were computed by the release's code. If one differs, users lose their stored plans,
// frontiers, detail pages or interrupted runs: mend the encoding, never the fixture.
func TestSignaturesAreThoseOfTheRelease(t *testing.T) {
	const folder = "../../../testdata/releases/1/signatures"
	text, err := os.ReadFile(filepath.Join(folder, "signatures.json"))
	if err != nil {
		t.Fatal(err)
	}
	var released []struct {
		Profile string
		Mode    source.Mode
		signature.Set
	}
	if err := json.Unmarshal(text, &released); err != nil || len(released) == 0 {
		t.Fatalf("%d cases, %v", len(released), err)
	}
	for _, want := range released {
		site, err := profile.Load(filepath.Join(folder, want.Profile))
		if err != nil {
			t.Fatal(err)
		}
		job := Job{Site: site, Mode: want.Mode}
		opened, err := job.newSite(nil, &chrome.Pool{})
		if err != nil {
			t.Fatal(err)
		}
		if got := job.signatures(opened); got != want.Set {
			t.Errorf("%s in mode %s: got %+v, want %+v", want.Profile, want.Mode, got, want.Set)
		}
		opened.Close()
	}
}
