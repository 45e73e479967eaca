package payload_test

import (
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/wire/payload"
)

func TestOnlyPlainJSONMayHaveOverFiveMillionValues(t *testing.T) {
	ones := strings.Repeat("1,", 5_000_000) + "1"
	for name, body := range map[string]string{
		"devalue":        `[{"a":1},` + ones + `]`,
		"SvelteKit":      `{"type":"data","nodes":[{"type":"data","data":[` + ones + `]}]}`,
		"turbo-stream 2": `[{"_1":2},"a",` + ones + `]`,
		"MessagePack":    "\xdd\x00\x4c\x4b\x40" + strings.Repeat("\x01", 5_000_000), // undeclared
		"XML":            `<?xml version="1.0"?><r>` + strings.Repeat(`<e a="" b="" c="" d=""/>`, 1_000_001) + `</r>`,
		"React's rows":   `0:["$$",` + ones + `]`,
	} {
		if _, err := payload.Decode(response("", body)); err == nil || !strings.Contains(err.Error(), "more than 5 million values") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	for name, body := range map[string]string{"plain JSON": `[` + ones + `]`, "commas in a text": `[{"a":1},"\"` + ones + `"]`} {
		if _, err := payload.Decode(response("", body)); err != nil {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
