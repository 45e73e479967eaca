package fetch

import (
	"context"
	"net/http"
	"testing"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

func TestCarrierTakesOnlyItsOwnOrigin(t *testing.T) {
	elsewhere := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte("plain" + r.Header.Get("X-Token")))
	})
	const origin = "http://api.invalid"
	carrier := func(_ context.Context, request message.Request) (message.Response, error) {
		switch request.URL {
		case origin + "/away":
			return message.Response{Status: http.StatusFound, Header: http.Header{"Location": {elsewhere}}}, nil
		case origin + "/huge":
			return message.Response{Status: http.StatusOK}, ErrTooLarge
		}
		return message.Response{Status: http.StatusOK, Header: http.Header{"Content-Encoding": {"gzip"}}, Body: []byte("\xff" + request.Body)}, nil
	}
	client := bareClient(t)
	for request, want := range map[*message.Request]string{
		{Method: http.MethodPost, URL: origin + "/list", Body: "page=2"}:         "\xffpage=2",
		{URL: origin + "/away", Headers: map[string]string{"X-Token": "secret"}}: "plain",
	} {
		if response, err := client.DoVia(t.Context(), carrier, origin, *request); err != nil || string(response.Body) != want {
			t.Errorf("%s gave %q, %v; want %q", request.URL, response.Body, err, want)
		}
	}
	if _, err := client.DoVia(t.Context(), carrier, origin, message.Request{URL: origin + "/huge"}); cause.Of(err) != cause.TooLarge {
		t.Errorf("a body over the limit gave %v", err)
	}
}
