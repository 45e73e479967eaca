package receiver

import (
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/nicholas-fedor/shoutrrr/pkg/services/push/ntfy"
)

// ntfyTopic matches a topic as ntfy allows it, after any folders of a proxy in front of the server.
var ntfyTopic = regexp.MustCompile(`^(/[\w.-]+)*/[\w-]{1,64}$`)

func parseNtfy(address *url.URL) ([]Receiver, error) {
	address.Path = strings.TrimSuffix(address.Path, "/")
	if err := checkOptions(address, "title", "priority", "tags", "click", "icon", "email", "delay", "cache", "firebase", "scheme", "disabletls"); err != nil {
		return nil, err
	} else if !ntfyTopic.MatchString(address.Path) {
		return nil, errors.New("the server must be followed by a topic of up to 64 letters, digits, - and _")
	}
	if _, err := newNtfyService(*address); err != nil {
		return nil, err
	}
	return []Receiver{{Service: Ntfy, send: func(ctx context.Context, m Message) *Failure { return sendNtfy(ctx, *address, m) }}}, nil
}

// newNtfyService takes a copy of the address, because shoutrrr writes to it.
func newNtfyService(address url.URL) (*ntfy.Service, error) {
	var service ntfy.Service
	if err := service.Initialize(&address, nil); err != nil || service.Config.Scheme != "https" && service.Config.Scheme != "http" {
		return nil, errOptionValue
	}
	return &service, nil
}

func sendNtfy(ctx context.Context, address url.URL, m Message) *Failure {
	service, _ := newNtfyService(address) // parseNtfy has checked the address
	service.Config.Title = mime.QEncoding.Encode("utf-8", cmp.Or(service.Config.Title, m.Subject))
	result := answer{err: ErrUnreadable}
	service.SetHTTPClient(&http.Client{Transport: transportFunc(func(request *http.Request) (*http.Response, error) {
		body, _ := io.ReadAll(request.Body) // it is in memory
		result = post(ctx, request.URL.String(), request.Header.Clone(), body)
		return &http.Response{StatusCode: http.StatusNoContent, Body: http.NoBody}, request.Body.Close()
	})})
	_ = service.Send(m.Text, nil) // result has the outcome; shoutrrr's error would lack the status and quote the topic
	return result.failure("check the topic, and the user and password or the token")
}

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }
