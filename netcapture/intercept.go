package netcapture

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/pagedrain/pagedrain/internal/wire/message"
)

const (
	// commandTimeout is long, because the command that fetches a body waits until the site has sent all of it.
	commandTimeout = 2 * time.Minute
	// blankImageSide is in pixels: large enough not to be taken for a placeholder or a tracking pixel.
	blankImageSide = 100
	// jsonpPrefixLength is enough for a guard, a long callback name and the start of the data.
	jsonpPrefixLength = 300
)

// blankImage replaces a skipped image. Unlike a blocked image it has a size and fires its load event, which some
// lists wait for. It is a PNG because each SVG is a document of its own, and many of those slow every frame.
var blankImage = sync.OnceValue(func() []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewPaletted(image.Rect(0, 0, blankImageSide, blankImageSide), color.Palette{color.Transparent})) // it cannot fail
	return file.Bytes()
})

var (
	// The body of such an answer holds no records that can be read, and may never end.
	opaqueType = regexp.MustCompile(`(?i)^(multipart/x-mixed-replace|video/|audio/|application/grpc)`)
	// Asking for the body of a stream would withhold it from the page.
	streamType = regexp.MustCompile(`(?i)^text/event-stream`)
	jsonp      = regexp.MustCompile(`^\s*(/\*\*/)?\s*(typeof [^&]{1,100}&&)?\s*[\w$.]+\s*\(\s*[\[{]\s*["{\[\]]`)
)

// isJSONP reports whether a script only passes JSON to a callback.
func isJSONP(body []byte) bool { return jsonp.Match(body[:min(len(body), jsonpPrefixLength)]) }

func send[P, R any](ctx context.Context, command cdp.Command[P, R], params P) (R, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	return chromedp.Call(ctx, command, params)
}

// onRequest lets a paused request go on, answers it, or stops it. The commands' errors are ignored: they fail
// only if the request or the tab is gone.
func (r *Recorder) onRequest(ctx context.Context, e *fetch.EventRequestPaused) {
	refuse := fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted}
	if r.refusesCall(e) {
		r.end(e.RequestID, func(*Call) bool { return false })
		_, _ = send(ctx, fetch.FailRequest, refuse)
		return
	}
	switch e.ResourceType {
	case network.ResourceTypeDocument:
		if r.options.Allow == nil {
			break
		}
		if err := r.options.Allow(ctx, e.Request.URL); err != nil {
			r.end(e.RequestID, func(call *Call) bool { call.Failure = err.Error(); return true })
			_, _ = send(ctx, fetch.FailRequest, refuse)
			return
		}
	case network.ResourceTypeImage:
		if r.options.SkipMedia {
			_, _ = send(ctx, fetch.FulfillRequest, fetch.FulfillRequestParams{
				RequestID: e.RequestID, ResponseCode: http.StatusOK, Body: blankImage(),
				ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "image/png"}},
			})
			return
		}
	case network.ResourceTypeFont, network.ResourceTypeMedia:
		if r.options.SkipMedia {
			_, _ = send(ctx, fetch.FailRequest, refuse)
			return
		}
	}
	r.holdWorkerScript(ctx, e.NetworkID)
	_, recorded := recordedKinds[e.ResourceType]
	onward := fetch.ContinueRequestParams{RequestID: e.RequestID, InterceptResponse: &recorded, Headers: r.overriddenHeaders(e.Request)}
	if _, err := send(ctx, fetch.ContinueRequest, onward); err != nil {
		r.end(e.RequestID, func(*Call) bool { return false })
	}
}

func (r *Recorder) refusesCall(e *fetch.EventRequestPaused) bool {
	isAsked := r.options.AllowCall != nil && e.ResourceType != network.ResourceTypeDocument
	return isAsked && !r.options.AllowCall(callOf(cmp.Or(recordedKinds[e.ResourceType], Other), e.Request))
}

func (r *Recorder) addedHeaders(address string) map[string]string {
	if r.options.Headers == nil {
		return nil
	}
	return r.options.Headers(address)
}

// overriddenHeaders returns the request's own headers together with the added ones, or nil if none are added.
func (r *Recorder) overriddenHeaders(request *network.Request) (entries []*fetch.HeaderEntry) {
	added := r.addedHeaders(request.URL)
	if len(added) == 0 {
		return nil
	}
	header := callOf(Other, request).RequestHeader
	for name, value := range added {
		header.Set(name, value)
	}
	for name := range header {
		entries = append(entries, &fetch.HeaderEntry{Name: name, Value: header.Get(name)})
	}
	return entries
}

// onResponse records a paused response before it lets the page have it, so no card is seen before its call.
// The exception is a response that may be a stream, whose call stays pending while the page reads it.
func (r *Recorder) onResponse(ctx context.Context, e *fetch.EventRequestPaused) {
	if r.isBeingCopied(e.RequestID) {
		// Chrome pauses a stream once more if it breaks off, and this pause has no status or header. The call keeps
		// those that it has, and is ended by the Network domain, which may still have pieces of the body to report.
		_, _ = send(ctx, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
		return
	}
	header := http.Header{}
	for _, entry := range e.ResponseHeaders {
		header.Add(entry.Name, entry.Value)
	}
	noteHead := func(call *Call) {
		call.RequestHeader = callOf(call.Kind, e.Request).RequestHeader // Chrome reports the cookies only with the response
		for name := range r.addedHeaders(call.URL) {
			call.RequestHeader.Del(name)
		}
		call.Status, call.Header, call.Took = int(e.ResponseStatusCode), header, time.Since(call.Started)
	}
	redirects := e.ResponseStatusCode >= http.StatusMultipleChoices && e.ResponseStatusCode < http.StatusBadRequest && header.Get("Location") != ""
	var body []byte
	failure := string(e.ResponseErrorReason)
	switch contentType := header.Get("Content-Type"); {
	case failure != "", redirects, opaqueType.MatchString(contentType):
	case r.startCopying(ctx, e, header):
		r.amend(e.RequestID, noteHead)
		letPageRead(ctx, e)
		return
	case !streamType.MatchString(contentType):
		body, failure = bodyOf(ctx, e, header)
	}
	r.end(e.RequestID, func(call *Call) bool {
		noteHead(call)
		call.Body, call.Failure = body, failure
		if call.Kind != Script {
			return true
		}
		// A script is kept only if it is JSONP. One that failed has no body to tell by, but JSONP needs a query.
		failed := failure != "" || call.Status >= http.StatusBadRequest
		return isJSONP(body) || failed && strings.Contains(call.URL, "?")
	})
	_, _ = send(ctx, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
}

// bodyOf returns the body of a paused response, or why there is no whole one.
func bodyOf(ctx context.Context, e *fetch.EventRequestPaused, header http.Header) (_ []byte, failure string) {
	length, _ := strconv.Atoi(header.Get("Content-Length"))
	if length > message.MaxBody {
		return nil, message.BodyTooLarge
	}
	result, err := send(ctx, fetch.GetResponseBody, fetch.GetResponseBodyParams{RequestID: e.RequestID})
	truncated := len(result.Body) < length && header.Get("Content-Encoding") == "" && e.Request.Method != http.MethodHead
	switch {
	case len(result.Body) > message.MaxBody: // the body was compressed, or came with no Content-Length
		return nil, message.BodyTooLarge
	case err != nil || truncated:
		return result.Body, "the body was cut short"
	}
	return result.Body, ""
}

func (r *Recorder) onAuthRequired(ctx context.Context, e *fetch.EventAuthRequired) {
	answer := &fetch.AuthChallengeResponse{Response: "CancelAuth"}
	if login := r.options.ProxyLogin; login != nil && e.AuthChallenge.Source == "Proxy" {
		password, _ := login.Password()
		answer = &fetch.AuthChallengeResponse{Response: "ProvideCredentials", Username: login.Username(), Password: password}
	}
	_, _ = send(ctx, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: answer})
}

func callOf(kind Kind, request *network.Request) Call {
	call := Call{Kind: kind, Method: request.Method, URL: request.URL, RequestHeader: http.Header{}}
	for name, value := range request.Headers {
		call.RequestHeader.Set(name, fmt.Sprint(value))
	}
	for _, entry := range request.PostDataEntries {
		call.RequestBody = append(call.RequestBody, entry.Bytes...)
	}
	return call
}
