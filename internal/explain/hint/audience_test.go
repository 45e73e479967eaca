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
	const text = "ul.teas--list on https://shop.example/a--db has --listed items"
	if got := Go.Word(text); got != text {
		t.Errorf("got %q", got)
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
