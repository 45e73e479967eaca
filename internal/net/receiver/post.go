package receiver

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/pagedrain/pagedrain/internal/system/version"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// client follows no redirect: that would turn the POST into a GET, which may get a 200 and deliver nothing.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// An answer is what has come of a POST.
type answer struct {
	message.Response
	body []byte // only its start
	err  error  // why there is no response; it may quote the host, and nothing else of the address
}

func jsonHeader() http.Header { return http.Header{"Content-Type": {"application/json"}} }

func post(ctx context.Context, address string, header http.Header, body []byte) answer {
	const maxAnswerBytes = 4 << 10
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return answer{err: ErrUnreadable}
	}
	request.Close, request.Header = true, header
	request.Header.Set("User-Agent", version.UserAgent())
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return answer{err: failure.Err}
	}
	defer func() { _ = response.Body.Close() }()
	start, _ := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes)) // the status says whether the message was taken
	return answer{Response: message.Response{Status: response.StatusCode, Header: response.Header}, body: start}
}

// failure returns nil if the message was taken. refusalAdvice says what to check if it was refused for good.
func (a answer) failure(refusalAdvice string) *Failure {
	if a.err != nil {
		return unreachable(a.err, "check the address, and whether the receiver expects http or https")
	}
	advice, isFinal := refusalAdvice, true
	switch {
	case a.Status < http.StatusMultipleChoices:
		return nil
	case a.Status < http.StatusBadRequest:
		advice = "alerts follow no redirect, so give the address that it leads to"
	case a.Status >= http.StatusInternalServerError || a.Status == http.StatusRequestTimeout || a.Status == http.StatusTooManyRequests:
		advice, isFinal = tryLater, false
	}
	return &Failure{Public: "the receiver answered " + a.statusLine() + "; " + advice, IsFinal: isFinal, RetryAfter: a.RetryAfter(time.Now())}
}

func (a answer) statusLine() string { return strconv.Itoa(a.Status) + " " + http.StatusText(a.Status) }
