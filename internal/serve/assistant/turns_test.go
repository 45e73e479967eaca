package assistant

import (
	"context"
	"strconv"
	"testing"
)

func TestCallsWaitForTheirTurn(t *testing.T) {
	turns := newTurns()
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	endFirst, _ := turns.take(impatient, "0")
	if _, err := turns.take(impatient, "0"); err == nil {
		t.Error("two calls work on one site")
	}
	for site := 1; site <= maxVisits; site++ {
		if _, err := turns.take(impatient, strconv.Itoa(site)); (err != nil) != (site == maxVisits) {
			t.Errorf("call %d got %v", site+1, err)
		}
	}
	go endFirst()
	if _, err := turns.take(t.Context(), "another"); err != nil {
		t.Error(err)
	}
}
