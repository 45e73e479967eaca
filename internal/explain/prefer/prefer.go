// Package prefer compares two candidates on one criterion. A result is negative if the first is preferred,
// so [cmp.Or] chains them into a ranking that sorts the best candidate first.
package prefer

import "cmp"

// Fewer prefers the smaller count.
func Fewer(a, b int) int { return cmp.Compare(a, b) }

// More prefers the larger count.
func More(a, b int) int { return cmp.Compare(b, a) }

// False prefers the candidate of which something does not hold.
func False(a, b bool) int { return True(b, a) }

// True prefers the candidate of which something holds.
func True(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
