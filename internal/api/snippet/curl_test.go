package snippet_test

import (
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/api/snippet"
)

func TestCurlSendsTheFirstRequestByteForByte(t *testing.T) {
	for _, body := range []string{"", "@file $(touch pwned) '", "--b\r\n" + hostile + "\x00\xff\x1b\n\n"} {
		s := newSite(t, `{url: "SITE/a?f[0]={1,2}&q='$(id)'&page=4", count: [{at: query.page, by: page, start: 1}], records: $,
			session: [header.Cookie], headers: {X-Empty: ''}}`, recipe.Session{"header.Cookie": hostile}, `[{"id":1}]`)
		s.list.Recipe.Body = body
		command, err := snippet.Curl(s.list)
		if err != nil {
			t.Fatal(err)
		}
		if stdout, stderr, status := run(t, "sh", command); status != 0 || stdout != `[{"id":1}]` {
			t.Errorf("%s\nexit %d, %s%s", command, status, stderr, stdout)
		}
	}
}

func TestCurlIsGivenNoFileToRead(t *testing.T) {
	s := newSite(t, `{url: SITE/, records: $, headers: {"@secrets": x}}`, nil, "[]")
	if command, err := snippet.Curl(s.list); err != nil || strings.Contains(command, "@") {
		t.Errorf("got %s, %v", command, err)
	}
	s.list.Recipe.URL = "file:///secrets"
	if command, err := snippet.Curl(s.list); err == nil {
		t.Errorf("got %s", command)
	}
}
