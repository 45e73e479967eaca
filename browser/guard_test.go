package browser_test

import (
	"slices"
	"testing"

	"github.com/pagedrain/pagedrain/browser"
)

func TestATrialMakesOnlyTheCallsThatThePageHasMade(t *testing.T) {
	t.Parallel()
	chrome, err := browser.Start(t.Context(), browser.Options{NoSandbox: true})
	if err != nil {
		t.Fatal(err)
	}
	defer chrome.Close()
	s := serve(`<ul></ul><button onclick="post('/kill')">Kill all</button> <button onclick="this.remove(); add('two')">Frobnicate</button><script>
		const post = (path) => fetch(path, {method: 'POST'});
		const add = (text) => post('/feed').then(() => document.querySelector('ul').insertAdjacentHTML('beforeend', '<li>' + text));
		add('one');
	</script>`)
	defer s.Close()
	tab, err := chrome.Open(t.Context(), s.URL, browser.TabOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer tab.Close()
	var pages []browser.Page
	if err = tab.Await(t.Context(), func(shown []browser.Page) bool { pages = shown; return s.wasAsked("/feed") }); err != nil {
		t.Fatal(err)
	}
	list, got := tab.List(pages[0], browser.ListOptions{Card: "li"}), []string{}
	for err == nil && len(got) < 2 {
		err = list.Next(t.Context(), func(update browser.Update) bool {
			for _, card := range update.Cards {
				got = append(got, card.HTML)
			}
			return len(update.Cards) > 0
		})
	}
	if !slices.Equal(got, []string{"<li>one</li>", "<li>two</li>"}) || s.wasAsked("/kill") {
		t.Errorf("got %q and %v; the site was told to kill: %t", got, err, s.wasAsked("/kill"))
	}
}
