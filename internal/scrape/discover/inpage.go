package discover

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/netcapture"
)

// This file proves a feed that plain HTTP cannot replay, by sending it through the page's own fetch or XMLHttpRequest.
// That works where a wrapper around those, or a service worker, signs each call, and where only Chrome's connection is accepted.

// caller returns who has made the feed's calls, if there is a feed.
func (o *observer) caller(ctx context.Context) (visit.Caller, error) {
	feed := o.snapshot.Watched().Feed
	if feed == nil || feed.Calls[0].Kind != netcapture.XHR {
		return visit.Caller{}, nil
	}
	var addresses []string
	for _, call := range feed.Calls {
		addresses = append(addresses, call.URL)
	}
	return o.screen.Tab.CallerOf(ctx, addresses)
}

var (
	// unixTime matches a recent time in seconds or milliseconds.
	unixTime = regexp.MustCompile(`^[12]\d{9}(\d{3})?$`)
	// requestID matches a UUID, or the result of Math.random().
	requestID = regexp.MustCompile(`(?i)^([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|0\.\d+)$`)
)

// pageMayDoBetter reports whether a call that was refused is worth a trial in the page, which costs a page load.
// It is not if the app's own code signs the call, because that code would not see our requests.
func (seen *look) pageMayDoBetter() bool {
	feed := seen.Snapshot.Watched().Feed
	leaves := leaf.Index(leaf.Of(feed.Recipe.Request))
	mayBeSigned := slices.ContainsFunc(feed.Unexplained, func(address string) bool {
		return !unixTime.MatchString(leaves[address].Value) && !requestID.MatchString(leaves[address].Value)
	})
	return feed.Calls[0].Kind == netcapture.XHR && (seen.caller.Wrapped || !mayBeSigned)
}

// proveInPage is [Finder.prove] for the page's own client. It loads the page anew, as each later run will.
func (f *Finder) proveInPage(ctx context.Context, seen *look, samples *transform.Samples) (Result, error) {
	w := seen.Snapshot.Watched()
	if w.Feed.Calls[0].Kind != netcapture.XHR {
		return Result{}, objectionf("the page makes the call with neither fetch nor XMLHttpRequest")
	}
	t, err := f.newTrial(w.Feed, seen.latest, samples)
	if err != nil {
		return Result{}, err
	}
	t.page = &source.Plan{Recipe: new(bareRecipe(w.Feed)), InPage: new(seen.caller.InPage), Layout: w.Layout, Images: seen.images}
	t.page.InPage.Credentials = seen.latest.Headers["Cookie"] != ""
	inPage, err := t.probeWrapper(ctx, seen.caller.Wrapped)
	if err != nil {
		return Result{}, fromInsidePage(asObjection(ctx, err, w.Feed))
	}

	// What the wrapper writes may have passed for paging, as a time in seconds can. So the feed is inferred again.
	w = withoutLeaves(seen.Snapshot, append(slices.Clone(inPage.Added), cookieHeader)).Watched()
	if err := objectionToTrial(w); err != nil {
		return Result{}, fromInsidePage(err)
	}
	t.feed, t.page.InPage = w.Feed, &inPage
	proved, err := t.run(ctx, w)
	return proved, fromInsidePage(err)
}

// fromInsidePage has an objection say which sender it is about.
func fromInsidePage(err error) error {
	if objected, ok := errors.AsType[objection](err); ok {
		objected.reason = "from inside the page, " + objected.reason
		return objected
	}
	return err
}

// probeHeaders are the headers that stay in the request with which a wrapper is probed. They say what kind of call
// it is, and Chrome would put a default in place of some.
var probeHeaders = []string{"Accept", "Accept-Language", "Content-Type", "X-Requested-With"}

// bareRecipe returns the feed's recipe without the leaves that a wrapper may have written. Its session names every
// token that the app's own code may have given the call.
func bareRecipe(feed *infer.Feed) recipe.Recipe {
	r := feed.Recipe.Clone()
	suspects := slices.Concat(r.Session, feed.Unexplained)
	for _, l := range leaf.Flat(leaf.Of(r.Request)) {
		if unixTime.MatchString(l.Value) && !l.Piece && !leaf.Within(l.Address, "path") {
			suspects = append(suspects, l.Address)
		}
	}
	r.Request = leaf.Without(r.Request, slices.DeleteFunc(suspects, func(address string) bool { return leaf.Within(address, "path") }))
	maps.DeleteFunc(r.Headers, func(name, _ string) bool { return !slices.Contains(probeHeaders, name) })
	r.Session = slices.Concat(r.Session, feed.SuspectHeaders)
	return r
}

// probeWrapper hands the page a bare request, and sees on the network what the page adds. If that request is not
// answered, the wrapper may have passed it by, so the other forms of its address are tried.
func (t *trial) probeWrapper(ctx context.Context, isWrapped bool) (best visit.InPage, _ error) {
	inPage, bare := *t.page.InPage, t.page.Recipe
	arguments := []visit.Argument{visit.AsPath, visit.AsURL, visit.AsRequest}
	switch {
	case !isWrapped:
		arguments = arguments[:1]
	case inPage.Client == visit.XHR:
		arguments = arguments[:2]
	}
	var refusal error
	for _, inPage.Argument = range arguments {
		var added []string
		response, err := source.Retry(ctx, func() (response message.Response, err error) {
			if _, err = t.sender(ctx); err == nil {
				added, response, err = t.session.ProbeWrapper(ctx, inPage, bare.Request)
				bare.Refresh(t.session.Tokens, response)
			}
			return response, err
		})
		if turnedDown(err) && t.session.HasPage() {
			refusal = err
			continue
		} else if err != nil {
			return best, err
		}
		if best.Argument == "" || len(added) > len(best.Added) {
			best = inPage
			best.Added = added
		}
		hasAddedAll := len(added) > 0 && !slices.ContainsFunc(t.feed.Unexplained, func(address string) bool { return !isWithinAny(address, added) })
		if response.Err() == nil || hasAddedAll {
			break
		}
	}
	if best.Argument == "" {
		return best, refusal
	}
	if slices.ContainsFunc(best.Added, func(address string) bool { return leaf.Leaf{Address: address}.IsWholePart() }) {
		return best, objectionf("the page's %s rewrites the whole of the call", best.Client.Name())
	}
	return best, nil
}

func isWithinAny(address string, outer []string) bool {
	return slices.ContainsFunc(outer, func(each string) bool { return leaf.Within(address, each) })
}

// withoutLeaves returns a snapshot whose feed is the same, but lacks some leaves in its requests.
func withoutLeaves(snapshot *survey.Snapshot, addresses []string) *survey.Snapshot {
	stripped := &survey.Snapshot{Address: snapshot.Address, Trace: snapshot.Trace, Calls: slices.Clone(snapshot.Calls)}
	endpoint := infer.Endpoint(snapshot.Watched().Feed.Calls[0].Call)
	for i, call := range stripped.Calls {
		if infer.Endpoint(call) != endpoint {
			continue
		}
		request := leaf.Without(infer.Request(call), addresses)
		call.URL, call.RequestBody, call.RequestHeader = request.URL, []byte(request.Body), http.Header{}
		for name, value := range request.Headers {
			call.RequestHeader.Set(name, value)
		}
		stripped.Calls[i] = call
	}
	return stripped
}

// describeWrapper ends a sentence about a call with the client that sends it, and what that adds.
func describeWrapper(inPage visit.InPage) string {
	if len(inPage.Added) == 0 {
		return ", over Chrome's own connection"
	}
	return ", whose " + inPage.Client.Name() + " adds " + strings.Join(inPage.Added, ", ")
}
