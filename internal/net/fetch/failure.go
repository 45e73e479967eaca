package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"regexp"
	"syscall"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

const tryLaterHint = "check the connection, or run again later"

// quotedResponse matches the part of a net/http error that quotes a malformed response, which may contain a cookie or
// echo the query.
var quotedResponse = regexp.MustCompile(`(?s)(:? "|(line|colon): ).*`)

// sendError explains why a request got no response.
func sendError(to target, err error) error {
	switch kind := cause.Of(err); {
	case kind == cause.Proxy || kind == cause.Unsafe:
		return hint.Wrap(kind.Errorf("%s: %w", to, sanitizedError{err}), hint.Of(err))
	case isUntrustedCertificate(err):
		return hint.Wrap(cause.Network.Errorf("%s has a certificate that cannot be trusted: %w", to.origin, sanitizedError{err}),
			"if the site has its own certificate authority, name its file in SSL_CERT_FILE")
	case isUnreachable(err):
		return hint.Wrap(cause.Network.Errorf("%s cannot be reached: %w", to.origin, sanitizedError{err}),
			"check the address, and that the site is up")
	}
	return hint.Wrap(cause.Network.Errorf("%s did not answer: %w", to, sanitizedError{err}), tryLaterHint)
}

// readError explains why a body could not be read to its end.
func readError(to target, err error) error {
	if errors.Is(err, ErrTooLarge) {
		return hint.Wrap(cause.TooLarge.Errorf("the answer from %s is larger than %d MiB", to, MaxBody>>20),
			"check that the address is that of a list, or ask for smaller batches")
	}
	return hint.Wrap(cause.Network.Errorf("the answer from %s is cut off or damaged: %w", to, sanitizedError{err}), tryLaterHint)
}

func timeoutError(to target, limit time.Duration) error {
	return hint.Wrap(cause.Network.Errorf("%s did not finish its answer within %s", to, limit), tryLaterHint)
}

// isUnreachable reports whether the host does not exist, refuses connections, or has no route.
func isUnreachable(err error) bool {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return lookup.IsNotFound
	}
	return errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, syscall.ENETUNREACH) || errors.Is(err, syscall.EHOSTUNREACH)
}

func isUntrustedCertificate(err error) bool {
	_, ok := errors.AsType[*tls.CertificateVerificationError](err)
	return ok
}

// A sanitizedError shortens a network error's message, and removes any text that came from the site.
type sanitizedError struct{ error }

func (e sanitizedError) Error() string {
	err := e.error
	if cause.Of(err) == cause.Machine { // the error has no cause of its own, so the wording is net/http's
		if lookup, ok := errors.AsType[*net.DNSError](err); ok {
			return lookup.Err
		}
		if errno, ok := errors.AsType[syscall.Errno](err); ok {
			return errno.Error()
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return "it ended early"
		}
	}
	return quotedResponse.ReplaceAllString(err.Error(), "$2")
}

// Unwrap hides a network timeout, which the caller would otherwise mistake for the deadline of its own context.
func (e sanitizedError) Unwrap() error {
	if errors.Is(e.error, context.DeadlineExceeded) {
		return nil
	}
	return e.error
}
