package infer

import "cmp"

// These functions compare two candidates on one criterion. The result is negative if the first is preferred,
// so cmp.Or chains them into a ranking that sorts the best candidate first.

func preferFewer(a, b int) int { return cmp.Compare(a, b) }

func preferMore(a, b int) int { return cmp.Compare(b, a) }

func preferFalse(a, b bool) int { return preferTrue(b, a) }

func preferTrue(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
