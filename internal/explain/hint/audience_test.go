package hint

import (
	"errors"
	"strings"
	"testing"
)

func TestEachPhraseIsWordedForEachAudience(t *testing.T) {
	for _, w := range wordings {
		stored := "look first; " + strings.ReplaceAll(w.commandLine, "%s", "tea shop") + ", or wait"
		if w.inGo == "" || w.assistant == "" || NamesFlag(w.inGo) {
			t.Errorf("%q needs a wording for an assistant, and one without a flag for Go", w.commandLine)
		}
		for _, audience := range []Audience{CommandLine, Go, Pages, Assistant} {
			want := "look first; " + w.to(audience) + ", or wait"
			if audience == CommandLine || w.to(audience) == "" {
				want = stored
			}
			if got := audience.Word(stored); got != want {
				t.Errorf("audience %d reads %q, want %q", audience, got, want)
			}
		}
	}
}

func TestASitesOwnTextIsNotReworded(t *testing.T) {
	for _, own := range []string{
		"ul.teas--list on https://shop.example/a--db has --listed items",
		"div --list-item",
		`the title "git add --force"`,
		`the title "a 5\" disk, or add --force"`,
		"the button “add --force”",
		"the value 'use --db here'",
		"li[title='git add --force']",
	} {
		got := Go.Word("the page's " + own + " isn't a list; try " + ModeBrowser + ", or the site's other page")
		if want := "the page's " + own + ` isn't a list; try Job.Mode "browser", or the site's other page`; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAGoCallerFindsTheHintInTheMessage(t *testing.T) {
	full := errors.New("stopped at " + MaxPages + " 2")
	err := Go.Tell(Wrap(full, "try "+NoSandbox))
	if !errors.Is(err, full) || err.Error() != "stopped at Job.MaxPages 2; try Options.NoSandbox" {
		t.Errorf("got %v", err)
	}
	if plain := errors.New("no advice"); Go.Tell(plain) != plain || Go.Tell(nil) != nil {
		t.Error("an error that needs no change was changed")
	}
}
