package payload

import (
	"fmt"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

const (
	// maxExpansion bounds the bytes that references add, and the work of following them. A small answer can
	// refer to one value any number of times, and to values that do the same.
	maxExpansion = 64 << 20
	// referenceCost is what following a reference counts as, in bytes, even if it adds none.
	referenceCost = 32
)

var errTooMuchExpansion = fmt.Errorf("the values that it refers to come to more than %d MiB", maxExpansion>>20)

// An output collects JSON within limits on its size and depth. After the first error it takes no more.
type output struct {
	out    []byte
	budget int // how many bytes may still be written
	depth  int // the values that are entered
	err    error
}

func (o *output) spend(bytes int) {
	if o.budget -= bytes; o.budget < 0 {
		o.err = errTooMuchExpansion
	}
}

func (o *output) emit(raw string) {
	if o.spend(len(raw)); o.err == nil {
		o.out = append(o.out, raw...)
	}
}

// emitMembers writes an array or an object of count members. writeMember writes one, with its key if it has one.
func (o *output) emitMembers(isObject bool, count int, writeMember func(i int)) {
	opening, closing := "[", "]"
	if isObject {
		opening, closing = "{", "}"
	}
	o.emit(opening)
	for i := 0; i < count && o.err == nil; i++ {
		if i > 0 {
			o.emit(",")
		}
		writeMember(i)
	}
	o.emit(closing)
}

// enter sets a value's mark until leave is called. It reports false if the value is already entered,
// which means a cycle, and once the output has failed.
func (o *output) enter(mark *bool) bool {
	if o.depth > jsonpath.MaxDepth {
		o.err = errTooDeep
	}
	if *mark || o.err != nil {
		return false
	}
	*mark = true
	o.depth++
	return true
}

func (o *output) leave(mark *bool) {
	*mark = false
	o.depth--
}
