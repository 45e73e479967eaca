package profile

import (
	"strings"
	"testing"
)

// FuzzEditor makes one edit in any valid profile. The edit is refused and leaves the text alone, or it changes only
// the value that it is meant to change. Unless it removes a field, it keeps the comments.
func FuzzEditor(f *testing.F) {
	f.Setenv("HOOK", "https://chat.example/secret")
	f.Setenv("SELECTOR", ".secret")
	const kindsOfEdit = 4
	for i, text := range randomEditSeeds {
		for kind := range uint8(kindsOfEdit) {
			f.Add(text, kind, uint8(i), awkwardTexts[i*kindsOfEdit+int(kind)])
		}
	}
	f.Fuzz(func(t *testing.T, text string, kind, which uint8, name string) {
		if strings.Contains(strings.ReplaceAll(text, "\x00", ""), "auth") {
			return // it could name any file of this machine
		}
		editor, err := NewEditor("teas.yaml", []byte(text))
		if err != nil || len(editor.site.Fields) == 0 || name == "" {
			return
		}
		before := editor.Text()
		want, _ := Parse("teas.yaml", []byte(text))
		model, field := randomEdit{want: &want}, &want.Fields[int(which)%len(want.Fields)]
		keepsComments := true
		switch old := field.Name; kind % kindsOfEdit {
		case 0:
			want.Name, err = name, editor.SetName(name)
		case 1:
			model.rename(field, name)
			err = editor.RenameField(old, name)
		case 2:
			*field, want.Fields[0] = want.Fields[0], *field
			err = editor.OrderFields(want.Fields.names(), false)
		case 3:
			model.remove(&want.Fields, old)
			keepsComments, err = false, editor.RemoveField(old)
		}
		after := editor.Text()
		if err != nil {
			if after != before {
				t.Errorf("%v, and yet the text is\n%s", err, after)
			}
			return
		}
		got, _ := Write(editor.site)
		if wanted, _ := Write(want); string(got) != string(wanted) {
			t.Errorf("the text\n%s\nmeans\n%s\nwant\n%s", after, got, wanted)
		}
		for line := range strings.Lines(before) {
			line = strings.TrimSpace(line)
			if keepsComments && strings.HasPrefix(line, "# ") && !strings.ContainsAny(line, `'"`) && !strings.Contains(after, line) {
				t.Errorf("%q is lost in\n%s", line, after)
			}
		}
	})
}
