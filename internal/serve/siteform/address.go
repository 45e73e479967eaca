package siteform

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/net/receiver"
	"github.com/pagedrain/pagedrain/internal/profile"
)

// An AddressGuide asks for the parts of one service's address, for someone who does not know how that is written.
type AddressGuide struct {
	Service     receiver.Service
	Label, Help string
	Questions   []Question
	compose     func(answers map[string]string) string
}

// A Question asks for one part of an address. Its name is unique among all guides.
type Question struct {
	Name, Label, Example string
	IsOptional, IsSecret bool
}

const (
	submissionPort = "587"
	publicNtfy     = "ntfy.sh"
)

// AddressGuides has a guide for each service whose address cannot simply be pasted.
var AddressGuides = []AddressGuide{
	{
		Service: receiver.Mail, Label: "E-mail", compose: mailAddress,
		Help: "Your mail provider names its server under “SMTP”. Gmail and others want an app password. It is saved in the site's profile, which all who edit sites can read.",
		Questions: []Question{
			{Name: "to", Label: "To", Example: "you@example.com"},
			{Name: "from", Label: "From", Example: "me@example.com"},
			{Name: "mail-server", Label: "Mail server", Example: "smtp.example.com:" + submissionPort},
			{Name: "user", Label: "User, if not the sender", IsOptional: true},
			{Name: "password", Label: "Password", IsOptional: true, IsSecret: true},
		},
	},
	{
		Service: receiver.Telegram, Label: "Telegram", compose: telegramAddress,
		Help: "Send /newbot to @BotFather to get a token. Press Start in your bot's chat and give your own id, or add the bot to a channel and give the channel's @name.",
		Questions: []Question{
			{Name: "bot", Label: "The bot's token", Example: "123456:ABC…", IsSecret: true},
			{Name: "chat", Label: "Chat id or channel", Example: "123456789 or @channel"},
		},
	},
	{
		Service: receiver.Ntfy, Label: "ntfy", compose: ntfyAddress,
		Help: "Subscribe to a topic in the ntfy app. Anyone who knows a public topic can read it, so make up one that is hard to guess.",
		Questions: []Question{
			{Name: "topic", Label: "Topic"},
			{Name: "ntfy-server", Label: "Server", Example: publicNtfy, IsOptional: true},
			{Name: "token", Label: "Access token, if any", IsOptional: true, IsSecret: true},
		},
	},
	{
		Service: receiver.Teams, Label: "Microsoft Teams", compose: teamsAddress,
		Help:      "In a channel's menu, open Workflows and add the one that sends webhook alerts to a channel. Copy its address.",
		Questions: []Question{{Name: "workflow", Label: "The workflow's address", Example: "https://…"}},
	},
}

func guideFor(service receiver.Service) (AddressGuide, bool) {
	if i := slices.IndexFunc(AddressGuides, func(g AddressGuide) bool { return g.Service == service }); i >= 0 {
		return AddressGuides[i], true
	}
	return AddressGuide{}, false
}

// AddressParts is what was entered for an alert's address.
type AddressParts struct {
	Service receiver.Service  // whose guide is followed, or "" if the address is pasted
	Answers map[string]string // by the question's name
	Pasted  string            // kept while a guide is followed, so that trying one loses nothing
}

// address returns the address that the parts make, or "" if nothing was entered.
func (p AddressParts) address() string {
	guide, isGuided := guideFor(p.Service)
	if !isGuided || p.Pasted == "" && !slices.ContainsFunc(guide.Questions, p.hasAnswer) {
		return p.Pasted
	}
	trimmed := map[string]string{} // the answers stay as they are, as their user may still be typing
	for name, answer := range p.Answers {
		trimmed[name] = strings.TrimSpace(answer)
	}
	return guide.compose(trimmed)
}

func (p AddressParts) hasAnswer(q Question) bool { return strings.TrimSpace(p.Answers[q.Name]) != "" }

// tidyAddress returns the alert's address as the profile is to have it.
func (a Alert) tidyAddress() (string, error) {
	guide, isGuided := guideFor(a.Parts.Service)
	for _, question := range guide.Questions {
		if !question.IsOptional && !a.Parts.hasAnswer(question) {
			return "", fmt.Errorf("fill in “%s”", question.Label)
		}
	}
	address := profile.TidyAddress(a.Address)
	_, err := receiver.Parse(address)
	switch {
	case strings.Contains(address, "${"):
		return "", errors.New("a variable cannot be named here; paste the address itself, or name the variable in the profile's file")
	case errors.Is(err, receiver.ErrNoScheme) && !isGuided:
		return "", errors.New("this is not a webhook's address; paste one that starts with https://, or choose e-mail or another service above")
	case errors.Is(err, receiver.ErrNoScheme) || errors.Is(err, receiver.ErrUnreadable) && isGuided:
		return "", errors.New("the server's name or address cannot be read; check it for spaces and missing parts")
	case err != nil && isGuided:
		return "", errors.Unwrap(err) // without the example of a whole address
	}
	return address, err
}

func mailAddress(answers map[string]string) string {
	address := url.URL{Scheme: "smtp", Host: answers["mail-server"], Path: "/"}
	if address.Port() == "" {
		address.Host = net.JoinHostPort(address.Hostname(), submissionPort)
	}
	if password := answers["password"]; password != "" {
		address.User = url.UserPassword(cmp.Or(answers["user"], answers["from"]), password)
	}
	address.RawQuery = "from=" + listOption(answers["from"]) + "&to=" + listOption(answers["to"])
	return address.String()
}

func telegramAddress(answers map[string]string) string {
	bot, key, _ := strings.Cut(answers["bot"], ":")
	address := url.URL{Scheme: "telegram", User: url.UserPassword(bot, key), Host: "telegram", RawQuery: "chats=" + listOption(answers["chat"])}
	return address.String()
}

func ntfyAddress(answers map[string]string) string {
	server, isUnencrypted := strings.CutPrefix(strings.TrimPrefix(cmp.Or(answers["ntfy-server"], publicNtfy), "https://"), "http://")
	host, folder, _ := strings.Cut(server, "/")
	address := (&url.URL{Scheme: "ntfy", Host: host, Path: "/"}).JoinPath(folder, answers["topic"])
	if token := answers["token"]; token != "" {
		address.User = url.UserPassword("", token)
	}
	if isUnencrypted {
		address.RawQuery = "scheme=http"
	}
	return address.String()
}

func teamsAddress(answers map[string]string) string {
	return "teams+" + strings.TrimPrefix(profile.TidyAddress(answers["workflow"]), "teams+")
}

// listOption writes a list of mailboxes or chats, however its entries are separated, as the value of an option.
func listOption(list string) string {
	entries := strings.FieldsFunc(list, func(c rune) bool { return strings.ContainsRune(",; ", c) })
	return strings.NewReplacer("%40", "@", "%2C", ",").Replace(url.QueryEscape(strings.Join(entries, ","))) // easier to read
}
