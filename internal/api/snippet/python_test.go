package snippet_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/api/snippet"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// hostile would run a command or end a string, in a shell or in Python, if it were not quoted.
const hostile = "'\"; $(touch pwned) `touch pwned` \\ \"\"\" ''' %s {0} ş \u009b\u202e"

// run gives a program its source on standard input, in an empty folder that must stay empty.
func run(t *testing.T, program, source string) (stdout, stderr string, status int) {
	t.Helper()
	if strings.ContainsAny(source, "\x00\x1b\r\u009b\u202e") {
		t.Errorf("the snippet holds a control character: %q", source)
	}
	var out, errs bytes.Buffer
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, program, "-")
	command.Dir, command.Stdin, command.Stdout, command.Stderr = t.TempDir(), strings.NewReader(source), &out, &errs
	if err := command.Run(); command.ProcessState == nil {
		t.Fatalf("%s is needed for this test: %v", program, err)
	}
	if files, _ := os.ReadDir(command.Dir); len(files) > 0 {
		t.Errorf("the snippet ran a site's text, and made %s", files[0].Name())
	}
	return out.String(), errs.String(), command.ProcessState.ExitCode()
}

// A site gives its answers in turn, and the last one for ever. An answer is its body, after any lines of
// "Name: value" and a "|". It checks each request against the one that package recipe would send.
type site struct {
	t       *testing.T
	list    snippet.List
	answers []string

	mu      sync.Mutex
	at      recipe.Position
	session recipe.Session
	records []string // as package recipe reads them
}

func newSite(t *testing.T, written string, session recipe.Session, answers ...string) *site {
	t.Helper()
	s := &site{t: t, answers: answers, session: maps.Clone(session), list: snippet.List{Session: session, Proved: true}}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	if err := yaml.Load([]byte(strings.ReplaceAll(written, "SITE", server.URL)), &s.list.Recipe, yaml.WithKnownFields()); err != nil {
		t.Fatal(err)
	}
	if err := s.list.Recipe.Prepare(); err != nil {
		t.Fatal(err)
	}
	s.list.Sample = s.response(s.list.Recipe.URL)
	return s
}

func (s *site) response(address string) message.Response {
	response := message.Response{URL: address, Status: http.StatusOK, Header: http.Header{}}
	body := s.answers[min(s.at.Batch, len(s.answers)-1)]
	if head, rest, ok := strings.Cut(body, "|"); ok {
		for line := range strings.SplitSeq(head, "\n") {
			name, value, _ := strings.Cut(line, ": ")
			response.Header.Set(name, value)
		}
		body = rest
	}
	_, _ = fmt.Sscan(response.Header.Get("Status"), &response.Status) // most answers have none
	response.Body = []byte(body)
	return response
}

func (s *site) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.list.Recipe
	want, _ := r.Ask(s.at, s.session)
	body, _ := io.ReadAll(request.Body)
	if address := "http://" + request.Host + request.RequestURI; address != want.URL || string(body) != want.Body || request.Method != cmp.Or(want.Method, "GET") {
		s.t.Errorf("batch %d: got %s %s %q\nwant %s %q", s.at.Batch, request.Method, address, body, want.URL, want.Body)
	}
	for name, value := range want.Headers {
		if got := request.Header.Values(name); len(got) != 1 || got[0] != value {
			s.t.Errorf("batch %d: %s is %q, want %q", s.at.Batch, name, got, value)
		}
	}
	response := s.response(want.URL)
	r.Refresh(s.session, response)
	if batch, err := r.Read(s.at, response); err == nil {
		s.records, s.at = append(s.records, batch.Records...), *cmp.Or(batch.Next, &s.at)
	}
	maps.Copy(w.Header(), response.Header)
	w.WriteHeader(response.Status)
	_, _ = w.Write(response.Body)
}

func (s *site) python() (stdout, stderr string, status int) {
	s.t.Helper()
	script, err := snippet.Python(s.list)
	if err != nil {
		s.t.Fatal(err)
	}
	return run(s.t, "python3", script)
}

func decodeAll(t *testing.T, lines []string) (values []any) {
	t.Helper()
	for _, line := range lines {
		var value any
		decoder := json.NewDecoder(strings.NewReader(line))
		decoder.UseNumber()
		if err := decoder.Decode(&value); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		values = append(values, value)
	}
	return values
}

func TestPythonDoesWhatTheRecipeDoes(t *testing.T) {
	quoted, _ := json.Marshal(hostile + "\x1b\n")
	for name, c := range map[string]struct {
		recipe  string
		session recipe.Session
		answers []string
		records int
	}{
		"a page in a file name, to a 404": {
			recipe:  `{url: 'SITE/p/list-07.json?f[a]=%7e{b}', count: [{at: "path.2.#1.#1", by: page, start: 8, width: 2}], records: $.rows, columns: [name], base: SITE/}`,
			answers: []string{`)]}',{"rows":[["<a href='/a'>A</a>",1.50]]}`, `{"rows":[["B",12345678901234567890]]}`, "Status: 404|"}, records: 2,
		},
		"a hostile cursor in JSON in a query": {
			recipe: `{url: 'SITE/q?v=%7B%22after%22:%22x%22,%22n%22:2%7D&key=', session: [query.key, header.X-Token], refresh: [{at: header.X-Token, from: header.X-Next}],
				carry: [{at: query.v.after, from: $.info.end, first: none}], size: {at: query.v.n, value: 50}, records: $.edges, unwrap: $.node, more: $.info.more}`,
			session: recipe.Session{"query.key": hostile, "header.X-Token": hostile},
			answers: []string{
				`X-Next: second|f({"edges":[{"cursor":"a","node":{"t":` + string(quoted) + `}}],"info":{"more":true,"end":` + string(quoted) + `}})`,
				`f({"edges":[{"node":{"t":"b"}}],"info":{"more":false,"end":"z"}})`,
			}, records: 2,
		},
		"a range in base64, and keyed records": {
			recipe: `{url: SITE/a, body: 'token=eyJmcm9tIjowLCJ0byI6Mn0%3D', records: $.by, keyed: true, order: $.ids, total: header.Content-Range,
				size: {value: 2}, count: [{at: body.token.base64.from, by: offset, start: 0}, {at: body.token.base64.to, by: end, start: 0}]}`,
			answers: []string{`Content-Range: 0-1/3|{"ids":[2,1],"by":{"1":{"t":"a"},"2":{"t":"b"}}}`, `{"ids":[3],"by":{"3":{"t":"c"}}}`, `{"ids":[],"by":{}}`}, records: 3,
		},
		"converted values of the last record, from React": {
			recipe: `{url: SITE/a, body: '[{"id":1,"t":"5","p":"x"}]', records: '$["1"].items', carry: [{at: body.0.id, from: last.id, as: minus_one, first: omit},
				{at: body.0.t, from: last.at, as: unix_ms}, {at: body.0.p, from: last.link, part: p}]}`,
			answers: []string{
				"0:{}\n2:T3,şa1:{\"items\":[{\"id\":\"$n9007199254740993\",\"at\":\"$D2026-03-01T12:00:00.25Z\",\"text\":\"$2\",\"link\":\"$3:0\"}]}\n3:[\"/a?p=b%20c\"]\n",
				"0:{}\n1:{\"items\":[]}\n",
			}, records: 1,
		},
		"lines with an envelope, and a Link header": {
			recipe: `{url: SITE/a, records: $, except: $.meta, carry: [{at: url, from: link.next}]}`,
			answers: []string{
				"Content-Type: application/x-ndjson\nLink: </a?c=2>; rel=\"next\"|{\"id\":1}\n{\"meta\":1}\n", "Content-Type: application/x-ndjson|{\"id\":2}\n",
			}, records: 2,
		},
		"pages of cards in another charset": {
			recipe: `{url: SITE/list, carry: [{at: url, from: html.next}], cards: {card: 'ul.all > li:has(b)', fields: [{name: title, place: b},
				{name: url, place: a@href}, {name: more, place: a}, {name: tags, place: i.tag, all: true}]}}`,
			answers: []string{
				"Content-Type: text/html; charset=windows-1254|<html><body><ul class=all><li><b>\xfe</b><a href=/1>one</a><i class=tag>x</i><li><b>B</b><li>menu</ul>" +
					`<a hidden href="/trap">Next</a><div class=pagination><a href="/list?page=2">Next</a></div></body></html>`,
				`<html><body><ul class=all><li><b>C &amp; D</b></ul></body></html>`,
			}, records: 3,
		},
		"JSON in the scripts of pages": {
			recipe: `{url: SITE/list, carry: [{at: url, from: href.a.on}], records: $.scripts.STATE.items}`,
			answers: []string{
				`<html><script>function f() {return 1}; window.STATE = {"items":[{"id":1}]}</script><a class=on href="?p=2">»</a>`,
				`<html><script>window.STATE = JSON.parse("{\"items\":[{\"id\":2}]}")</script>`,
			}, records: 2,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, c.recipe, c.session, c.answers...)
			stdout, stderr, status := s.python()
			if status != 0 || strings.ContainsAny(stdout, "\x1b\u009b\u202e") {
				t.Fatalf("exit %d, %s%q", status, stderr, stdout)
			}
			s.mu.Lock()
			defer s.mu.Unlock()
			got, want := decodeAll(t, strings.Split(strings.TrimSpace(stdout), "\n")), decodeAll(t, s.records)
			if len(got) != c.records || !reflect.DeepEqual(got, want) {
				t.Errorf("got  %v\nwant %v, %d records", got, want, c.records)
			}
		})
	}
}

func TestPythonIsNeverSilentlyShort(t *testing.T) {
	const written = `{url: 'SITE/a?c=1', carry: [{at: query.c, from: $.next}], records: $.items, total: $.total}`
	const first = `{"items":[{"id":1}],"next":"b"}`
	for want, second := range map[string]string{
		"reports an error":     `{"items":[],"error":"later"}`,
		"that it has 9":        `{"items":[{"id":2}],"total":9}`,
		"leads back":           `{"items":[{"id":2}],"next":"b"}`,
		"cut short or damaged": `[[1],[oops],{"items":[]}]`,
		"is cut short":         "Content-Type: application/x-ndjson|{\"items\":[]}\nFatal error",
		"answered 404":         "Status: 404|",
		"only on the page":     `{"items":[]}`,
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, written, nil, first, second)
			s.list.Gap = "the first records are only on the page"
			if stdout, stderr, status := s.python(); status != 3 || !strings.Contains(stderr, want) || !strings.HasPrefix(stdout, `{"id":1}`) {
				t.Errorf("exit %d, %s%s", status, stderr, stdout)
			}
		})
	}
}

func TestPythonFollowsTheSelectorsThatCardsWrites(t *testing.T) {
	const page = `<html><body><aside><p class=c>a</p></aside><div><p class=c>b</p><p class="c ad">c</p><h2>More</h2><p class=c>d</p></div>
		<div><p class=c>e</p></div><table><tr><td>f</td><td></td></tr><tr><td colspan=2>g</td></tr></table>
		<pre><a href="?C=N">h</a><a href="../">i</a><a href="j">j</a></pre></body></html>`
	for selector, want := range map[string]int{
		`p.c:not(.ad):not(aside *)`: 3, `div:first-of-type > p.c`: 3, `body > div:last-of-type > p`: 1, `div p.c:not(p.c ~ h2 ~ *)`: 3,
		`tr:not(:has(td[colspan]:only-child))`: 1, `pre > a:not([href^="?"], [href^="/"], [href^="../"])`: 1,
	} {
		s := newSite(t, `{url: SITE/, cards: {card: '`+selector+`'}}`, nil, page)
		if stdout, stderr, status := s.python(); status != 0 || strings.Count(stdout, "\n") != want {
			t.Errorf("%s: exit %d, %s%s", selector, status, stderr, stdout)
		}
	}
}

func TestPythonRefusesASelectorThatItCannotFollow(t *testing.T) {
	s := newSite(t, `{url: SITE/, cards: {card: 'h2 + div'}}`, nil, "<h2></h2>")
	if _, err := snippet.Python(s.list); err == nil || !strings.Contains(err.Error(), "h2 + div") {
		t.Errorf("got %v", err)
	}
}

func TestPythonRefusesAnEncodingThatItCannotRead(t *testing.T) {
	for _, c := range []struct{ records, answer, want string }{
		{"$.items", `[{"items":1},[2],{"id":3},7]`, "devalue"},
		{"$.state.items", `<script>items = [{id: 7}]</script>`, "a script's own notation"},
	} {
		s := newSite(t, `{url: SITE/, records: `+c.records+`}`, nil, c.answer)
		if _, err := snippet.Python(s.list); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", c.answer, err)
		}
	}
}
