package capture

import (
	"regexp"
	"slices"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/netcapture"
)

// Row is a group of calls to the same endpoint, with the same status.
type Row struct {
	netcapture.Call // the first of them
	Count, Bytes    int
	Feeds           bool
}

// Noise counts the calls that bring no data.
type Noise struct{ Assets, Beacons int }

// An acknowledgement is an answer that says no more than that the request arrived.
var acknowledgement = regexp.MustCompile(`(?i)^\s*(\{\s*("\w+"\s*:\s*("?\w{0,8}"?))?\s*\}|ok|true|null|[01])?\s*$`)

func isAcknowledgement(call netcapture.Call) bool {
	const maxBytes = 64 // spares the pattern a search of long answers
	return call.Status/100 == 2 && len(call.Body) < maxBytes && acknowledgement.Match(call.Body)
}

// Fold groups the calls that are alike, and leaves out those that bring no data.
func (c *Capture) Fold(calls []netcapture.Call) (rows []Row, noise Noise) {
	type group struct {
		endpoint string
		status   int
		feeds    bool
	}
	// In a file that was saved without bodies, an empty answer says nothing.
	hasBodies := slices.ContainsFunc(calls, hasBody)
	feeds := map[int]bool{}
	for _, number := range c.Feeding {
		feeds[number] = true
	}
	rowOf := map[group]int{}
	for _, call := range calls {
		key := group{infer.Endpoint(call), call.Status, feeds[call.Number]}
		at, known := rowOf[key]
		mayBeBeacon := hasBodies && !key.feeds && call.Kind != netcapture.Document
		switch {
		case call.Kind == netcapture.Other:
			noise.Assets++
		case mayBeBeacon && isAcknowledgement(call):
			noise.Beacons++
		case known:
			rows[at].Count++
			rows[at].Bytes += len(call.Body)
		default:
			rowOf[key] = len(rows)
			rows = append(rows, Row{call, 1, len(call.Body), key.feeds})
		}
	}
	return rows, noise
}
