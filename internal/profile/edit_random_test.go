package profile

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// In these profiles, a comment that names a field in angle brackets belongs to that field. One with "alert" or "page"
// belongs to an entry of notify or to detail. All others must never go.
var randomEditSeeds = []string{`# the head
url: https://shop.example/teas   # the address

key: a # the key
fields: # the columns
  # above <a>
  a: h2   # behind <a>

  # a loose remark

  b: &money # behind <b>
    # inside <b>
    css: "${SELECTOR}"
    type: money
    # below <b>
  # above <c>
  c: {<<: *money, css: .old} # behind <c>
  'd: ${x}': *money
  e: >- # behind <e>
    div
    p
track: [a, b, c, 'd: $${x}'] # tracked
notify:
# first alert
- url: ${HOOK} # its address, alert
  when: &wanted
    - new
    - field: b
    - {field: c}
- {url: 'https://chat.example/1', when: *wanted} # second alert
# the foot
`, `---
url: &address https://shop.example/teas
schedule: '@daily' # nightly
fields: {
  # above <a>
  a: &title h2, # behind <a>
  b: {attr: href, map: {y: 'https://shop.example/', x: }}, # behind <b>
  c: $.price # behind <c>
}
detail: # each page
  follow: b
  fields:
    d: *title # behind <d> on the page
    e:
      <<: {css: p, all: true}
track:
  - a
  - d
notify: [{when: [broken, field: d], url: *address}]`,
	`{url: "https://shop.example/teas", fields: {<<: {a: h2, b: h3}, "c": {css: p}, d: '${SELECTOR}'}, detail: auto, track: a} # the end`,
	`url: https://shop.example/teas
detail: auto # each page
notify:
  - when: [missed]
    url: https://chat.example/1
fields:
    ? a
    : h2
    b: !!str h3 # behind <b>`,
}

var awkwardTexts = []string{
	"price", "name", "css", "true", "null", "12", "~", "a: b", "a #b", "#a", "${HOOK}", "$${x}", "${", "it's", `"q"`, "[x]", "{y}", "a, b",
	"*a", "&a", "- a", "? a", "!t", "é ü 茶", " padded ", "“curly”", "%", "|", "---", `back\slash`, strings.Repeat("long ", 40),
}

func TestRandomEditsGiveTheExpectedProfileAndKeepComments(t *testing.T) {
	t.Setenv("HOOK", "https://chat.example/secret")
	t.Setenv("SELECTOR", ".secret")
	const rounds, editsPerRound = 60, 8
	for seed := range uint64(rounds) {
		random := rand.New(rand.NewPCG(seed, 0))
		ending := pickOne(random, "\n", "\r\n")
		editor, err := NewEditor("teas.yaml", []byte(strings.ReplaceAll(randomEditSeeds[int(seed)%len(randomEditSeeds)], "\n", ending)))
		if err != nil {
			t.Fatal(err)
		}
		owners := map[string]string{"a": "a", "b": "b", "c": "c", "d": "d", "e": "e"} // today's name, by the name in the comments
		for range editsPerRound {
			before := editor.Text()
			want, _ := Parse("teas.yaml", []byte(before))
			edit := randomEdit{random, editor, &want, owners}
			what, isRefused, err := edit.apply()
			after := editor.Text()
			fail := func(format string, args ...any) {
				t.Helper()
				t.Fatalf("seed %d, %s: %s\n--- before\n%s\n--- after\n%s", seed, what, fmt.Sprintf(format, args...), before, after)
			}
			if isRefused != (err != nil) || isRefused && after != before {
				fail("error %v; want a refusal: %t", err, isRefused)
			} else if isRefused {
				continue
			}
			got, _ := Parse("teas.yaml", []byte(after))
			gotText, _ := Write(got)
			if wantText, err := Write(want); err != nil || string(gotText) != string(wantText) {
				fail("want %v\n%s", err, wantText)
			}
			if strings.Contains(after, "secret") || strings.ContainsAny(strings.ReplaceAll(after, ending, ""), "\r\n") && strings.Contains(before, "\n") {
				fail("a variable's value or another line ending was written")
			}
			for _, comment := range commentPattern.FindAllString(before, -1) {
				if !strings.Contains(after, comment) && !edit.mayLose(comment, what) {
					fail("lost %q", comment)
				}
			}
			if now := aboveA.FindStringSubmatch(after); now != nil && strings.HasPrefix(what, "order") && now[1] != aboveA.FindStringSubmatch(before)[1] {
				fail("a comment has left its field")
			}
		}
	}
}

var (
	commentPattern = regexp.MustCompile(`# [^\r\n]*`)
	commentOwner   = regexp.MustCompile(`<(\w)>`)
	aboveA         = regexp.MustCompile(`# above <a>\s+([^\r\n]*)`)
)

func pickOne[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// A randomEdit makes the same change through an editor and in the profile that is wanted.
type randomEdit struct {
	random *rand.Rand
	editor *Editor
	want   *Profile
	owners map[string]string
}

func (r randomEdit) mayLose(comment, what string) bool {
	if owner := commentOwner.FindStringSubmatch(comment); owner != nil {
		if !slices.Contains(r.names(), r.owners[owner[1]]) {
			return true
		}
	}
	return strings.Contains(comment, "alert") && strings.HasPrefix(what, "remove alert") || strings.Contains(comment, "page") && r.want.Detail == nil
}

func (r randomEdit) names() []string {
	if r.want.Detail == nil {
		return r.want.Fields.names()
	}
	return slices.Concat(r.want.Fields, r.want.Detail.Fields).names()
}

func (r randomEdit) apply() (what string, isRefused bool, err error) {
	want, editor := r.want, r.editor
	fields, isDetail := &want.Fields, want.Detail != nil && len(want.Detail.Fields) > 0 && r.random.IntN(3) == 0
	if isDetail {
		fields = &want.Detail.Fields
	}
	field, text := &(*fields)[r.random.IntN(len(*fields))], pickOne(r.random, awkwardTexts...)
	name, isTaken := field.Name, slices.Contains(r.names(), text)
	switch r.random.IntN(11) {
	case 0, 1:
		isRefused = isTaken && text != name
		if !isRefused {
			r.rename(field, text)
		}
		return "rename " + name + " to " + text, isRefused, editor.RenameField(name, text)
	case 2:
		return "remove " + name, !r.remove(fields, name), editor.RemoveField(name)
	case 3:
		added := transform.Field{Name: text, CSS: pickOne(r.random, "#id", "a[href='${x}']", "p, b"), Type: pickOne(r.random, "", transform.URL)}
		*fields = append(*fields, added)
		return "add " + text, isTaken, editor.AddField(added, isDetail)
	case 4, 5:
		r.random.Shuffle(len(*fields), func(i, j int) { (*fields)[i], (*fields)[j] = (*fields)[j], (*fields)[i] })
		return fmt.Sprint("order ", fields.names()), false, editor.OrderFields(fields.names(), isDetail)
	case 6:
		field.Type = pickOne(r.random, "", transform.URL)
		return "retype " + name, false, editor.SetFieldType(name, cmp.Or(field.Type, transform.Text))
	case 7:
		want.Name, want.Paused, want.Schedule = text, !want.Paused, pickOne(r.random, "", "*/5 * * * *", "@every 2h")
		return "settings " + text, false, cmp.Or(editor.SetName(text), editor.SetPaused(want.Paused), editor.SetSchedule(want.Schedule, ""))
	case 8:
		if want.Detail != nil && len(want.Detail.Fields) > 0 || isTaken {
			return "nothing", false, nil
		}
		want.Detail = &Detail{Follow: name, Fields: Fields{{Name: text, CSS: "#more"}}}
		return "detail " + text, false, editor.SetDetail(want.Detail)
	}
	return r.changeAlerts(text)
}

func (r randomEdit) changeAlerts(text string) (what string, isRefused bool, err error) {
	hook := Webhook{URL: "https://chat.example/?to=" + text, Format: pickOne(r.random, "", "slack"), Once: r.random.IntN(2) == 0}
	for _, event := range []Event{Broken, Missed, NewRecords} {
		if r.random.IntN(2) == 0 {
			hook.When = append(hook.When, Trigger{Event: event})
		}
	}
	switch i := r.random.IntN(len(r.want.Notify) + 1); {
	case i == len(r.want.Notify):
		r.want.Notify = append(r.want.Notify, hook)
		return "add alert", false, r.editor.AddWebhook(hook)
	case r.random.IntN(2) == 0:
		r.want.Notify = slices.Delete(r.want.Notify, i, i+1)
		return fmt.Sprint("remove alert ", i), false, r.editor.RemoveWebhook(i)
	default:
		r.want.Notify[i].When, r.want.Notify[i].Format, r.want.Notify[i].Once = hook.When, hook.Format, hook.Once
		hook.URL = r.editor.AsWritten().Notify[i].URL
		return fmt.Sprint("change alert ", i, hook), false, r.editor.SetWebhook(i, hook)
	}
}

func (r randomEdit) rename(field *transform.Field, to string) {
	from := field.Name
	rename := func(name *string) {
		if *name == from {
			*name = to
		}
	}
	field.Name = to
	for _, names := range []Strings{r.want.Key, r.want.Track} {
		for i := range names {
			rename(&names[i])
		}
	}
	for _, hook := range r.want.Notify {
		for i := range hook.When {
			rename(&hook.When[i].Field)
		}
	}
	if r.want.Detail != nil {
		rename(&r.want.Detail.Follow)
	}
	for inComment, name := range r.owners {
		rename(&name)
		r.owners[inComment] = name
	}
}

// remove reports whether the field can be removed.
func (r randomEdit) remove(fields *Fields, name string) bool {
	want := r.want
	isNeeded := slices.Contains(want.Key, name) || want.Detail != nil && want.Detail.Follow == name
	*fields = slices.DeleteFunc(*fields, func(f transform.Field) bool { return f.Name == name })
	want.Track = slices.DeleteFunc(want.Track, func(tracked string) bool { return tracked == name })
	for i, hook := range want.Notify {
		want.Notify[i].When = slices.DeleteFunc(hook.When, func(t Trigger) bool { return t.Field == name })
		isNeeded = isNeeded || len(hook.When) > 0 && len(want.Notify[i].When) == 0
	}
	if want.Detail != nil && fields == &want.Detail.Fields && len(*fields) == 0 {
		want.Detail = nil
	}
	return !isNeeded && len(want.Fields) > 0
}
