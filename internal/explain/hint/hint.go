// Package hint attaches advice to an error: the error says what failed, and its hint says what to try.
// Start with [Wrap]. It prints nothing; package cli does.
package hint

import "errors"

type errorWithHint struct {
	error
	hint string
}

func (h errorWithHint) Unwrap() error { return h.error }

// Wrap returns err with a hint. It returns nil if err is nil.
func Wrap(err error, hint string) error {
	if err == nil {
		return nil
	}
	return errorWithHint{err, hint}
}

// Of returns the outermost hint in err's chain, or "".
func Of(err error) string {
	h, _ := errors.AsType[errorWithHint](err)
	return h.hint
}
