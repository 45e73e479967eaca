package notify

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/pagedrain/pagedrain/internal/profile"
)

// testEvent is the only event of a test alert, so that a program that receives it can tell it from news.
const testEvent profile.Event = "test"

// SendTest sends a test alert to an entry of a loaded profile, at once and only once. Its error can be shown to anyone.
// It has no part of the address, which may come from a variable, and of the answer only the status.
func SendTest(ctx context.Context, site string, hook profile.Webhook) error {
	for _, to := range destinationsOf(hook) {
		if failure := to.send(ctx, Alert{Site: site, Events: []string{string(testEvent)}}, "test-"+rand.Text()); failure != nil {
			return errors.New(failure.Public)
		}
	}
	return nil
}
