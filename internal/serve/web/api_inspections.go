package web

import (
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
)

// inspect takes the body for JSON whatever its Content-Type, since curl calls every body a form.
func (s *server) inspect(w http.ResponseWriter, r *http.Request) error {
	var asked struct {
		URL  string `json:"url"`
		List int    `json:"list"`
	}
	body := json.NewDecoder(r.Body)
	body.DisallowUnknownFields()
	err := body.Decode(&asked)
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		return err
	}
	if err != nil || body.More() || asked.URL == "" || asked.List < 0 {
		return problem{http.StatusBadRequest, `the body must be a JSON object such as {"url": "https://shop.example/teas"}, with "list": 2 to take another list`}
	}
	// The server's own deadlines are for requests that are answered at once. At the one for reading, it would cancel this one.
	deadline, connection := time.Now().Add(daemon.LookTimeout+requestTimeout), http.NewResponseController(w)
	if err := errors.Join(connection.SetReadDeadline(deadline), connection.SetWriteDeadline(deadline)); err != nil {
		return err
	}
	inspected, err := s.daemon.Inspect(r.Context(), asked.URL, asked.List)
	if err != nil {
		return inspectionProblem(err)
	}
	return sendJSON(w, http.StatusOK, inspected)
}

// inspectionProblem gives a status to an error that is about the address or its site, and leaves any other as it is.
func inspectionProblem(err error) error {
	var status int
	switch kind := cause.Of(err); {
	case errors.Is(err, daemon.ErrBadAddress):
		status = http.StatusBadRequest
	case errors.Is(err, daemon.ErrTooManyLooks):
		status = http.StatusTooManyRequests
	case errors.Is(err, daemon.ErrLookTimeout):
		status = http.StatusGatewayTimeout
	case kind == cause.NoList, kind == cause.Robots, kind == cause.Unsafe, kind == cause.TooLarge:
		status = http.StatusUnprocessableEntity
	case kind == cause.Browser, kind == cause.Cancelled:
		status = http.StatusServiceUnavailable
	case kind == cause.Machine:
		return err
	default:
		status = http.StatusBadGateway
	}
	if advice := hint.Of(err); advice != "" {
		return problem{status, err.Error() + "; " + advice}
	}
	return problem{status, err.Error()}
}
