package receiver

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
)

func parseWebhook(address *url.URL) ([]Receiver, error) {
	return []Receiver{{Service: Webhook, send: func(ctx context.Context, m Message) *Failure {
		header := jsonHeader()
		header.Set("Idempotency-Key", m.ID)
		answer := post(ctx, address.String(), header, m.JSON)
		failure := answer.failure(webhookAdvice(answer.Status))
		if answer.err != nil {
			failure.forOwner = fmt.Sprintf("the webhook at %s cannot be reached: %v", address.Host, answer.err)
		} else if failure != nil {
			failure.forOwner = fmt.Sprintf("the webhook at %s answered %s", address.Host, answer.statusLine())
		}
		return failure
	}}}, nil
}

func webhookAdvice(status int) string {
	switch status {
	case http.StatusBadRequest, http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity:
		return "it may expect another format"
	}
	return "check that the address is whole, and that the webhook still exists"
}
