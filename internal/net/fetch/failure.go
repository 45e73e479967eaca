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

const tryLater = "check the connection, or run again later"

// quotation matches where net/http quotes a broken answer, which may hold a cookie or echo the query.
var quotation = regexp.MustCompile(`(?s)(:? "|(line|colon): ).*`)

// sendError explains why a request got no answer.
func sendError(to target, err error) error {
	switch kind := cause.Of(err); {
	case kind == cause.Proxy || kind == cause.Unsafe:
		return hint.Wrap(kind.Errorf("%s: %w", to, brief{err}), hint.Of(err))
	case untrusted(err):
		return hint.Wrap(cause.Network.Errorf("%s has a certificate that cannot be trusted: %w", to.origin, brief{err}),
			"if the site has its own certificate authority, name its file in SSL_CERT_FILE")
	case unreachable(err):
		return hint.Wrap(cause.Network.Errorf("%s cannot be reached: %w", to.origin, brief{err}),
			"check the address, and that the site is up")
	}
	return hint.Wrap(cause.Network.Errorf("%s did not answer: %w", to, brief{err}), tryLater)
}

// readError explains why a body is not whole.
func readError(to target, err error) error {
	if errors.Is(err, errTooLarge) {
		return hint.Wrap(cause.TooLarge.Errorf("the answer from %s is larger than %d MiB", to, MaxBody>>20),
			"check that the address is that of a list, or ask for smaller batches")
	}
	return hint.Wrap(cause.Network.Errorf("the answer from %s is cut off or damaged: %w", to, brief{err}), tryLater)
}

func timeoutError(to target, limit time.Duration) error {
	return hint.Wrap(cause.Network.Errorf("%s did not finish its answer within %s", to, limit), tryLater)
}

// unreachable reports whether there is plainly nobody at an address.
func unreachable(err error) bool {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return lookup.IsNotFound
	}
	return errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, syscall.ENETUNREACH) || errors.Is(err, syscall.EHOSTUNREACH)
}

func untrusted(err error) bool {
	_, ok := errors.AsType[*tls.CertificateVerificationError](err)
	return ok
}

// brief is an error from the network in few words, none of them the site's own.
type brief struct{ error }

func (b brief) Error() string {
	err := b.error
	if cause.Of(err) == cause.Machine {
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
	return quotation.ReplaceAllString(err.Error(), "$2")
}

// Unwrap hides a time-out, which would otherwise pass for the deadline of the caller's own context.
func (b brief) Unwrap() error {
	if errors.Is(b.error, context.DeadlineExceeded) {
		return nil
	}
	return b.error
}
