// Package cause sorts errors into the few kinds that a program can act on. A report gives the kind as its cause.
// Start with [Cause.Errorf] and [Of]. Advice for people is in package hint.
package cause

import (
	"errors"
	"fmt"
)

// Cause is one word for why something went wrong. The words are part of the report's format.
type Cause string

// Why a request or a page failed.
const (
	Network   Cause = "network"    // no connection, a time-out or a truncated answer
	Server    Cause = "server"     // a status of 500 or above
	RateLimit Cause = "rate_limit" // 429, or a Retry-After that is too long to wait for
	Auth      Cause = "auth"       // 401, 403 or a login wall
	Challenge Cause = "challenge"  // a page that asks whether the visitor is human
	NotFound  Cause = "not_found"  // 404, 410 or 416
	Refused   Cause = "refused"    // any other status from 400 on
	Shape     Cause = "shape"      // an answer that is not a batch of the list
	TooLarge  Cause = "too_large"  // an answer above the limit
	Robots    Cause = "robots"     // robots.txt forbids the address
	Unsafe    Cause = "unsafe"     // a public site led to a private address, or to a scheme other than HTTP(S)
	Proxy     Cause = "proxy"      // the proxy failed or refused
	Browser   Cause = "browser"    // Chrome is missing, crashed or hangs
	Field     Cause = "field"      // a profile's field is not in the API's records
	Step      Cause = "step"       // one of a profile's before steps cannot be taken
	NoList    Cause = "no_list"    // the page shows no list
)

// Why a run is not complete, though every request may have worked.
const (
	Total     Cause = "total"      // the records do not add up to the site's own total
	Shifted   Cause = "shifted"    // records kept moving while the list was read
	Stuck     Cause = "stuck"      // the site says that there is more, but sends nothing new
	Limit     Cause = "limit"      // a limit on pages, records or time was reached
	Known     Cause = "known"      // the list was stopped at records that an earlier run had
	Cap       Cause = "cap"        // a part of a split list has reached the site's cap, and cannot be halved
	Empty     Cause = "empty"      // the list has no records
	Key       Cause = "key"        // the records cannot be matched with the stored ones
	Rejects   Cause = "rejects"    // too many records were rejected
	Drop      Cause = "drop"       // a list is far shorter than it was
	Emptied   Cause = "emptied"    // a column has lost too many of its values
	OtherList Cause = "other_list" // the page shows another list than the stored one, as a parked domain does
	Detail    Cause = "detail"     // detail pages or files were not fetched, so that reprocessing lacks them
	Busy      Cause = "busy"       // another run of the site is in progress
	Cancelled Cause = "cancelled"  // a person has stopped the run
	Machine   Cause = "machine"    // anything else: the disk, the database
)

type errorWithCause struct {
	error
	cause Cause
}

func (c errorWithCause) Unwrap() error { return c.error }

// Errorf is [fmt.Errorf] for an error with this cause.
func (c Cause) Errorf(format string, args ...any) error {
	return errorWithCause{fmt.Errorf(format, args...), c}
}

// Of returns the outermost cause in err's chain: "" for nil, and [Machine] if it has none.
func Of(err error) Cause {
	if err == nil {
		return ""
	}
	if c, ok := errors.AsType[errorWithCause](err); ok {
		return c.cause
	}
	return Machine
}
