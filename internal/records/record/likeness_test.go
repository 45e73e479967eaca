package record

import "testing"

func TestCompare(t *testing.T) {
	numbers := func(from, to int) (ids []int) {
		for id := from; id < to; id++ {
			ids = append(ids, id)
		}
		return ids
	}
	for name, c := range map[string]struct {
		wanted, among []int
		want          Likeness
	}{
		"the same":                 {numbers(0, 20), numbers(0, 20), Same},
		"within a larger batch":    {numbers(0, 20), numbers(0, 200), Same},
		"one of twenty rotates":    {numbers(0, 20), numbers(1, 21), Same},
		"one of five is no stray":  {numbers(0, 5), numbers(1, 6), Shifted},
		"two of twenty":            {numbers(0, 20), numbers(2, 22), Shifted},
		"six of twenty":            {numbers(0, 20), numbers(6, 26), Shifted},
		"seven of twenty":          {numbers(0, 20), numbers(7, 27), Different},
		"the next page":            {numbers(0, 20), numbers(20, 40), Different},
		"nothing to compare":       {nil, numbers(0, 20), Different},
		"nothing came for the one": {numbers(0, 1), nil, Different},
	} {
		if got := Compare(c.wanted, c.among); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
