package receiver

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"github.com/nicholas-fedor/shoutrrr/pkg/services/chat/teams"
)

const teamsExample = "teams+https://…, which is the workflow's address with teams+ before it"

// parseTeams reads a workflow's address. It needs the prefix, because the same address may lead to a flow that wants JSON.
func parseTeams(address *url.URL) ([]Receiver, error) {
	return teamsReceiver(strings.TrimPrefix(address.String(), "teams+")), nil
}

// parseTeamsConnector reads shoutrrr's address of an Office 365 connector, which came before workflows.
func parseTeamsConnector(address *url.URL) ([]Receiver, error) {
	if err := checkOptions(address, "host"); err != nil {
		return nil, err
	}
	var config teams.Config
	err := config.SetURL(address)
	webhook := teams.BuildWebhookURL(config.Host, config.Group, config.Tenant, config.AltID, config.GroupOwner, config.ExtraID)
	if err != nil || teams.ValidateWebhookURL(webhook) != nil {
		return nil, errors.New("a part of the connector's address is missing or not whole")
	}
	return teamsReceiver(webhook), nil
}

func teamsReceiver(webhook string) []Receiver {
	return []Receiver{{Service: Teams, send: func(ctx context.Context, m Message) *Failure {
		return post(ctx, webhook, jsonHeader(), adaptiveCard(m.Text)).failure("check that the address is whole, and that the workflow is on and open to anyone")
	}}}
}

// adaptiveCard puts each line into a TextRun, which unlike a TextBlock reads no Markdown.
func adaptiveCard(text string) []byte {
	type object = map[string]any
	var blocks []object
	for line := range strings.SplitSeq(text, "\n") {
		blocks = append(blocks, object{"type": "RichTextBlock", "spacing": "None", "inlines": []object{{"type": "TextRun", "text": line}}})
	}
	card := object{"type": "AdaptiveCard", "version": "1.2", "msteams": object{"width": "Full"}, "body": blocks}
	attachment := object{"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
	body, _ := json.Marshal(object{"type": "message", "attachments": []object{attachment}}) // it has only texts
	return body
}
