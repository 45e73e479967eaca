package message_test

import (
	"strings"
	"testing"
)

func FuzzLink(f *testing.F) {
	f.Add(`</1>; rel="prev", </3?a=1,2>; anchor="#a"; REL=next`, "/4;a=1,2", `a", </5>; rel=next`)
	f.Fuzz(func(t *testing.T, header, target, title string) {
		if got := response("Link", header, "").Link("next"); !strings.Contains(header, got) || strings.Contains(got, ">") {
			t.Fatalf("got %q", got)
		}
		// No title can hide a link, or pass for one.
		target = strings.TrimSpace(strings.ReplaceAll(target, ">", ""))
		title = `; title="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(title) + `"`
		header = "</1>" + title + "; rel=prev, <" + target + ">" + title + `; rel="last next"`
		if got := response("Link", header, "").Link("next"); got != target {
			t.Fatalf("%s: got %q", header, got)
		}
	})
}
