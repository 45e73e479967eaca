package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestNetcaptureSaysWhatABrowserLeftOutOfAFile(t *testing.T) {
	const cookie, whole = `{"name": "Cookie", "value": "a=b"}`, "[1]"
	for name, c := range map[string]struct{ creator, header, body, want string }{
		"Chrome by default":   {"WebInspector", "", whole, "no cookies"},
		"Chrome with cookies": {"WebInspector", cookie, whole, ""},
		"a site with none":    {"Firefox", "", whole, ""},
		"cut at 1 MiB":        {"Firefox", cookie, ("[" + strings.Repeat("1,", 1<<19))[:1<<20], "first 1 MiB of 1 answer"},
	} {
		path := filepath.Join(t.TempDir(), "saved.har")
		text := fmt.Sprintf(`{"log": {"creator": {"name": %q}, "entries": [{"request": {"url": "https://shop.test/api", "headers": [%s]},
			"response": {"status": 200, "content": {"mimeType": "application/json", "text": %q}}}]}}`, c.creator, c.header, c.body)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, stderr := runNetcapture(t, nil, 0, path)
		if warns := strings.Contains(stderr, "saved.har has"); warns != (c.want != "") || !strings.Contains(stderr, c.want) {
			t.Errorf("%s: got %q, want %q", name, stderr, c.want)
		}
	}
}
