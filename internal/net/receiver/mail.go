package receiver

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"mime/quotedprintable"
	"net/mail"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/nicholas-fedor/shoutrrr/pkg/services/email/smtp"
)

var mailOptions = []string{
	"from", "to", "fromaddress", "toaddresses", "fromname", "subject", "title", "encryption", "usestarttls", "starttls", "requirestarttls",
	"skiptlsverify", "clienthost", "auth", "usehtml", "timeout",
}

func parseMail(address *url.URL) (receivers []Receiver, _ error) {
	config, err := readMailConfig(address)
	if err != nil {
		return nil, err
	}
	for _, to := range config.ToAddresses {
		receivers = append(receivers, Receiver{Service: Mail, Recipient: to, send: func(ctx context.Context, m Message) *Failure {
			return sendMail(ctx, config, to, composeMail(config, to, m))
		}})
	}
	return receivers, nil
}

func readMailConfig(address *url.URL) (*smtp.Config, error) {
	if strings.Trim(address.Path, "/") != "" { // such as the rest of a password with a slash in it
		return nil, ErrUnreadable
	} else if err := checkOptions(address, mailOptions...); err != nil {
		return nil, err
	} else if _, err := strconv.ParseUint(cmp.Or(address.Port(), "0"), 10, 16); err != nil {
		return nil, errors.New("the port is too high")
	}
	var service smtp.Service
	err := service.Initialize(address, nil)
	if err != nil && !errors.Is(err, smtp.ErrFromAddressMissing) && !errors.Is(err, smtp.ErrToAddressMissing) {
		return nil, errOptionValue
	}
	config := service.Config
	if config.ClientHost == "auto" {
		name, _ := os.Hostname()
		config.ClientHost = cmp.Or(name, "localhost")
	}
	config.FromAddress, config.ToAddresses = strings.TrimSpace(config.FromAddress), distinct(config.ToAddresses)
	config.FixEmailTags() // the + of me+tag@example.com has been read as a space
	if !areMailboxes(config.FromAddress) {
		return nil, errors.New("from must be the sender's e-mail address, with no name")
	} else if !areMailboxes(config.ToAddresses...) {
		return nil, errors.New("to must be an e-mail address, or several with commas between them")
	}
	return config, checkMailDefaults(config)
}

// checkMailDefaults refuses a change to the options that shoutrrr's generator writes into every address, but that are fixed here.
func checkMailDefaults(config *smtp.Config) error {
	switch {
	case config.UseHTML:
		return errors.New("an alert is plain text, so leave out usehtml")
	case config.Timeout != Timeout:
		return fmt.Errorf("a server always has %s to take an alert, so leave out timeout", Timeout)
	case config.Auth != smtp.AuthTypes.None && config.Auth != smtp.AuthTypes.Plain:
		return errors.New("the login is by a plain password, such as an app password, so leave out auth")
	}
	return nil
}

// areMailboxes reports whether there are addresses, and each is a bare e-mail address.
func areMailboxes(addresses ...string) bool {
	for _, address := range addresses {
		if parsed, err := mail.ParseAddress(address); err != nil || parsed.Address != address {
			return false
		}
	}
	return len(addresses) > 0
}

// composeMail returns a mail of plain text, in 7 bits and short lines, as every server takes it.
func composeMail(config *smtp.Config, to string, m Message) []byte {
	// The encoding also covers line breaks, so a subject cannot start another header.
	subject := mime.QEncoding.Encode("utf-8", cmp.Or(config.Subject, m.Subject))
	from := mail.Address{Name: cmp.Or(config.FromName, "pagedrain"), Address: config.FromAddress}
	_, domain, _ := strings.Cut(config.FromAddress, "@")
	var content bytes.Buffer
	for _, header := range [][2]string{
		{"From", from.String()},
		{"To", to},
		{"Subject", strings.ReplaceAll(subject, "?= =?", "?=\r\n =?")},
		{"Date", time.Now().Format(time.RFC1123Z)},
		{"Message-ID", "<pagedrain-" + m.ID + "@" + domain + ">"},
		{"Auto-Submitted", "auto-generated"}, // asks for no out-of-office reply
		{"MIME-Version", "1.0"},
		{"Content-Type", "text/plain; charset=utf-8"},
		{"Content-Transfer-Encoding", "quoted-printable"},
	} {
		fmt.Fprintf(&content, "%s: %s\r\n", header[0], header[1])
	}
	content.WriteString("\r\n")
	body := quotedprintable.NewWriter(&content)
	_, _ = body.Write([]byte(m.Text + "\n")) // a buffer takes everything
	_ = body.Close()
	return content.Bytes()
}
