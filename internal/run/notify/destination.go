package notify

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/pagedrain/pagedrain/internal/net/receiver"
	"github.com/pagedrain/pagedrain/internal/profile"
)

// A destination is one receiver of an entry of notify. An entry has several if its address names several mailboxes or chats.
type destination struct {
	id       string // identifies it in the database; a hash, because the address is a secret
	hook     profile.Webhook
	receiver receiver.Receiver
	format   format
}

func destinationsOf(hooks ...profile.Webhook) (destinations []destination) {
	for _, hook := range hooks {
		receivers, _ := receiver.Parse(hook.URL) // validated when the profile was loaded
		for _, r := range receivers {
			id := fmt.Sprintf("%.12x", sha256.Sum256([]byte(hook.URL+r.Recipient)))
			destinations = append(destinations, destination{id, hook, r, formatOf(hook, r.Service)})
		}
	}
	return destinations
}

func (d destination) send(ctx context.Context, alert Alert, messageID string) *receiver.Failure {
	message, err := d.format.message(alert, messageID)
	if err != nil {
		return &receiver.Failure{Public: "the alert cannot be written: " + err.Error(), IsFinal: true}
	}
	return d.receiver.Send(ctx, message)
}
