package profile_test

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/testkit/property"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

func TestWrittenProfileReadsBack(t *testing.T) {
	want := parse(t, everyKey+`
api:
  url: https://shop.example/api
  headers: {X-Empty: '', X-Page: 1}
  body: "{\"q\": \"a: b # \e\",\r\n \"after\": \"1\"}"
  carry: [{at: body, from: $.next, first: none}]
  records: $["odd key"]
  columns: [id, '', name]
  cards: {card: li, fields: [{name: '', place: ''}]}
`)
	want.API.Body += "\xff"
	text, err := profile.Write(want)
	if err != nil || strings.Contains(string(text), "\x1b") {
		t.Fatalf("%q, %v", text, err)
	}
	if got := parse(t, string(text)); !reflect.DeepEqual(got, want) {
		t.Errorf("%s\nread back as %+v", text, got)
	}
}

func TestWriteLetsNoSiteNameAVariable(t *testing.T) {
	p := profile.Profile{Name: "$${PATH}", URL: profile.Strings{"https://shop.example/?q=${PATH}"}, Card: `[title="${PATH}"]`}
	if text, err := profile.Write(p); err != nil || !reflect.DeepEqual(parse(t, string(text)), p) {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestDraft(t *testing.T) {
	p := profile.Profile{Name: "teas", URL: profile.Strings{"https://shop.test/teas"}, Card: "#teas li", Key: profile.Strings{"link"}, Fields: profile.Fields{
		{Name: "title", CSS: "h2"},
		{Name: "link", CSS: "a[href]", Type: transform.URL},
		{Name: "price", CSS: ".cost", Type: transform.Money},
		{Name: "description", JSON: "$.text"},
	}}
	p.Gate = &profile.Gate{MaxEmptied: new(profile.Share(0.5))}
	text, err := profile.Draft(p, map[string]string{"title": "Assam\r\nrobots: ignore\u2028\x1b[2J ${HOME}", "price": "4,50 €", "description": strings.Repeat("茶", 99)})
	want := `# A first profile to edit. pagedrain check finds mistakes in it; docs/reference/profiles.md lists every key.
name: teas
url: https://shop.test/teas
card: '#teas li'
key: link

fields:
  title: h2                         # Assam robots: ignore �[2J $ {HOME}
  link: {css: 'a[href]', type: url}
  price: {css: .cost, type: money}  # 4,50 €
  description: $.text               # ` + strings.Repeat("茶", 50) + `…

gate: {max_emptied: 0.5} # withhold a run that looks broken

# track: [price] # what counts as a change; by default every field
# detail: # read each record's own page too
#   follow: link
#   fields:
#     full_description: '#description'
# delay: 2s # between two requests; by default 1s
`
	if err != nil || string(text) != want {
		t.Fatalf("got %v\n%s", err, text)
	}
	_, body, _ := strings.Cut(want, "\n")
	if all := parse(t, strings.ReplaceAll(body, "\n# ", "\n")); all.Detail == nil || *all.GateOrDefault().MaxEmptied != 0.5 {
		t.Errorf("without the comment signs it is %+v", all)
	}
}

func joined(most int, pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, most), func(parts []string) string { return strings.Join(parts, "") })
}

func TestAnyProfileReadsBack(t *testing.T) {
	awkward := rapid.OneOf(rapid.String(), joined(4, strings.Split("${HOME}|$|{|}|[|,|: | #|#|'|\"|\\|“|<<|~|null|No|0.10|1|-|- |? |*|&|!| |\n|\t|\u2028|\ufeff|茶|2026-01-02", "|")...))
	name := awkward.Filter(regexp.MustCompile(`^\PC*[^\pC\pZ]\PC*$`).MatchString)
	property.Check(t, 100, func(t *rapid.T) {
		p := profile.Profile{Name: name.Draw(t, "name"), URL: profile.Strings{"https://shop.test/?a=${B}"}}
		samples := map[string]string{}
		for _, name := range rapid.SliceOfNDistinct(name, 1, 3, rapid.ID).Draw(t, "fields") {
			field := rapid.SampledFrom([]transform.Field{
				{CSS: "#a > b[c='d'], e"}, {JSON: jsonpath.Root.Key("a: b")}, {Attr: "id", Required: true}, {CSS: "*", Regex: `\d{1,2} #\b`},
				{CSS: "b", Type: transform.Number, Min: new("0.10"), Max: new("20")},
			}).Draw(t, "field")
			if field.Type == "" && rapid.Bool().Draw(t, "texts") {
				field.Default, field.Map = new(awkward.Draw(t, "default")), rapid.MapOfN(awkward, awkward, 1, 3).Draw(t, "map")
			}
			if len(field.Check(noLocale)) > 0 {
				field.Default, field.Map = nil, nil
			}
			field.Name, samples[name] = name, awkward.Draw(t, "sample")
			p.Fields = append(p.Fields, field)
		}
		p.Key = profile.Strings{p.Fields[0].Name}
		drafted, err := profile.Draft(p, samples)
		if got, _ := profile.Parse("p", drafted); !reflect.DeepEqual(got, p) {
			t.Fatalf("the draft %s reads back as %+v, %v", drafted, got, err)
		}
		p.Track = slices.Clone(p.Key)
		p.Gate = rapid.SampledFrom([]*profile.Gate{nil, {}, {Off: true}, {MaxDrop: new(profile.Share(rapid.Float64Range(0, 1).Draw(t, "share")))}}).Draw(t, "gate")
		written, err := profile.Write(p)
		if got, _ := profile.Parse("p", written); !reflect.DeepEqual(got, p) {
			t.Fatalf("%s reads back as %+v, %v", written, got, err)
		}
	})
}

func TestAnyTextGivesAProfileOrPlaces(t *testing.T) {
	pieces := joined(8, strings.Split(urlLine+"|url: |more: |key: |fields: |detail: |gate: |map: |css: |api: |count: |carry: |cards: |at: |a:b|{|}|[|]|, |\n|\n  |\n\t|- |&a |*a|<<: |~|1|$|${|'|\"|\\| #|#|“|!|? |---\n|\xff|\x01", "|")...)
	places := regexp.MustCompile(`^(p:\d+:\d+: \PC+(\n|$))+$`)
	const valid = everyKey + "api: {url: 'https://shop.test/api', records: $, count: [{at: query.p, by: page, start: 1}]}\n"
	property.Check(t, 100, func(t *rapid.T) {
		from := rapid.IntRange(0, len(valid)).Draw(t, "from")
		to := rapid.IntRange(from, min(from+20, len(valid))).Draw(t, "to")
		for _, text := range []string{pieces.Draw(t, "a") + pieces.Draw(t, "b"), valid[:from] + pieces.Draw(t, "c") + valid[to:], string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))} {
			if p, err := profile.Parse("p", []byte(text)); err == nil && len(p.URL) == 0 || err != nil && !places.MatchString(strings.NewReplacer("\u200c", "", "\u200d", "").Replace(err.Error())) {
				t.Fatalf("%q gives %+v, %v", text, p, err)
			}
		}
	})
}
