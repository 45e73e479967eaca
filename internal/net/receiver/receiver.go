// Package receiver delivers a message to the address of an alert: a webhook, a mailbox, Telegram, ntfy or Teams.
// Start with [Parse]. What a message says, and when it is tried again, is up to package notify.
//
// Addresses are those of the shoutrrr library, which reads them. It also sends to ntfy, where it takes our HTTP client.
// Its other senders, as of v0.13, would lose an alert or hang:
//   - SMTP has a timeout only for connecting, and sets no Message-ID by which to tell a repeat.
//   - Telegram has no deadline, and reports a network error as success.
//   - Teams has no deadline, and cannot post to a workflow.
package receiver

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Timeout is how long one delivery may take, from the first lookup to the last answer.
const Timeout = 10 * time.Second

// Service is a kind of receiver.
type Service string

// The services.
const (
	Webhook  Service = "webhook"
	Mail     Service = "mail"
	Telegram Service = "telegram"
	Ntfy     Service = "ntfy"
	Teams    Service = "teams"
)

// A Receiver is one place that messages go to.
type Receiver struct {
	Service Service
	// Recipient is the mailbox or chat, for an address that can name several. It is as secret as the address.
	Recipient string
	send      func(context.Context, Message) *Failure
}

// A Message is what is delivered. A webhook gets JSON; the other services get Text, which they show without formatting.
type Message struct {
	ID      string // the same on each try, so that a receiver can drop a repeat
	Subject string
	Text    string
	JSON    []byte
}

// Send makes one attempt to deliver a message, and returns nil if it has arrived. It leaves nothing running.
func (r Receiver) Send(ctx context.Context, m Message) *Failure {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	return r.send(ctx, m)
}

// A scheme is how a service's addresses are read.
type scheme struct {
	parse   func(*url.URL) ([]Receiver, error)
	example string
}

var schemes = map[string]scheme{
	"http":        {parseWebhook, "https://HOST/PATH"},
	"https":       {parseWebhook, "https://HOST/PATH"},
	"smtp":        {parseMail, "smtp://USER:PASSWORD@HOST:587/?from=ADDRESS&to=ADDRESS"},
	"telegram":    {parseTelegram, "telegram://TOKEN@telegram?chats=CHAT"},
	"ntfy":        {parseNtfy, "ntfy://ntfy.sh/TOPIC"},
	"teams":       {parseTeamsConnector, teamsExample},
	"teams+http":  {parseTeams, teamsExample},
	"teams+https": {parseTeams, teamsExample},
}

// Some of the errors of [Parse].
var (
	ErrNoScheme   = errors.New("an alert's address starts with https:// or http:// for a webhook, or with smtp://, telegram://, ntfy:// or teams+https://")
	ErrUnreadable = errors.New("the address cannot be read (in a password, write a space as %20, # as %23, % as %25, / as %2F and ? as %3F)")
	errNoHost     = errors.New("the address names no server")
)

// Parse returns the receivers that an address names: one for each mailbox or chat, so that one that fails does not make
// the others get a message twice. Its error shows the right form and never quotes the address, which is a secret.
func Parse(address string) ([]Receiver, error) {
	name, _, _ := strings.Cut(address, "://")
	scheme, isKnown := schemes[strings.ToLower(name)]
	if !isKnown {
		return nil, ErrNoScheme
	}
	receivers, err := scheme.read(address)
	if err != nil {
		return nil, fmt.Errorf("%w; write %s", err, scheme.example)
	}
	return receivers, nil
}

func (s scheme) read(address string) ([]Receiver, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, ErrUnreadable
	} else if parsed.Hostname() == "" {
		return nil, errNoHost
	}
	return s.parse(parsed)
}

// checkOptions allows only those of shoutrrr's options that are obeyed. Its error does not name any other, as that may be
// the rest of a password with a ? in it.
func checkOptions(address *url.URL, allowed ...string) error {
	options, err := url.ParseQuery(address.RawQuery)
	if err != nil || address.Fragment != "" {
		return ErrUnreadable
	}
	for name, values := range options {
		switch name = strings.ToLower(name); {
		case !slices.Contains(allowed, name):
			return fmt.Errorf("the address has an option other than %s", strings.Join(allowed, ", "))
		case len(values) > 1:
			return fmt.Errorf("the address gives %s twice, where it takes one list with commas", name)
		case strings.ContainsFunc(values[0], unicode.IsControl):
			return fmt.Errorf("the option %s has a line break or another control character", name)
		}
	}
	return nil
}

// errOptionValue stands in for shoutrrr's own errors, which quote the address.
var errOptionValue = errors.New("an option of the address has a value that it does not take")

// distinct returns the entries of a list without stray spaces, blanks and repeats.
func distinct(list []string) (entries []string) {
	for _, entry := range list {
		if entry = strings.TrimSpace(entry); entry != "" && !slices.Contains(entries, entry) {
			entries = append(entries, entry)
		}
	}
	return entries
}
