package preview

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/jpeg"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/suggest"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
)

func (s *shop) picture(l *Look) image.Image {
	s.Helper()
	if l.Picture == nil {
		s.Fatal(l.NoPicture)
	}
	picture, err := jpeg.Decode(bytes.NewReader(l.Picture.Image))
	if s.must(err); picture.Bounds().Size() != image.Pt(l.Picture.Width, l.Picture.Height) {
		s.Fatalf("the picture is %v, and said to be %d high", picture.Bounds(), l.Picture.Height)
	}
	return picture
}

// fills reports whether a colour is just inside two opposite corners of a box, and not just left of it.
func fills(picture image.Image, box Box, want color.RGBA) bool {
	isAt := func(x, y int) bool {
		got := color.RGBAModel.Convert(picture.At(x, y)).(color.RGBA)
		near := func(a, b uint8) bool { return max(a, b)-min(a, b) < 24 }
		return near(got.R, want.R) && near(got.G, want.G) && near(got.B, want.B)
	}
	const inset = 4
	return isAt(box.X+inset, box.Y+inset) && isAt(box.X+box.Width-inset, box.Y+box.Height-inset) && !isAt(box.X-inset, box.Y+inset)
}

func (s *shop) pickOf(picks []Pick, kind Kind, text string) Pick {
	s.Helper()
	at := slices.IndexFunc(picks, func(p Pick) bool { return p.Kind == kind && strings.HasSuffix(p.Text, text) })
	if at < 0 {
		s.Fatalf("no %s of %+v is %q", kind, picks, text)
	}
	return picks[at]
}

func TestAListIsPicturedPickedFromAndRun(t *testing.T) {
	for path, how := range map[string]string{"/scrolling": "API", "/paged": "HTML", "/framed": "browser"} {
		t.Run(how, func(t *testing.T) {
			s := newShop(t, browser.Options{})
			l := s.lookAt(path)
			picture, site := s.picture(l), l.Draft.Profile
			if told := s.rows(l, site).How; !strings.Contains(told, how) || len(l.Lists[0].Cards) < 4 {
				t.Fatalf("%s: %+v", told, l.Lists)
			}
			picks := l.Picks(site)
			price, photo := s.pickOf(picks, suggest.Text, "€3.50"), s.pickOf(picks, suggest.Image, "/img/100.png")
			for i := range 4 {
				if !fills(picture, l.Lists[0].Cards[i], cardColour) || !fills(picture, price.Spots[i].Box, priceColour) || !fills(picture, photo.Spots[i].Box, imageColour) {
					t.Errorf("card %d is not at %v, its price at %v or its image at %v", i, l.Lists[0].Cards[i], price.Spots[i], photo.Spots[i])
				}
			}
			title, button := s.pickOf(picks, suggest.Text, "Sencha harvest A"), s.pickOf(picks, suggest.Text, "Add to basket")
			if shelf := s.pickOf(picks, suggest.Text, "oak").Spots[0].Box; shelf.Width > l.Lists[0].Cards[0].Width/4 {
				t.Errorf("a word of three letters is at %v", shelf)
			}
			if price.Column == "" || title.Column == "" || button.Column != "" || button.Field.Name != "buy" || price.Field.Type != transform.Money {
				t.Errorf("the picks are %+v", picks)
			}

			for _, pick := range picks {
				field := l.Picks(site)[pick.Number-1].Field
				asShown := field
				if asShown.Type != transform.URL {
					asShown.Type = ""
				}
				alone := site
				alone.Fields = profile.Fields{asShown}
				rows := s.rows(l, alone).Rows
				for i, spot := range pick.Spots {
					if got := gjson.Get(rows[i], field.Name).Str; got != spot.Text {
						t.Errorf("%+v gives %q for the spot %q", field, got, spot.Text)
					}
				}
				site.Fields = append(slices.Clip(site.Fields), field)
			}
			if at := slices.IndexFunc(l.Picks(site), func(p Pick) bool { return p.Column == "" }); at >= 0 {
				t.Errorf("%+v is no column once it has been added", picks[at])
			}
			// The shelf is not in the API's objects.
			table := s.checkRowsAreStored(l, site)
			if (how == "API") != strings.Contains(strings.Join(table.Notes, ""), "in a browser") || strings.Contains(table.How, "browser") == (how == "HTML") {
				t.Errorf("the table says %q, with the notes %q", table.How, table.Notes)
			}
			if how == "API" {
				site = l.Draft.Profile
				site.Name, site.Fields = "bound", append(slices.Clip(site.Fields), transform.Field{Name: "cost", CSS: price.Field.CSS, Place: price.Field.Place})
				if table := s.checkRowsAreStored(l, site); table.Notes != nil || gjson.Get(table.Rows[1], "[cost,stock]").Raw != `["€4.50",7]` {
					t.Errorf("a price that follows from the API's object gives %+v", table)
				}
			}
		})
	}
}

func TestAnotherListIsTakenWithNoRequest(t *testing.T) {
	s := newShop(t, browser.Options{})
	first := s.lookAt("/two")
	before := s.requests.Load()
	second := first.Switch(2)
	if second == nil || s.requests.Load() != before || first.Lists[1].Taken || !second.Lists[1].Taken || first.Switch(9) != nil {
		t.Fatalf("the lists are %+v, and the second's look is %+v", first.Lists, second)
	}
	if list := second.Lists[1]; list.Sample != "The spring harvest is in" || len(list.Cards) != 4 || !fills(s.picture(second), list.Cards[3], newsColour) {
		t.Errorf("the second list is %+v", list)
	}
	s.pickOf(second.Picks(second.Draft.Profile), suggest.Text, "2024-05-10")
	if rows := s.checkRowsAreStored(second, second.Draft.Profile).Rows; len(rows) != 4 {
		t.Errorf("its rows are %s", rows)
	}

	noList, err := Take(t.Context(), s.engine, jobFor(profile.ForAddress(s.url+"/about")), func(Progress) {})
	if cause.Of(err) != cause.NoList || hint.Of(err) == "" || noList == nil || s.picture(noList) == nil {
		t.Errorf("a page with no list gives %+v and %v", noList, err)
	}
}

func TestADraftKeepsWhatCardsAddToAScriptsData(t *testing.T) {
	s := newShop(t, browser.Options{})
	var inspection discover.Inspection
	s.must(s.engine.WithFinder(t.Context(), jobFor(profile.ForAddress(s.url+"/embedded")), func(ctx context.Context, finder *discover.Finder) (err error) {
		inspection, _, err = Inspect(ctx, finder, nil)
		return err
	}))
	draft := NewDraft(profile.ForAddress(s.url+"/embedded"), inspection)
	if _, rows := s.run(s.saved(draft.Profile)); draft.Omitted != nil || !strings.Contains(rows[0], `"stock":0`) || !strings.Contains(rows[0], "/tea/100") {
		t.Errorf("the draft leaves out %q, and gives %s", draft.Omitted, rows[0])
	}
}

func TestAnAddressWithDataHasNoPictureAndTakesEitherList(t *testing.T) {
	s := newShop(t, noChrome)
	job := jobFor(profile.ForAddress(s.url + "/both.json"))
	first := s.look(job)
	if first.Picture != nil || !strings.Contains(first.NoPicture, "data") || len(first.Lists) != 2 || first.Switch(2) != nil {
		t.Fatalf("the look is %+v", first)
	}
	s.checkRowsAreStored(first, first.Draft.Profile)
	job.List, job.Site.Name = 2, "shops"
	second := s.look(job)
	if rows := s.checkRowsAreStored(second, second.Draft.Profile).Rows; rows[0] != `{"city":"Leeds","code":"L1"}` {
		t.Errorf("the second list's rows are %s", rows)
	}
}
