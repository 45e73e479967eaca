package profile

import (
	"cmp"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/records/transform"
)

const formHead = "# Teas\nurl: https://shop.example/teas\n"

func editorFor(t *testing.T, text string) *Editor {
	t.Helper()
	t.Setenv("HOOK", "https://chat.example/secret")
	t.Setenv("MARGIN", "5%")
	t.Setenv("NAME", "a")
	editor, err := NewEditor("teas.yaml", []byte(formHead+text))
	if err != nil {
		t.Fatal(err)
	}
	return editor
}

func TestAFormsEditsAreWrittenAsAPersonWould(t *testing.T) {
	for name, c := range map[string]struct {
		before string
		edit   func(*Editor) error
		after  string
	}{
		"order": {
			"fields:\n  # first\n  a: h2   # one\n\n  b:\n    css: p\n    # type: int\n  c: i\n# the end\n",
			func(e *Editor) error { return e.OrderFields([]string{"b", "c", "a"}, false) },
			"fields:\n  b:\n    css: p\n    # type: int\n\n  c: i\n  # first\n  a: h2   # one\n# the end\n",
		},
		"order with an anchor": {
			"fields:\n  a: &p {css: h2}\n  b: *p\n  c: *p\n",
			func(e *Editor) error { return e.OrderFields([]string{"b", "a", "c"}, false) },
			"fields:\n  b: {css: h2}\n  a: &p {css: h2}\n  c: *p\n",
		},
		"rename": {
			"key: a\nfields:\n  a: h2 # one\ntrack: [a]\n",
			func(e *Editor) error { return e.RenameField("a", "${HOOK}") },
			"key: $${HOOK}\nfields:\n  ${HOOK}: h2 # one\ntrack: ['$${HOOK}']\n",
		},
		"remove": {
			"fields:\n  a: h2\n  # second\n  b: p # two\n  c: i\ntrack: [a, b]\n",
			func(e *Editor) error { return e.RemoveField("b") },
			"fields:\n  a: h2\n  c: i\ntrack: [a]\n",
		},
		"retype": {
			"fields:\n  a: ${NAME} # one\n  b: >- # two\n    p\n",
			func(e *Editor) error {
				return cmp.Or(e.SetFieldType("a", transform.Money), e.SetFieldType("b", transform.Int))
			},
			"fields:\n  a: {css: '${NAME}', type: money} # one\n  b: {css: p, type: int} # two\n",
		},
		"detail": {
			"detail: auto # too\n",
			func(e *Editor) error { return e.AddField(transform.Field{Name: "b", CSS: "#b"}, true) },
			"detail: # too\n  fields:\n    b: '#b'\n",
		},
		"no detail": {
			"fields: {a: h2}\ndetail:\n  fields: {b: p}\ntrack: [a, b]\n",
			func(e *Editor) error { return e.SetDetail(nil) },
			"fields: {a: h2}\ntrack: [a]\n",
		},
		"pause and resume": {
			"\n# delay: 2s\n",
			func(e *Editor) error { return cmp.Or(e.SetPaused(true), e.SetPaused(true), e.SetPaused(false)) },
			"\n# delay: 2s\n",
		},
		"settings": {
			"schedule: '@daily' # nightly\ntimezone: UTC\n",
			func(e *Editor) error {
				return cmp.Or(e.SetSchedule("30 7 * * *", ""), e.SetFiles("${HOOK}"), e.SetKey([]string{"a", "b"}))
			},
			"schedule: '30 7 * * *' # nightly\nfiles: $${HOOK}\nkey: [a, b]\n",
		},
		"a new alert": {
			"",
			func(e *Editor) error {
				margin, err := ParseMargin(" 2.5 ")
				return cmp.Or(err, e.AddWebhook(Webhook{URL: "https://chat.example/", When: []Trigger{{Event: Broken}, {Field: "a", Drop: margin}}}))
			},
			"notify:\n  - url: https://chat.example/\n    when: [broken, {field: a, drop: 2.5%}]\n",
		},
		"an alert with variables": {
			"notify:\n  - url: ${HOOK}\n    when:\n      - new # noisy\n      - {field: a, drop: '${MARGIN}'} # cheap\n",
			func(e *Editor) error {
				hook := e.AsWritten().Notify[0]
				hook.When = append(hook.When[1:], Trigger{Event: Missed})
				return e.SetWebhook(0, hook)
			},
			"notify:\n  - url: ${HOOK}\n    when:\n      - {field: a, drop: '${MARGIN}'} # cheap\n      - missed\n",
		},
	} {
		editor := editorFor(t, c.before)
		if err := c.edit(editor); err != nil || editor.Text() != formHead+c.after {
			t.Errorf("%s: %v; got\n%s\nwant\n%s", name, err, editor.Text(), formHead+c.after)
		}
	}
}

func TestARefusedEditSaysWhyAndChangesNothing(t *testing.T) {
	const text = "key: ${NAME}\nfields: {a: h2, b: p, c: i}\ndetail: {follow: b}\nnotify: [{url: '${HOOK}', when: [{field: c}]}]\n"
	editor := editorFor(t, text)
	for want, err := range map[string]error{
		"tells the records apart":    editor.RemoveField("a"),
		"each record's own page":     editor.RemoveField("b"),
		"an alert watches only c":    editor.RemoveField("c"),
		"there is no field d":        editor.RemoveField("d"),
		"key names a":                editor.RenameField("a", "id"),
		"there is already a field c": editor.RenameField("b", "c"),
		"cannot be blank":            editor.RenameField("b", " "),
		"each field once":            editor.OrderFields([]string{"a", "a", "b"}, false),
		"does not have five fields":  editor.SetSchedule("often", ""),
		"edit the profile as YAML":   editor.SetWebhook(0, Webhook{URL: "${HOOK}/more"}),
		"starts with https://":       editor.AddWebhook(Webhook{URL: "${HOOK}"}),
		"no entry 2":                 editor.RemoveWebhook(1),
	} {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if editor.Text() != formHead+text {
		t.Errorf("the file has become\n%s", editor.Text())
	}
}
