package infer

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// variableSegment matches a path segment that may be a page number or a cursor: it has a digit or
// a sign that no name has, or is too long for a word.
var variableSegment = regexp.MustCompile(`/(?:[^/]*[\d%+=][^/]*|[^/]{20,})`)

// Endpoint returns what the calls of one feed have in common, however they are paginated:
// their kind, method, origin and the fixed parts of their path.
func Endpoint(call netcapture.Call) string {
	origin := message.Origin(call.URL)
	path := strings.TrimPrefix(message.Public(call.URL), origin)
	return fmt.Sprintf("%s %s %s%s", call.Kind, call.Method, origin, variableSegment.ReplaceAllString(path, "/*"))
}

// groupByEndpoint groups the successful calls, in the order in which their endpoints were first called.
func groupByEndpoint(calls []netcapture.Call) (groups [][]netcapture.Call) {
	groupOf := map[string]int{}
	for _, call := range calls {
		if call.Failure != "" || call.Status < http.StatusOK || call.Status >= http.StatusMultipleChoices {
			continue
		}
		endpoint := Endpoint(call)
		i, seen := groupOf[endpoint]
		if !seen {
			i = len(groups)
			groupOf[endpoint] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], call)
	}
	return groups
}

// Response returns the response to a call.
func Response(call netcapture.Call) message.Response {
	return message.Response{URL: call.URL, Status: call.Status, Header: call.Header, Body: call.Body}
}

// droppedHeader matches the browser's own headers, and those that would make an answer conditional or unreadable.
var droppedHeader = regexp.MustCompile(`(?i)^(:|sec-|if-|proxy-|accept-encoding$|user-agent$|content-length$|host$|connection$|te$|` +
	`priority$|dnt$|cache-control$|pragma$|upgrade-insecure-requests$)`)

// Request returns the request of a call, as it would be sent again.
func Request(call netcapture.Call) message.Request {
	request := message.Request{Method: call.Method, URL: call.URL, Body: string(call.RequestBody), Headers: map[string]string{}}
	for name, values := range call.RequestHeader {
		switch {
		case droppedHeader.MatchString(name):
		case name == "Cookie":
			request.Headers[name] = strings.Join(values, "; ")
		default:
			request.Headers[name] = strings.Join(values, ", ")
		}
	}
	return request
}
