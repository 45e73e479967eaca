package fleet

import (
	"encoding/base64"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/tidwall/gjson"
	"go.temporal.io/sdk/worker"

	"github.com/pagedrain/pagedrain/internal/run/engine"
)

var noLog = slog.New(slog.DiscardHandler)

// releasedHistories returns the files of the workflow histories that releases have recorded.
func releasedHistories(t *testing.T) []string {
	files, err := filepath.Glob("../../../testdata/releases/*/histories/*.json")
	if len(files) == 0 {
		t.Fatal("there are no histories:", err)
	}
	return files
}

// Workers are upgraded one at a time, so a new one must go on with the workflows that an old one has started.
func TestReleasedHistoriesReplay(t *testing.T) {
	for _, file := range releasedHistories(t) {
		replayer := worker.NewWorkflowReplayer()
		registerWorkflows(replayer)
		if err := replayer.ReplayWorkflowHistoryFromJSONFile(noLog, file); err != nil {
			t.Errorf("%s: %v", file, err)
		}
	}
}

// A replay compares the names of activities but not their payloads, which old and new workers also exchange.
func TestReleasedPayloadsKeepTheirFields(t *testing.T) {
	checked := map[string]bool{}
	for _, file := range releasedHistories(t) {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		activities := map[string]string{} // by the id of the event that scheduled each
		for _, event := range gjson.GetBytes(text, "events").Array() {
			if scheduled := event.Get("activityTaskScheduledEventAttributes"); scheduled.Exists() {
				name := scheduled.Get("activityType.name").Str
				activities[event.Get("eventId").Str], checked[name] = name, true
				if name == queueActivity {
					keepsFields[scheduledStart](t, scheduled.Get("input"))
				} else {
					keepsFields[runState](t, scheduled.Get("input"))
				}
			}
			completed := event.Get("activityTaskCompletedEventAttributes")
			switch activities[completed.Get("scheduledEventId").Str] {
			case openActivity:
				keepsFields[engine.Ticket](t, completed.Get("result"))
			case drainActivity:
				keepsFields[engine.DrainResult](t, completed.Get("result"))
			}
		}
	}
	for _, name := range []string{queueActivity, openActivity, drainActivity, finishActivity, cancelActivity} {
		if !checked[name] {
			t.Errorf("no history has the activity %s", name)
		}
	}
}

// keepsFields checks that a payload has all its values after it was decoded as a T and encoded again.
func keepsFields[T any](t *testing.T, payloads gjson.Result) {
	t.Helper()
	stored, err := base64.StdEncoding.DecodeString(payloads.Get("payloads.0.data").Str)
	if err != nil {
		t.Fatal(err)
	}
	var value T
	if err := json.Unmarshal(stored, &value); err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range gjson.ParseBytes(stored).Map() {
		if got := gjson.GetBytes(encoded, name); !reflect.DeepEqual(got.Value(), want.Value()) {
			t.Errorf("%T gives %s back as %q, want %s", value, name, got.Raw, want.Raw)
		}
	}
}
