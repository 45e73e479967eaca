package fields_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/fields"
)

// randomCard returns markup in which each w stands for a word. The same seed gives the same template;
// variation drops and repeats its parts, as a site does from card to card.
func randomCard(template, variation *rand.Rand, depth int) string {
	tags := []string{"div", "p", "span", "b", "h3", "li", "dd", "dt", "del", `a href="/w"`, "div class=box", "span class=badge", "span class=match", `p class="x y"`, "p class=x", "dl"}
	texts := []string{"w", "w w", "w, w", "Size: w", " | ", "<br>", " · ", "by ", "£5 w", strings.Repeat("w ", 20), `<img src="/w.jpg">`,
		`<i class="fa fa-eye"></i>`, "3 rooms", "<b>4</b> votes", "★★☆", "3 May 2024", "(", ")", "12<sup>50</sup>"}
	var card strings.Builder
	for range 1 + template.IntN(4) {
		part := " " + texts[template.IntN(len(texts))] + " "
		if tag := tags[template.IntN(len(tags))]; depth > 0 && template.IntN(3) > 0 {
			part = "<" + tag + ">" + randomCard(template, variation, depth-1) + "</" + strings.Fields(tag)[0] + ">"
		}
		card.WriteString(strings.Repeat(part, []int{0, 1, 1, 1, 1, 1, 2}[variation.IntN(7)]))
	}
	return card.String()
}

func TestNoWordIsLost(t *testing.T) {
	placeholder, word := regexp.MustCompile(`\bw\b`), regexp.MustCompile(`word\d+z`)
	for seed := range uint64(150) {
		var markups []string
		words := 0
		for i := range uint64(8) {
			card := randomCard(rand.New(rand.NewPCG(seed, 0)), rand.New(rand.NewPCG(seed, i+1)), 3)
			markups = append(markups, "<section class=card>"+placeholder.ReplaceAllStringFunc(card, func(string) string {
				words++
				return fmt.Sprintf("word%dz", words)
			})+"</section>")
		}
		cards := parseCards(strings.Join(markups, ""))
		layout := fields.Learn(nil, cards[:5], headingOf) // the other cards come later
		for i, card := range cards {
			row := read(&layout, card)
			for _, want := range word.FindAllString(markups[i], -1) {
				if !strings.Contains(row, want) {
					t.Fatalf("seed %d, card %d: %s is not in\n%s\n%s\n%v", seed, i, want, row, markups[i], layout)
				}
			}
		}
		for _, field := range layout {
			if places, err := fields.ParsePlaces(field.Place); field.Name != "" && (err != nil || places[0] != field.Place) {
				t.Fatalf("seed %d: %q is read as %q, %v", seed, field.Place, places, err)
			}
		}
	}
}

// anyMarkup has a piece for each rule that looks at a tag, a class or a text.
var anyMarkup = strings.Split(`<div>|</div>|<p>|</p>|<span class=badge>|<span class="stars rating">|</span>|<b>|</b>|<em>|<del>|<sup>|<h3>|</h3>|<li>|<ul class=tags>|`+
	`<dl>|<dt>|<dd>|<table><tr>|<td h=size>|<th>|<a href="/users/#">|<a href="javascript:">|<a class=btn href="/cart?add=#">|</a>|<button>|<button disabled>|</button>|`+
	`<i class="fa fa-eye"></i>|<svg aria-label=star></svg>|<img src="/#.jpg" alt="Hat #">|<img src=/icon.png>|<input type=checkbox disabled>|<label>|<time>|<br>|`+
	`<span class=sr-only>|<span title="Hat of felt">|Hat #|Hat ...|by |Size:|Size: #|£#|#|# votes|# May 2024| · | - |:|★★☆|✓|Read more|`+strings.Repeat("word ", 30), "|")

func FuzzLearn(f *testing.F) {
	for seed := range uint64(200) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		pieces := make([]string, 1+random.IntN(25))
		for i := range pieces {
			pieces[i] = anyMarkup[random.IntN(len(anyMarkup))]
		}
		var cards []*html.Node
		for i := range 6 {
			kept := slices.DeleteFunc(slices.Clone(pieces), func(string) bool { return random.IntN(8) == 0 })
			root := []string{"<div class=card>", `<a class=card href="/#">`, "<button class=card>", "<table><tr class=card><td>"}[seed%4]
			cards = append(cards, parseCards(strings.ReplaceAll(root+strings.Join(kept, ""), "#", strconv.Itoa(i+1)))[0])
		}
		layout := fields.Learn(nil, cards[:4], headingOf)
		for _, card := range cards {
			var cells []fields.Cell
			cells, layout = fields.ReadAll(card, layout, headingOf)
			for _, cell := range cells {
				if cell.Name == "" || len(cell.Values) == 0 || cell.Values[0].Text == "" {
					t.Fatalf("%q gives the cell %+v", pieces, cell)
				}
			}
		}
	})
}
