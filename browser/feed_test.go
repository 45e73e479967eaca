package browser

import (
	"net/http"
	"testing"

	"github.com/pagedrain/pagedrain/netcapture"
)

func TestOnlyAFailureOnTheListsOwnSiteCounts(t *testing.T) {
	for address, want := range map[string]bool{
		"https://api.shop.co.uk/hats?page=2": true,
		"https://tracker.co.uk/hit?page=2":   false,
	} {
		f := newFeed(nil, "https://www.shop.co.uk/hats")
		f.add(netcapture.Call{Number: 1, Kind: netcapture.XHR, URL: address, Status: http.StatusBadGateway}, true)
		if _, got := f.failure(); got != want {
			t.Errorf("a failure of %s counts: %t, want %t", address, got, want)
		}
	}
}
