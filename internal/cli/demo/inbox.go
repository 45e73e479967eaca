package demo

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/pagedrain/pagedrain/internal/system/term"
)

// These bound the inbox's memory, since anyone who can reach the shop can post to it.
const (
	maxAlerts     = 20
	maxAlertBytes = 1 << 20
)

// An inbox is a webhook that keeps the text of the latest alerts, so that alerts can be tried with no account anywhere.
type inbox struct {
	mu    sync.Mutex
	texts []string
}

func (i *inbox) receive(w http.ResponseWriter, r *http.Request) {
	var alert struct{ Text string }
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxAlertBytes)).Decode(&alert); err != nil || alert.Text == "" {
		http.Error(w, "an alert is a JSON object with a text, of at most 1 MiB", http.StatusBadRequest)
		return
	}
	var text strings.Builder
	for line := range strings.SplitSeq(alert.Text, "\n") {
		text.WriteString(term.Clean(line) + "\n") // it is read with curl, on a terminal
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	i.texts = append(i.texts, text.String())
	i.texts = i.texts[max(len(i.texts)-maxAlerts, 0):]
}

func (i *inbox) show(w http.ResponseWriter, _ *http.Request) {
	i.mu.Lock()
	all := strings.Join(i.texts, "\n")
	i.mu.Unlock()
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	_, _ = io.WriteString(w, cmp.Or(all, "No alert has come yet.\n"))
}
