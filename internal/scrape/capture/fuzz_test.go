package capture_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/scrape/capture"
	"github.com/pagedrain/pagedrain/netcapture"
)

func FuzzHAR(f *testing.F) {
	const entry = `{"request":{"method":"POST","url":"https://shop.example/api?page=%[1]d","postData":{%[2]s}},` +
		`"response":{"status":200,"content":{"text":"{\"a\":[{\"id\":1%[1]d},{\"id\":2%[1]d}],\"next\":\"c%[1]d\"}"}}},`
	for _, posted := range []string{`"text":"{\"token\":\"abc\"}"`, `"mimeType":"multipart/form-data","params":[{"name":"a","value":"b"}]`} {
		f.Add(`{"log":{"entries":[` + fmt.Sprintf(entry, 1, posted) + fmt.Sprintf(entry, 2, posted) +
			`{"request":{"url":"wss://shop.example"},"_webSocketMessages":[{"type":"receive","data":"[1]"}]}]}}`)
	}
	f.Add(`{"log":{"entries":[{"_resourceType":"document","time":1,"startedDateTime":"2026-03-01T12:00:01Z",` +
		`"request":{"url":"https://shop.example/","cookies":[{"name":"a","value":"b"}]},"response":{"status":200,"content":{"text":"<ul>` +
		strings.Repeat(`<li class=a><a href=/b>A book</a> £1</li>`, 4) + `</ul><a rel=next href=/2>Next</a>"}}}]}}`)
	f.Fuzz(func(t *testing.T, file string) {
		calls, err := netcapture.ReadHAR(strings.NewReader(file))
		if err != nil {
			return
		}
		const token = "q7Zk2-planted-9xW4"
		for _, call := range calls {
			call.RequestHeader.Set("Authorization", "Bearer "+token)
		}
		c := capture.Analyse(calls, all)
		if c.Proved || c.Why == "" {
			t.Fatalf("got %+v", c)
		}
		c.Redact(true)
		c.Fold(c.Calls)
		var saved bytes.Buffer
		if err := netcapture.WriteHAR(&saved, c.Calls); err != nil {
			t.Fatal(err)
		}
		shown, _ := json.Marshal([]any{c.Recipe, c.Session, c.Evidence, c.Why})
		if text := saved.String() + string(shown); strings.Contains(text, token) && !strings.Contains(file, token) {
			t.Fatalf("the token is left in %s", text)
		}
		if again, err := netcapture.ReadHAR(&saved); err != nil || len(again) != len(calls) {
			t.Fatalf("%d of %d calls are read back: %v", len(again), len(calls), err)
		}
	})
}
