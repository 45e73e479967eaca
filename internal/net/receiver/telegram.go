package receiver

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"time"

	"github.com/nicholas-fedor/shoutrrr/pkg/services/chat/telegram"
	"github.com/tidwall/gjson"
)

// telegramChat matches a chat's number or a channel's name, and after a colon the number of a topic in it.
var telegramChat = regexp.MustCompile(`^(-?\d+|@\w+)(?::(\d{1,9}))?$`)

func parseTelegram(address *url.URL) (receivers []Receiver, _ error) {
	if err := checkOptions(address, "chats", "channels", "notification", "preview"); err != nil {
		return nil, err
	}
	config := telegram.Config{Notification: true}
	err := config.SetURL(address)
	switch {
	case errors.Is(err, telegram.ErrInvalidToken):
		return nil, errors.New("the bot's token is missing or not whole (it has digits, a colon, and then letters and digits)")
	case err != nil && !errors.Is(err, telegram.ErrNoChannelsDefined):
		return nil, errOptionValue
	}
	for _, chat := range distinct(config.Chats) {
		parts := telegramChat.FindStringSubmatch(chat)
		if parts == nil {
			return nil, errors.New("a chat is a number, or a channel's name with @ before it")
		}
		payload := telegram.SendMessagePayload{ID: parts[1], DisablePreview: !config.Preview, DisableNotification: !config.Notification}
		if topic, err := strconv.Atoi(parts[2]); err == nil {
			payload.MessageThreadID = &topic
		}
		receivers = append(receivers, Receiver{Service: Telegram, Recipient: chat, send: func(ctx context.Context, m Message) *Failure {
			return sendTelegram(ctx, config.Token, payload, m)
		}})
	}
	if len(receivers) == 0 {
		return nil, errors.New("the address names no chat")
	}
	return receivers, nil
}

func sendTelegram(ctx context.Context, token string, payload telegram.SendMessagePayload, m Message) *Failure {
	payload.Text = m.Text
	body, _ := json.Marshal(payload) // it has only texts, numbers and truth values
	answer := post(ctx, "https://api.telegram.org/bot"+token+"/sendMessage", jsonHeader(), body)
	advice := "check the chat, and that you have pressed Start in the bot's chat or added the bot to the group"
	if answer.Status == http.StatusUnauthorized || answer.Status == http.StatusNotFound {
		advice = "check the bot's token"
	}
	failure := answer.failure(advice)
	if seconds := gjson.GetBytes(answer.body, "parameters.retry_after").Int(); failure != nil && seconds > 0 {
		failure.RetryAfter = time.Duration(seconds) * time.Second
	}
	return failure
}
