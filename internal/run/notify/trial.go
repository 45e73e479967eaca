package notify

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"

	"github.com/pagedrain/pagedrain/internal/profile"
)

// testEvent is the only event of a test alert, so that a program that receives it can tell it from news.
const testEvent profile.Event = "test"

// SendTest sends a test alert to a webhook of a loaded profile, at once and only once. Its error can be shown to anyone.
// It has no part of the address, which may come from a variable, and of the answer only the status.
func SendTest(ctx context.Context, site string, hook profile.Webhook) error {
	answer, err := post(ctx, hook, Alert{Site: site, Events: []string{string(testEvent)}}, "test-"+rand.Text())
	switch {
	case err == nil:
		return nil
	case answer.Status != 0:
		return fmt.Errorf("the receiver answered %d %s; %s", answer.Status, http.StatusText(answer.Status), adviceFor(answer.Status))
	}
	return whyUnreachable(err)
}

func adviceFor(status int) string {
	switch {
	case !isRefusal(status):
		return "it is busy or has a fault, so try again later"
	case status < http.StatusBadRequest:
		return "alerts follow no redirect, so give the address that it leads to"
	case status == http.StatusBadRequest || status == http.StatusUnsupportedMediaType || status == http.StatusUnprocessableEntity:
		return "it may expect another format"
	}
	return "check that the address is whole, and that the webhook still exists"
}

// whyUnreachable puts a network error into words of our own. The error's text may quote the address, or what came back.
func whyUnreachable(err error) error {
	if _, is := errors.AsType[*net.DNSError](err); is {
		return errors.New("the receiver's host name was not found; check the address")
	}
	if _, is := errors.AsType[*tls.CertificateVerificationError](err); is {
		return errors.New("the receiver's certificate is not trusted; check the address, or renew the certificate")
	}
	if failure, is := errors.AsType[net.Error](err); is && failure.Timeout() {
		return errors.New("the receiver did not answer in time; check that it is running")
	}
	if failure, is := errors.AsType[*net.OpError](err); is && failure.Op == "dial" {
		return errors.New("no connection could be made to the receiver; check the address, and that it is running")
	}
	return errors.New("the receiver gave no proper answer; check the address, and whether it starts with http:// or https://")
}
