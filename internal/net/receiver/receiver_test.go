package receiver

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/pagedrain/pagedrain/internal/testkit/property"
)

const (
	telegramAddress  = "telegram://123:hush@telegram?chats=-100:7"
	connectorID      = "11111111-1111-1111-1111-111111111111"
	connectorAddress = "teams://" + connectorID + "@" + connectorID + "/11111111111111111111111111111111/" + connectorID + "/hush?host=a.webhook.office.com"
)

var (
	httpAddresses = []string{telegramAddress, "ntfy://ntfy.example/hush", "teams+https://flow.example/hush?sig=hush", connectorAddress}
	tea           = Message{ID: "1-2", Subject: "shop: 1 change", Text: "shop: 1 change\n.\n• *Çay* <b>"}
)

// serveAllHosts sends every request to a server on loopback, whatever its host. No name is looked up.
func serveAllHosts(t *testing.T, handler http.HandlerFunc) {
	server := httptest.NewTLSServer(handler)
	transport := server.Client().Transport.(*http.Transport)
	transport.TLSClientConfig.ServerName = "127.0.0.1"
	transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
	}
	client.Transport = transport
	t.Cleanup(func() {
		server.Close()
		client.Transport = nil
	})
}

func send(ctx context.Context, t *testing.T, address string, m Message) *Failure {
	t.Helper()
	receivers, err := Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	failure := receivers[0].Send(ctx, m)
	if failure != nil && (strings.Contains(failure.Error(), "hush") || strings.Contains(failure.Error(), "127.0.0.1")) {
		t.Errorf("the failure quotes the address or the answer: %v", failure)
	}
	return failure
}

func TestWhatEachServiceGets(t *testing.T) {
	var request *http.Request
	var body []byte
	serveAllHosts(t, func(w http.ResponseWriter, r *http.Request) {
		request = r
		body, _ = io.ReadAll(r.Body)
		w.WriteHeader(http.StatusAccepted)
	})
	sendTo := func(address, wantURL string) {
		t.Helper()
		if failure := send(t.Context(), t, address, tea); failure != nil {
			t.Fatal(failure)
		} else if got := request.Host + request.RequestURI; !strings.HasPrefix(got, wantURL) {
			t.Errorf("%s went to %s", address, got)
		}
	}
	sendTo(telegramAddress, "api.telegram.org/bot123:hush/sendMessage")
	if got := gjson.GetBytes(body, "[chat_id,message_thread_id,disable_web_page_preview,parse_mode]").Raw; got != `["-100",7,true]` || gjson.GetBytes(body, "text").Str != tea.Text {
		t.Errorf("Telegram got %s", body)
	}
	sendTo("ntfy://:token@ntfy.example/hush?priority=high&tags=a,b", "ntfy.example/hush")
	_, token, _ := request.BasicAuth()
	if h := request.Header; string(body) != tea.Text || token != "token" || h.Get("Title") != tea.Subject || !strings.EqualFold(h.Get("Priority"), "high") || h.Get("Tags") != "a,b" {
		t.Errorf("ntfy got %v and %s", h, body)
	}
	sendTo("ntfy://ntfy.example/hush/?priority=5&title=System+Alert&click=https://shop.example", "ntfy.example/hush")
	if h := request.Header; request.URL.Path != "/hush" || h.Get("Title") != "System Alert" || h.Get("Click") != "https://shop.example" {
		t.Errorf("ntfy got %v at %s", h, request.URL)
	}
	sendTo(connectorAddress, "a.webhook.office.com/webhookb2/"+connectorID+"@")
	sendTo("teams+https://flow.example/run?sp=%2Fa&sig=hush", "flow.example/run?sp=%2Fa&sig=hush")
	if run := gjson.GetBytes(body, "attachments.0.content.body.2.inlines.0"); run.Get("type").Str != "TextRun" || run.Get("text").Str != "• *Çay* <b>" {
		t.Errorf("Teams got %s", body)
	}
}

func TestFinalFailuresAreToldFromPassingOnes(t *testing.T) {
	var status int
	serveAllHosts(t, func(w http.ResponseWriter, _ *http.Request) {
		if status == 0 {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("Location", "/hush")
		w.Header().Set("Retry-After", "30")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, `{"description": "hush", "parameters": {"retry_after": 40}}`)
	})
	for _, address := range httpAddresses {
		wantPause := map[bool]time.Duration{false: 30 * time.Second, true: 40 * time.Second}[address == telegramAddress]
		for answer, isFinal := range map[int]bool{0: false, 302: true, 400: true, 401: true, 429: false, 502: false} {
			status = answer
			if failure := send(t.Context(), t, address, tea); failure == nil || failure.IsFinal != isFinal || answer == 429 && failure.RetryAfter != wantPause {
				t.Errorf("%s, status %d: got %#v", address, answer, failure)
			}
		}
	}
}

func TestASilentServerIsHungUpOn(t *testing.T) {
	giveUp := make(chan context.CancelFunc, 1)
	hungUp := make(chan struct{})
	serveAllHosts(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		(<-giveUp)()
		<-r.Context().Done()
		hungUp <- struct{}{}
		panic(http.ErrAbortHandler)
	})
	for _, address := range httpAddresses {
		ctx, cancel := context.WithCancel(t.Context())
		giveUp <- cancel
		if failure := send(ctx, t, address, tea); failure == nil || failure.IsFinal {
			t.Errorf("%s: got %#v", address, failure)
		}
		<-hungUp
	}
}

var badAddresses = map[string]string{
	"hush@mail.example":                              "starts with https://",
	"file:///hush":                                   "starts with https://",
	"https:///hush":                                  "names no server",
	"smtp://me:hush@h?to=a@b.example":                "from must be",
	"smtp://me:hush@h?from=a@b.example":              "to must be",
	"smtp://me:1/hush@h?from=a@b&to=a@b":             "%2F",
	"smtp://me:hush hush@h?from=a@b&to=a@b":          "%20",
	"smtp://h:99999?from=a@b&to=a@b":                 "port",
	"smtp://h?from=a@b&to=a@b&to=hush@b":             "twice",
	"smtp://h?from=a@b&to=a@b%0ABcc:hush@b":          "line break",
	"smtp://h?from=a@b&to=a@b&hush=1":                "an option other than",
	"smtp://h?from=a@b&to=a@b&usehtml=yes":           "leave out usehtml",
	"smtp://h?from=a@b&to=a@b&timeout=1h":            "leave out timeout",
	"smtp://me:hush@h?from=a@b&to=a@b&auth=OAuth2":   "leave out auth",
	"smtp://h?from=a@b&to=a@b&encryption=hush":       "a value",
	"telegram://hush@telegram?chats=1":               "telegram://TOKEN@telegram?chats=CHAT",
	"telegram://1:hush@telegram":                     "no chat",
	"telegram://1:hush@telegram?chats=hush":          "a chat is a number",
	"telegram://1:a@telegram?chats=1&parsemode=html": "an option other than",
	"ntfy://hush":                                    "ntfy://ntfy.sh/TOPIC",
	"ntfy://h/hush?attach=/etc/passwd":               "an option other than",
	"ntfy://h/hush?scheme=file":                      "a value",
	"ntfy://h/hush?priority=hush":                    "a value",
	"teams://hush":                                   "teams+https://",
}

func TestABadAddressShowsTheRightFormAndNoSecret(t *testing.T) {
	for address, want := range badAddresses {
		if _, err := Parse(address); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v, want %q", address, err, want)
		}
	}
}

func checkParse(t interface{ Fatalf(string, ...any) }, address string) {
	receivers, err := Parse(address)
	if (err == nil) == (len(receivers) == 0) || err != nil && strings.Contains(err.Error(), "hush") {
		t.Fatalf("%q gives %d receivers and %v", address, len(receivers), err)
	}
}

func TestAnyAddressGivesReceiversOrAnErrorWithNoSecret(t *testing.T) {
	start := rapid.SampledFrom([]string{"smtp://", "smtp://h?from=a@b&to=", "telegram://1:", "telegram://1:a@t?chats=", "ntfy://", "ntfy://h/t?", "teams://", "teams+https://"})
	piece := rapid.SampledFrom([]string{"hush", "1", "a@b", ":", "@", "/", "?", "&", "=", ",", "%", "%0A", " ", "#", "tags=", "priority=", "é"})
	property.Check(t, 2000, func(t *rapid.T) {
		checkParse(t, start.Draw(t, "start")+strings.Join(rapid.SliceOfN(piece, 0, 8).Draw(t, "pieces"), ""))
	})
}

func FuzzParse(f *testing.F) {
	for address := range badAddresses {
		f.Add(address)
	}
	for _, address := range httpAddresses {
		f.Add(address)
	}
	f.Fuzz(func(t *testing.T, address string) { checkParse(t, address) })
}
