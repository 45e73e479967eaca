// Package hint attaches advice to an error: the error says what failed, and its hint says what to try.
// Start with [Wrap]. It prints nothing; package cli does.
//
// Advice is written for the command line. Where it names a flag or a command, it takes that part from the phrases of
// this package, such as [ModeBrowser]. [Audience.Word] can then put it in the words of those who have no command line.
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

type rewrittenError struct {
	message  string
	original error
}

func (r rewrittenError) Error() string { return r.message }
func (r rewrittenError) Unwrap() error { return r.original }

// Rewrite returns an error that wraps err, with its message and its hint passed through a function.
// It returns err itself if that changes neither.
func Rewrite(err error, rewrite func(string) string) error {
	if err == nil {
		return nil
	}
	message, advice := rewrite(err.Error()), rewrite(Of(err))
	if message == err.Error() && advice == Of(err) {
		return err
	}
	return Wrap(rewrittenError{message, err}, advice)
}
