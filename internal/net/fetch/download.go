package fetch

import (
	"cmp"
	"context"
	"io"
	"net/http"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// maxErrorPage is how much of an error page a download reads, which is enough to recognise a challenge.
const maxErrorPage = 128 << 10

// A SaveFunc takes the decompressed body of a download. The response has only its status and headers.
type SaveFunc func(response message.Response, body io.Reader) error

// Download is [Client.Do] for a body that is streamed to save, within the same limits of size and time. Cookies go
// only to cookieOrigin. Any answer but the whole file is an error. An error of save's own is returned as it is.
func (c *Client) Download(ctx context.Context, request message.Request, cookieOrigin string, save SaveFunc) error {
	var saveErr error
	stream := func(raw *http.Response) ([]byte, error) {
		if raw.StatusCode != http.StatusOK {
			return readUpTo(raw, maxErrorPage)
		}
		if raw.ContentLength > MaxBody {
			return nil, ErrTooLarge
		}
		return nil, withDecompressed(raw, func(decompressed io.Reader) error {
			body := &errorRecorder{Reader: &strictLimitReader{decompressed, MaxBody}}
			saveErr = save(message.Response{Status: raw.StatusCode, Header: raw.Header}, body)
			return body.err
		})
	}
	admit := func(ctx context.Context, to target) error {
		if to.origin != cookieOrigin {
			return c.WithLogin(nil).admit(ctx, to) // or the login would go with the request for that origin's robots.txt
		}
		return c.admit(ctx, to)
	}
	response, err := c.follow(ctx, request, policy{admit: admit, read: stream, cookieOrigin: cookieOrigin})
	if err == nil && response.Status != http.StatusOK {
		err = cmp.Or(response.Err(), cause.Refused.Errorf("%s answered %d in place of the whole file", message.Public(response.URL), response.Status))
	}
	return preferContextError(ctx, cmp.Or(err, saveErr))
}

// An errorRecorder keeps a reader's error, so that a failure of the network can be told from a failure of the disk.
type errorRecorder struct {
	io.Reader
	err error
}

func (r *errorRecorder) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && err != io.EOF {
		r.err = err
	}
	return n, err
}
