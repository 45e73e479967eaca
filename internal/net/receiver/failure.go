package receiver

import (
	"cmp"
	"crypto/tls"
	"errors"
	"net"
	"time"
)

// A Failure says why a message has not arrived.
type Failure struct {
	// Public can be shown to anyone. It has no part of the address, and of the answer only the status.
	Public     string
	IsFinal    bool          // another try would fail too
	RetryAfter time.Duration // the pause that the receiver has asked for, or 0

	forOwner string // replaces Public in the log, where a webhook's host may be named
}

func (f *Failure) Error() string { return cmp.Or(f.forOwner, f.Public) }

// unreachable puts a network error into words of our own. The error's text may quote the address, or what came back.
// garbledAdvice is for an answer in some other protocol.
func unreachable(err error, garbledAdvice string) *Failure {
	if _, is := errors.AsType[*net.DNSError](err); is {
		return &Failure{Public: "the receiver's host name was not found; check the address"}
	}
	if _, is := errors.AsType[*tls.CertificateVerificationError](err); is {
		return &Failure{Public: "the receiver's certificate is not trusted; check the address, or renew the certificate"}
	}
	if failure, is := errors.AsType[net.Error](err); is && failure.Timeout() {
		return &Failure{Public: "the receiver did not answer in time; check that it is running"}
	}
	if failure, is := errors.AsType[*net.OpError](err); is && failure.Op == "dial" {
		return &Failure{Public: "no connection could be made to the receiver; check the address, and that it is running"}
	}
	return &Failure{Public: "the receiver gave no proper answer; " + garbledAdvice}
}

const tryLater = "it is busy or has a fault, so try again later"
