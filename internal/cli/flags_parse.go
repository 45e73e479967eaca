package cli

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/pagedrain/pagedrain/internal/system/schedule"
)

// A parsedFlag is a flag with a parser of our own.
type parsedFlag[T any] struct {
	value *T
	kind  string
	parse func(string) (T, error)
}

func (c parsedFlag[T]) Type() string { return c.kind }

// String is empty for no value, so that the help names no default.
func (c parsedFlag[T]) String() string {
	if reflect.ValueOf(*c.value).IsZero() {
		return ""
	}
	return fmt.Sprint(*c.value)
}

func (c parsedFlag[T]) Set(text string) (err error) {
	*c.value, err = c.parse(text)
	return err
}

// oneOf is a flag that takes one of some words. The first is its default.
func oneOf[T ~string](value *T, words ...T) pflag.Value {
	*value = words[0]
	return withCompletions(parsedFlag[T]{value, "word", parseWord(words)}, words)
}

func parseWord[T ~string](words []T) func(string) (T, error) {
	return func(text string) (T, error) {
		if !slices.Contains(words, T(text)) {
			return words[0], fmt.Errorf("%q is none of %s", text, words)
		}
		return T(text), nil
	}
}

// listOf is a flag that takes values with commas between them, and may be given several times.
func listOf[T any](values *[]T, kind string, parse func(string) (T, error)) pflag.Value {
	return parsedFlag[[]T]{values, kind, func(text string) ([]T, error) {
		for part := range strings.SplitSeq(text, ",") {
			value, err := parse(strings.TrimSpace(part))
			if err != nil {
				return nil, err
			}
			*values = append(*values, value)
		}
		return *values, nil
	}}
}

// atLeast is a flag for a whole number, whose default is its minimum.
func atLeast(value *int, minimum int) pflag.Value { return intFlag(value, minimum, minimum) }

func intFlag(value *int, initial, minimum int) pflag.Value {
	*value = initial
	return parsedFlag[int]{value, "n", func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < minimum {
			return minimum, fmt.Errorf("%q is not a whole number from %d up", text, minimum)
		}
		return n, nil
	}}
}

func durationFlag(value *time.Duration, initial time.Duration) pflag.Value {
	*value = initial
	return parsedFlag[time.Duration]{value, "time", schedule.ParseDuration}
}
