package siteform

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/system/schedule"
)

const teas = `# Teas
url: https://shop.example/teas
key: link
fields:
  title: h3 # the name
  link: {css: a, type: url}
  price: {css: .cost, type: money}
  note: .note
detail:
  follow: link
  fields:
    origin: .origin
schedule: 30 7 * * mon-fri
timezone: Europe/Istanbul
notify:
  - url: ${TEA_HOOK} # Ada's
    when: [{field: price, drop: 5%, rise: 10%}, new]
  - url: https://hooks.example/2
`

func open(t *testing.T, text string) (*profile.Editor, Form) {
	t.Helper()
	t.Setenv("TEA_HOOK", "https://hooks.example/secret")
	editor, err := profile.NewEditor("teas.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return editor, Read(editor.AsWritten())
}

func apply(t *testing.T, form Form, editor *profile.Editor) Result {
	t.Helper()
	result, err := form.Apply(t.Context(), editor)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestApply(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Form)
		oldNew []string // what becomes of the text
	}{
		"nothing":        {func(*Form) {}, nil},
		"a rename":       {func(f *Form) { f.Column("link").Name = "  web   page " }, []string{"link", "web page"}},
		"a watched name": {func(f *Form) { f.Column("price").Name = "cost" }, []string{"price", "cost"}},
		"swapped names": {func(f *Form) { f.Column("price").Name, f.Column("link").Name = "link", "price" },
			[]string{"price", "link", "link", "price"}},
		"a dropped column's name": {func(f *Form) { f.Column("note").Dropped, f.Column("origin").Name = true, "note" },
			[]string{"  note: .note\n", "", "origin:", "note:"}},
		"an order": {func(f *Form) { f.Move("note", -1) },
			[]string{"  note: .note\n", "", "  price: {", "  note: .note\n  price: {"}},
		"a column that is added and dropped": {func(f *Form) { f.Column(f.Add(transform.Field{Name: "note", CSS: "p"}, false).Key).Dropped = true }, nil},
		"a column that is added": {func(f *Form) { f.Add(transform.Field{Name: "note", CSS: "p"}, false) },
			[]string{".note\n", ".note\n  note_2: p\n"}},
		"no details":  {func(f *Form) { f.Details = false }, []string{"detail:\n  follow: link\n  fields:\n    origin: .origin\n", ""}},
		"only a zone": {func(f *Form) { f.Schedule.Timezone = " UTC " }, []string{"Europe/Istanbul", "UTC"}},
		"no schedule": {func(f *Form) { f.Schedule.Repeat = schedule.OnRequest }, []string{"schedule: 30 7 * * mon-fri\ntimezone: Europe/Istanbul\n", ""}},
		"an interval, which needs no zone": {func(f *Form) { f.Schedule.Repeat, f.Schedule.Timezone = schedule.Hours, "Mars" },
			[]string{"30 7 * * mon-fri", "'@every 6h'"}},
		"an address": {func(f *Form) { f.Alerts[1].Address = " hooks.example/3 " }, []string{"example/2", "example/3"}},
		"no alert":   {func(f *Form) { f.RemoveAlert(2) }, []string{"  - url: https://hooks.example/2\n", ""}},
		"a type that an alert stood in the way of": {func(f *Form) { f.Column("price").Type, f.Alerts[0].Watches = transform.Date, nil },
			[]string{"money", "date", "{field: price, drop: 5%, rise: 10%}, ", ""}},
	} {
		t.Run(name, func(t *testing.T) {
			editor, form := open(t, teas)
			c.change(&form)
			if result := apply(t, form, editor); len(result.Mistakes) > 0 {
				t.Error(result.Mistakes)
			}
			if want := strings.NewReplacer(c.oldNew...).Replace(teas); editor.Text() != want {
				t.Errorf("got\n%s\nwant\n%s", editor.Text(), want)
			}
		})
	}
}

// untilEdited is a context that is cancelled by the first change to the profile teas.
type untilEdited struct {
	context.Context
	editor *profile.Editor
}

func (c untilEdited) Err() error {
	if c.editor.Text() != teas {
		return context.Canceled
	}
	return nil
}

func TestApplyMakesNoChangeAfterItsContextEnds(t *testing.T) {
	editor, form := open(t, teas)
	form.Column("title").Name, form.Column("link").Name = "name", "page"
	form.Column("origin").Type, form.Column("note").Dropped = transform.Int, true
	form.Add(transform.Field{Name: "stock", CSS: ".stock"}, false)
	form.Move("price", -1)
	form.Alerts[1].Address = "https://hooks.example/changed"
	form.AddAlert()
	form.Alerts[2].Address = "https://hooks.example/added"
	form.Schedule.Timezone = "UTC"

	_, err := form.Apply(untilEdited{t.Context(), editor}, editor)
	if want := strings.Replace(teas, "title:", "name:", 1); !errors.Is(err, context.Canceled) || editor.Text() != want {
		t.Errorf("got %v and\n%s\nwant only the first change", err, editor.Text())
	}
}

func TestAMistakeIsNamedAndChangesNothing(t *testing.T) {
	note := Column{Key: "note"}.Control()
	for _, c := range []struct {
		control, want string
		change        func(*Form)
	}{
		{note, "Give this column a name", func(f *Form) { f.Column("note").Name = " \t" }},
		{note, "Another column is called “origin”", func(f *Form) { f.Column("note").Name = "origin " }},
		{TimezoneControl, "no time zone", func(f *Form) { f.Schedule.Timezone = "Mars" }},
		{ScheduleControl, "", func(f *Form) { f.Schedule.Repeat, f.Schedule.Hours = schedule.Hours, "often" }},
		{"alert-2", "A variable cannot be named here", func(f *Form) { f.Alerts[1].Address = "https://hooks.example/${TEA_HOOK}" }},
		{"alert-2", "not a webhook's address", func(f *Form) { f.Alerts[1].Address = "ada@example.com" }},
		{"alert-2", "Choose when", func(f *Form) { f.Alerts[1].Events = nil }},
		{"alert-2", "not a number", func(f *Form) { f.Alerts[1].Watches = []Watch{{"link", Drops, "5", ""}} }},
		{"alert-2", "not a percentage", func(f *Form) { f.Alerts[1].Watches = []Watch{{"price", Drops, "lots", ""}} }},
	} {
		editor, form := open(t, teas)
		c.change(&form)
		mistakes := apply(t, form, editor).Mistakes
		if got := mistakes[c.control]; len(mistakes) != 1 || got == "" || !strings.Contains(got, c.want) || editor.Text() != teas {
			t.Errorf("want %q at %s, got %q and\n%s", c.want, c.control, mistakes, editor.Text())
		}
	}
}

func TestNeededColumns(t *testing.T) {
	editor, form := open(t, teas)
	for key, want := range map[string]string{"link": "tells one record from another", "price": "an alert watches", "origin": "last column", "note": "<nil>"} {
		if got := fmt.Sprint(form.WhyNeeded(*form.Column(key), editor.AsWritten())); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", key, got, want)
		}
	}
}

func TestMergeKeepsBothSidesChanges(t *testing.T) {
	_, original := open(t, teas)
	_, form := open(t, teas)
	form.Column("title").Name, form.Column("note").Name = "name", "remark"
	form.Add(transform.Field{Name: "stock", CSS: ".stock"}, false)
	form.Alerts[1].Events = []profile.Event{profile.NewRecords}
	form.AddAlert()
	form.Alerts[2].Address = "https://hooks.example/mine"

	editor, current := open(t, strings.NewReplacer("  note: .note\n", "  stock: b\n", "h3 #", "{css: h3, type: html} #", "30 7", "0 9",
		"notify:\n", "notify:\n  - url: https://hooks.example/theirs\n").Replace(teas))
	if result := apply(t, form.Merge(original, current), editor); len(result.Mistakes) > 0 {
		t.Error(result.Mistakes)
	}
	for _, want := range []string{"  name: {css: h3, type: html} # the name\n", "  stock: b\n  stock_2: .stock\n", "0 9 * *",
		"example/theirs\n  - url: ${TEA_HOOK}", "example/2\n    when: [new]\n  - url: https://hooks.example/mine\n"} {
		if !strings.Contains(editor.Text(), want) {
			t.Errorf("no %q in\n%s", want, editor.Text())
		}
	}
}

func TestMergeAddsNothingTwice(t *testing.T) {
	_, original := open(t, teas)
	editor, form := open(t, teas)
	form.Column("title").Name = "name"
	form.Add(transform.Field{Name: "stock", CSS: ".stock"}, false)
	form.AddAlert()
	form.Alerts[2].Address = "https://hooks.example/mine"
	apply(t, form, editor)

	again, current := open(t, editor.Text())
	if apply(t, form.Merge(original, current), again); again.Text() != editor.Text() {
		t.Errorf("saving again has made\n%s", again.Text())
	}
}

func TestAnyNamesAndOrderReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names := []string{"title", "link", "price", "note", "origin", "true", "a: b", "${TEA_HOOK}", "#1", "<b>", "çay"}
	for range 40 {
		editor, form := open(t, teas)
		for i, name := range random.Perm(len(names))[:len(form.Columns)] {
			form.Columns[i].Name = names[name]
		}
		for range 3 {
			form.Move(form.Columns[random.IntN(len(form.Columns))].Key, 2*random.IntN(2)-1)
		}
		result := apply(t, form, editor)
		_, saved := open(t, editor.Text())
		if len(result.Mistakes) > 0 || !slices.EqualFunc(form.Columns, saved.Columns, func(a, b Column) bool { return a.Name == b.Name && a.Type == b.Type }) {
			t.Fatalf("%+v gave %q and\n%s", form.Columns, result.Mistakes, editor.Text())
		}
	}
}

func TestProposeName(t *testing.T) {
	for address, want := range map[string]string{
		"https://www.Shop.example/teas/page-2.html?sort=new": "shop-teas",
		"https://jobs.acme.example/en-gb/":                   "jobs-acme",
		"https://shop.example/%C3%A7ay":                      "shop-çay",
		"http://127.0.0.1:8080/":                             "site",
		"https://taken.example/index.php":                    "taken-2",
	} {
		if got := ProposeName(address, func(name string) bool { return name == "taken" }); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}

func TestAPlaceThatGivesLinksShowsAsALinkAndIsLeftAlone(t *testing.T) {
	const text = `url: https://shop.example/teas
fields:
  link: {place: a@href}
  number: {place: a@href, regex: '\d+'}
`
	editor, form := open(t, text)
	apply(t, form, editor)
	if form.Column("link").Type != transform.URL || form.Column("number").Type != transform.Text || editor.Text() != text {
		t.Errorf("the columns are %+v, and the text is\n%s", form.Columns, editor.Text())
	}
}
