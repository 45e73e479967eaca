// Package netcapture records the calls that a page makes: XHR, fetch, JSONP and WebSocket messages, in order,
// with their bodies and the cookies that were really sent.
//
// Start with [Record], which takes a chromedp context. [ReadHAR] and [WriteHAR] move calls from and to HAR files.
// The package only records; it does not tell which call feeds a list.
package netcapture

import (
	"net/http"
	"time"
)

// Kind is how a page made a call.
type Kind string

// The kinds of call.
const (
	Document  Kind = "document"  // a page or a frame
	XHR       Kind = "xhr"       // XMLHttpRequest or fetch
	Script    Kind = "script"    // a script element, as JSONP uses
	WebSocket Kind = "websocket" // one received message; it has no request
	Other     Kind = "other"     // an image, a style sheet or the like; only a HAR file has these
)

// Call is one request with its answer.
type Call struct {
	Number  int // from 1, in the order in which the calls started
	Kind    Kind
	Started time.Time
	Took    time.Duration

	Method        string
	URL           string
	RequestHeader http.Header // with Cookie
	RequestBody   []byte

	Status  int // 0 if no answer came
	Header  http.Header
	Body    []byte // decompressed, in the charset that the server used
	Failure string // why there is no whole answer, or ""
}
