package receiver

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/smtp"
	"net/textproto"
	"slices"
	"strconv"
	"strings"

	shoutrrr "github.com/nicholas-fedor/shoutrrr/pkg/services/email/smtp"
)

const mailAdvice = "check the server, its port and the encryption"

func sendMail(ctx context.Context, config *shoutrrr.Config, to string, content []byte) *Failure {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))))
	if err != nil {
		return unreachable(err, mailAdvice)
	}
	defer func() { _ = conn.Close() }()
	// Package smtp takes no context. Closing the connection ends whatever it is waiting for.
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	session := &mailSession{config: config}
	for _, step := range []struct {
		do            func() error
		refusalAdvice string
	}{
		{func() error { return session.open(conn) }, mailAdvice},
		{session.logIn, "check the user and the password; many providers want an app password"},
		{func() error { return session.client.Mail(config.FromAddress) }, "check that this user may send from the address in from"},
		{func() error { return session.client.Rcpt(to) }, "check the address in to, and whether the server wants a user and a password"},
		{func() error { return session.write(content) }, "it has refused the mail's content"},
	} {
		if err := step.do(); err != nil {
			return mailFailure(errors.Join(ctx.Err(), err), step.refusalAdvice)
		}
	}
	_ = session.client.Quit() // the server has taken the mail
	return nil
}

func mailFailure(err error, refusalAdvice string) *Failure {
	const firstPermanentCode = 500
	if failure, is := errors.AsType[*Failure](err); is {
		return failure
	}
	reply, isReply := errors.AsType[*textproto.Error](err)
	if !isReply {
		return unreachable(err, mailAdvice)
	}
	advice, isFinal := tryLater, reply.Code >= firstPermanentCode
	if isFinal {
		advice = refusalAdvice
	}
	return &Failure{Public: fmt.Sprintf("the mail server answered %d; %s", reply.Code, advice), IsFinal: isFinal}
}

// A mailSession is one conversation with a mail server.
type mailSession struct {
	config *shoutrrr.Config
	client *smtp.Client
}

// open greets the server, and encrypts the connection if the server can.
func (s *mailSession) open(conn net.Conn) (err error) {
	const maxReplyBytes = 1 << 20 // package smtp would read an endless reply into memory
	conn = limitedConn{conn, io.LimitReader(conn, maxReplyBytes)}
	config := s.config
	security := &tls.Config{ServerName: config.Host, InsecureSkipVerify: config.SkipTLSVerify}
	startsEncrypted := config.Encryption == shoutrrr.EncImplicitTLS || config.Encryption == shoutrrr.EncAuto && config.Port == shoutrrr.ImplicitTLSPort
	if startsEncrypted {
		conn = tls.Client(conn, security)
	}
	if s.client, err = smtp.NewClient(conn, config.Host); err != nil {
		return err
	}
	if err := s.client.Hello(config.ClientHost); err != nil || startsEncrypted {
		return err
	}
	if isOffered, _ := s.client.Extension("STARTTLS"); isOffered && config.UseStartTLS {
		return s.client.StartTLS(security)
	}
	hasRemoteLogin := s.hasLogin() && !slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, config.Host)
	if hasRemoteLogin || config.RequireStartTLS || config.Encryption == shoutrrr.EncExplicitTLS {
		return &Failure{Public: "the connection to the mail server is not encrypted, so nothing was sent; try the port 587 or 465", IsFinal: true}
	}
	return nil
}

func (s *mailSession) hasLogin() bool {
	return s.config.Username != "" && s.config.Auth != shoutrrr.AuthTypes.None
}

func (s *mailSession) logIn() error {
	config := s.config
	if !s.hasLogin() {
		return nil
	}
	_, offered := s.client.Extension("AUTH")
	switch mechanisms := strings.Fields(strings.ToUpper(offered)); {
	case slices.Contains(mechanisms, "PLAIN"):
		return s.client.Auth(smtp.PlainAuth("", config.Username, config.Password, config.Host))
	case slices.Contains(mechanisms, "LOGIN"):
		return s.client.Auth(&loginAuth{answers: []string{config.Username, config.Password}})
	}
	return &Failure{Public: "the mail server takes no password here; check its port, or leave out the user", IsFinal: true}
}

func (s *mailSession) write(content []byte) error {
	data, err := s.client.Data()
	if err != nil {
		return err
	}
	if _, err := data.Write(content); err != nil {
		return err
	}
	return data.Close()
}

// loginAuth is the mechanism LOGIN, which Exchange offers in place of PLAIN. The server asks for the user and then the password.
type loginAuth struct{ answers []string }

func (*loginAuth) Start(*smtp.ServerInfo) (string, []byte, error) { return "LOGIN", nil, nil }

func (a *loginAuth) Next(_ []byte, isAsked bool) ([]byte, error) {
	if !isAsked {
		return nil, nil
	} else if len(a.answers) == 0 {
		return nil, errors.New("the server asks for more than a user and a password")
	}
	answer := a.answers[0]
	a.answers = a.answers[1:]
	return []byte(answer), nil
}

type limitedConn struct {
	net.Conn
	limited io.Reader
}

func (c limitedConn) Read(p []byte) (int, error) { return c.limited.Read(p) }
