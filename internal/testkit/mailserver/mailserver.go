// Package mailserver is an SMTP server on loopback that keeps the mails that it gets. Start with [Start].
package mailserver

import (
	"bytes"
	"crypto/tls"
	"encoding/base64"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"net/textproto"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Options says how a server behaves. The zero value takes every mail, with no login and no encryption.
type Options struct {
	Auth        string      // the mechanism on offer: PLAIN or LOGIN
	TLS         *tls.Config // offered with STARTTLS
	ImplicitTLS bool        // TLS is used from the start
	// Reply may replace the reply to a command, such as "RCPT TO:<a@b.example>". "" leaves the usual one.
	Reply func(command string) string
}

// A Mail is one that has arrived, with its subject and text decoded.
type Mail struct {
	Header            mail.Header
	To, Subject, Text string
	Login             string // user:password
	IsEncrypted       bool
}

// A Server runs until its test ends.
type Server struct {
	Address string // host and port
	options Options
	mu      sync.Mutex
	mails   []Mail
}

// Start starts a server.
func Start(t testing.TB, options Options) *Server {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{Address: listener.Addr().String(), options: options}
	var sessions sync.WaitGroup
	sessions.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			sessions.Go(func() {
				s.converse(conn)
				_ = conn.Close()
			})
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		sessions.Wait()
	})
	return s
}

// Mails returns what has arrived.
func (s *Server) Mails() []Mail {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.mails)
}

func (s *Server) converse(conn net.Conn) {
	next := Mail{IsEncrypted: s.options.ImplicitTLS}
	if next.IsEncrypted {
		conn = tls.Server(conn, s.options.TLS)
	}
	text := textproto.NewConn(conn)
	ask := func(reply string) string { // "" once the client has gone
		_ = text.PrintfLine("%s", reply)
		line, _ := text.ReadLine()
		return line
	}
	for command := ask("220 ready"); command != ""; {
		reply := "250 ok"
		switch {
		case s.options.Reply != nil && s.options.Reply(command) != "":
			reply = s.options.Reply(command)
		case strings.HasPrefix(command, "EHLO"):
			reply = "250-hello\r\n250 AUTH " + s.options.Auth
			if s.options.TLS != nil && !next.IsEncrypted {
				reply = "250-hello\r\n250 STARTTLS"
			}
		case command == "STARTTLS":
			_ = text.PrintfLine("220 go on")
			text, next.IsEncrypted = textproto.NewConn(tls.Server(conn, s.options.TLS)), true
			command, _ = text.ReadLine()
			continue
		case command == "AUTH LOGIN":
			next.Login, reply = decode(ask("334 VXNlcm5hbWU6"))+":"+decode(ask("334 UGFzc3dvcmQ6")), "235 ok"
		case strings.HasPrefix(command, "AUTH PLAIN "):
			next.Login, reply = strings.ReplaceAll(decode(strings.TrimPrefix(command, "AUTH PLAIN "))[1:], "\x00", ":"), "235 ok"
		case strings.HasPrefix(command, "RCPT TO:"):
			next.To = strings.Trim(strings.TrimPrefix(command, "RCPT TO:"), "<>")
		case command == "DATA":
			_ = text.PrintfLine("354 go on")
			content, _ := text.ReadDotBytes()
			s.keep(next, content)
		case command == "QUIT":
			reply = "221 bye"
		}
		command = ask(reply)
	}
}

func (s *Server) keep(m Mail, content []byte) {
	if message, err := mail.ReadMessage(bytes.NewReader(content)); err == nil {
		text, _ := io.ReadAll(quotedprintable.NewReader(message.Body))
		m.Header, m.Text = message.Header, string(text)
		m.Subject, _ = new(mime.WordDecoder).DecodeHeader(m.Header.Get("Subject"))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mails = append(s.mails, m)
}

func decode(text string) string {
	decoded, _ := base64.StdEncoding.DecodeString(text)
	return string(decoded)
}
