package assistant

import (
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/run/report"
)

func TestASummaryPointsToWhatTheVerdictDoesNotSay(t *testing.T) {
	const plain = "Verdict: complete. The list was read to its end. Stored: 3 records. To read them, call records with this result's site."
	r := report.Report{Outcome: verdict.Outcome{Verdict: verdict.Complete}, Loaded: 3}
	if got := summaryOfRun(r); got != plain {
		t.Errorf("a plain run: %s", got)
	}
	r.Warnings = []string{"no record has a value for the field price"}
	if got := summaryOfRun(r); got != plain+" There may be a problem; read warnings." {
		t.Errorf("a run with a warning: %s", got)
	}
	r = report.Report{Outcome: verdict.Outcome{Verdict: verdict.Incomplete, Hint: "put total: false in the profile"}}
	if got := summaryOfRun(r); !strings.HasSuffix(got, aboutProfiles) {
		t.Errorf("a run whose hint names a profile's key: %s", got)
	}
}
