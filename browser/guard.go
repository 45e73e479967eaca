package browser

import (
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/pagedrain/pagedrain/netcapture"
)

// A clickGuard limits what a click on a control that is not understood can do. No dictionary has every word for
// acting on a record, such as "Kill all", so the guard goes by the requests that follow the click.
type clickGuard struct {
	onTrial atomic.Bool // the latest click was a trial of such a control
	// usual has the endpoints that the page has written to of its own accord. A list may be fed by such calls.
	usual sync.Map
}

// allowsCall refuses a call that may change something on the site, if it follows such a trial and the page has not
// made one like it before. A trial lasts as long as the tab is pinned.
func (t *Tab) allowsCall(call netcapture.Call) bool {
	switch call.Method {
	case http.MethodGet, http.MethodHead, http.MethodOptions:
		return true
	}
	if !t.pinned.Load() || !t.guard.onTrial.Load() {
		t.guard.usual.Store(endpointOf(call), true)
	}
	_, isUsual := t.guard.usual.Load(endpointOf(call))
	return isUsual
}
