package receiver

import (
	"context"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pagedrain/pagedrain/internal/testkit/mailserver"
)

func mailAddress(server, options string) string {
	return "smtp://me@mail.example:hush%2F@" + server + "/?from=me@mail.example&to=you+tea@mail.example" + options
}

func TestAMailArrivesAsPlainText(t *testing.T) {
	certified := httptest.NewTLSServer(nil) // only for its certificate
	certified.Close()
	m := tea
	m.Subject = strings.Repeat("çay ", 300) + "\r\nBcc: all@mail.example"
	for options, behaviour := range map[string]mailserver.Options{
		"":                   {Auth: "PLAIN"},
		"&skiptlsverify=yes": {Auth: "LOGIN", TLS: certified.TLS},
		"&skiptlsverify=yes&encryption=ImplicitTLS": {Auth: "PLAIN", TLS: certified.TLS, ImplicitTLS: true},
	} {
		server := mailserver.Start(t, behaviour)
		if failure := send(t.Context(), t, mailAddress(server.Address, options), m); failure != nil {
			t.Fatalf("%q: %v", options, failure)
		}
		got := server.Mails()[0]
		if got.Subject != m.Subject || got.Header.Get("Bcc") != "" || got.Text != m.Text+"\n" || got.Header.Get("Message-ID") != "<pagedrain-1-2@mail.example>" {
			t.Errorf("%q: got %+v", options, got)
		}
		if got.To != "you+tea@mail.example" || got.Login != "me@mail.example:hush/" || got.IsEncrypted != (behaviour.TLS != nil) {
			t.Errorf("%q: got %+v", options, got)
		}
	}
	untrusted := mailserver.Start(t, mailserver.Options{Auth: "PLAIN", TLS: certified.TLS})
	if failure := send(t.Context(), t, mailAddress(untrusted.Address, ""), m); failure == nil || !strings.Contains(failure.Public, "not trusted") {
		t.Errorf("with an unknown certificate: %v", failure)
	}
}

func TestAMailAddressFromShoutrrrsGeneratorWorks(t *testing.T) {
	for auth, wantLogin := range map[string]string{"Plain": "me:hush", "None": ""} {
		var greeting atomic.Value
		server := mailserver.Start(t, mailserver.Options{Auth: "PLAIN", Reply: func(command string) string {
			greeting.CompareAndSwap(nil, command)
			return ""
		}})
		address := "smtp://me:hush@" + server.Address + "/?auth=" + auth + "&clienthost=auto&encryption=Auto&fromaddress=me%40mail.example" +
			"&fromname=&subject=Teas&toaddresses=you%40mail.example&usehtml=No&usestarttls=Yes&timeout=10s"
		if failure := send(t.Context(), t, address, tea); failure != nil {
			t.Fatal(failure)
		}
		hostname, _ := os.Hostname()
		if got := server.Mails()[0]; got.Subject != "Teas" || got.Login != wantLogin || greeting.Load() != "EHLO "+hostname {
			t.Errorf("auth=%s: got %+v after %q", auth, got, greeting.Load())
		}
	}
}

func TestWhichRepliesOfAMailServerAreFinal(t *testing.T) {
	for _, c := range []struct {
		command, reply, want string
		isFinal              bool
	}{
		{"AUTH", "535 hush", "535; check the user", true},
		{"MAIL", "553 hush", "may send from", true},
		{"RCPT", "550 hush", "the address in to", true},
		{"RCPT", "451 hush", "try again later", false},
		{"DATA", "hush", "no proper answer", false},
		{"EHLO", "250 hello", "takes no password", true},
		{"MAIL", strings.Repeat("250-"+strings.Repeat("hush", 200)+"\r\n", 2000), "no proper answer", false},
	} {
		server := mailserver.Start(t, mailserver.Options{Auth: "PLAIN", Reply: func(command string) string {
			return map[bool]string{true: c.reply}[strings.HasPrefix(command, c.command)]
		}})
		failure := send(t.Context(), t, mailAddress(server.Address, ""), tea)
		if failure == nil || failure.IsFinal != c.isFinal || !strings.Contains(failure.Public, c.want) {
			t.Errorf("%s, %.20s: got %#v", c.command, c.reply, failure)
		}
	}
	plain := mailserver.Start(t, mailserver.Options{Auth: "PLAIN"})
	if failure := send(t.Context(), t, mailAddress(plain.Address, "&requirestarttls=yes"), tea); failure == nil || len(plain.Mails()) > 0 {
		t.Error("a mail went out unencrypted")
	}
}

func TestASilentMailServerIsHungUpOn(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	ctx, giveUp := context.WithCancel(t.Context())
	hungUp := make(chan struct{})
	go func() {
		defer close(hungUp)
		if conn, err := listener.Accept(); err == nil {
			_, _ = io.WriteString(conn, "220 ready\r\n")
			_, _ = conn.Read(make([]byte, 1))
			giveUp()
			_, _ = io.Copy(io.Discard, conn)
			_ = conn.Close()
		}
	}()
	if failure := send(ctx, t, mailAddress(listener.Addr().String(), ""), tea); failure == nil || failure.IsFinal {
		t.Errorf("got %#v", failure)
	}
	<-hungUp
}
