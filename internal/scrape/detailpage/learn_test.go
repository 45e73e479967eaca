package detailpage

import "testing"

func TestAPageIsDrawnOnceItHasChangedAsTheFirstDid(t *testing.T) {
	for _, c := range []struct {
		growth, first int
		want          bool
	}{
		{0, 400, false}, {350, 400, true}, {900, 400, true},
		{0, -1200, false}, {-1199, -1200, true}, {-1250, -1200, true},
		{0, 0, true},
	} {
		if got := hasGrownAlike(c.growth, c.first); got != c.want {
			t.Errorf("a growth of %d after one of %d: got %v", c.growth, c.first, got)
		}
	}
}
