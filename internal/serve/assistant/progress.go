package assistant

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/system/term"
)

const (
	// progressInterval holds even while nothing moves, since many clients give up on a call that is silent.
	progressInterval = time.Second
	// leastStep is added when nothing has moved, because the protocol wants each value to be above the last.
	leastStep = 0.001
)

// A progress holds where a call stands.
type progress struct {
	latest atomic.Pointer[report.Progress]
}

func (p *progress) update(latest report.Progress) { p.latest.Store(&latest) }

// reportProgress notifies a client that has asked for it, until stop is called. The work never waits for the client.
func reportProgress(ctx context.Context, request *mcp.CallToolRequest) (p *progress, stop func()) {
	p = &progress{}
	p.update(report.Progress{})
	token := request.Params.GetProgressToken()
	if token == nil {
		return p, func() {}
	}
	var sending sync.WaitGroup
	stopped := make(chan struct{})
	sending.Go(func() {
		ticker := time.NewTicker(progressInterval)
		defer ticker.Stop()
		for least := 0.0; ; {
			notification := notificationOf(*p.latest.Load(), least)
			notification.ProgressToken, least = token, notification.Progress+leastStep
			_ = request.Session.NotifyProgress(ctx, notification) // a client that is gone ends the call by itself
			select {
			case <-ticker.C:
			case <-stopped:
				return
			}
		}
	})
	return p, func() { close(stopped); sending.Wait() }
}

// notificationOf gives only numbers and pagedrain's own words, as a notification has no way to mark a site's text.
func notificationOf(p report.Progress, least float64) *mcp.ProgressNotificationParams {
	n := &mcp.ProgressNotificationParams{Progress: max(float64(p.Records+p.Details), least)}
	total := p.Total
	switch {
	case p.DetailsDue > 0:
		n.Message = fmt.Sprintf("%s of %s", term.Number(p.Details), term.Count(p.DetailsDue, "detail page"))
		total = p.Records + p.DetailsDue
	case p.Pages > 0:
		n.Message = term.Count(p.Records, "record") + " from " + term.Count(p.Pages, "page")
	default:
		n.Message = "working"
	}
	if p.Waiting != nil {
		n.Message += "; waiting for the site"
	}
	if float64(total) >= n.Progress {
		n.Total = float64(total)
	}
	return n
}
