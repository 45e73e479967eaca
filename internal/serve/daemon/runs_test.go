package daemon

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/profile"
)

// The name passes to the other file at once, so the cancelled run ends as one of a site that is due for healing.
func TestRemovingABrokenSiteWhoseNameAnotherFileWantsCancelsItsRun(t *testing.T) {
	d, address, _ := lookingDaemon(t)
	var text []byte
	for _, card := range []string{"article", ".redesigned"} {
		text = []byte("{name: teas, url: '" + address + "/teas', card: " + card + "}")
		site, err := profile.Parse("", text)
		must(t, err)
		job, err := d.JobFor(site, 0)
		must(t, err)
		job.Mode = "http"
		_, err = d.Engine.Run(t.Context(), job)
		must(t, err)
	}
	must(t, os.WriteFile(filepath.Join(d.Folder, "rival.yaml"), text, 0o600))
	for range 2 { // a file is loaded once two scans have seen it
		must(t, d.folder.scan(t.Context()))
	}
	id, err := d.RequestRun(t.Context(), "teas")
	must(t, err)

	must(t, d.RemoveProfile(t.Context(), "teas", AnyVersion))
	site, err := d.folder.site("teas")
	must(t, err)
	if latest, err := d.checkUp(t.Context(), site); err != nil || site.file != "rival.yaml" || !latest.suggestsRedesign {
		t.Fatalf("the site is now in %s, with the checkup %+v (%v)", site.file, latest, err)
	}
	if run, err := d.Run(t.Context(), id); err != nil || run.Cause != cause.Cancelled {
		t.Errorf("the run is %+v (%v)", run, err)
	}
}
