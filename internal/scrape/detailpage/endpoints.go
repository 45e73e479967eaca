package detailpage

import (
	"net/http"
	"sync"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// workingEndpoints remembers which of the pages' background calls have ever been answered.
type workingEndpoints struct {
	mu     sync.Mutex
	worked map[string]bool
}

// failureAmong returns a failed call that may have been meant to bring a field, so that the page now shows nothing
// or an apology in the field's place. An endpoint that has never worked is taken for a broken widget, unless it is
// the page's own and a field is lacking.
func (e *workingEndpoints) failureAmong(calls []netcapture.Call, pageAddress string, lacksField bool) (_ netcapture.Call, found bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.worked == nil {
		e.worked = map[string]bool{}
	}
	failed := map[string]netcapture.Call{}
	for _, call := range calls {
		endpoint := infer.Endpoint(call)
		hasAnswer := call.Failure == ""
		isTransient := !hasAnswer || call.Status >= http.StatusInternalServerError || call.Status == http.StatusTooManyRequests
		mayBringField := e.worked[endpoint] && call.Status != 0 // with no status, the page itself may have cancelled the call
		if lacksField {
			mayBringField = e.worked[endpoint] || message.Origin(call.URL) == message.Origin(pageAddress)
		}
		switch {
		case call.Kind != netcapture.XHR:
		case hasAnswer && call.Status/100 == 2 && len(call.Body) > 0:
			e.worked[endpoint] = true
			delete(failed, endpoint) // the page has tried again
		case isTransient && mayBringField:
			failed[endpoint] = call
		}
	}
	for _, call := range failed {
		return call, true
	}
	return netcapture.Call{}, false
}
