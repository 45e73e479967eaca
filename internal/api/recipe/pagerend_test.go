package recipe_test

import (
	"net/http"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

func TestTheEndOfPostedPages(t *testing.T) {
	const (
		hats    = `<ul><li><a href=/1>Felt hat</a><li><a href=/2>Straw hat</a></ul>`
		next    = `<a href="javascript:go(2)">Next</a>`
		failure = "" // stands for status 500
	)
	for name, c := range map[string]struct {
		pages   []string
		isError bool // what the last page gives; otherwise it is a batch without records
	}{
		"a failure after the pager has ended":       {[]string{hats + next, hats, failure}, false},
		"no cards after the pager has ended":        {[]string{hats + next, hats, "<p>Oops"}, false},
		"no cards, beside a Next that stays":        {[]string{hats + next, hats + next, next}, false},
		"a failure where the pager leads on":        {[]string{hats + next, hats + next, failure}, true},
		"no cards and no pager, where it leads on":  {[]string{hats + next, hats + next, "<p>Oops"}, true},
		"a failure, with a pager that is not known": {[]string{hats, hats, failure}, true},
	} {
		r := recipe.Recipe{
			Request:  message.Request{Method: http.MethodPost, URL: "https://shop.test/hats", Body: "page=1"},
			Counters: []recipe.Counter{{At: "body.page", By: recipe.ByPage, Start: 1}},
			Reading:  recipe.Reading{Cards: &cards.Layout{Card: "li"}},
		}
		var at recipe.Position
		for i, page := range c.pages {
			response := message.Response{URL: r.URL, Status: http.StatusOK, Body: []byte("<html><body><form method=post>" + page + "</form></body></html>")}
			if page == failure {
				response.Status = http.StatusInternalServerError
			}
			batch, err := r.Read(at, response)
			if i < len(c.pages)-1 {
				at = *batch.Next
			} else if (err != nil) != c.isError || len(batch.Records) > 0 {
				t.Errorf("%s: %d records (%v)", name, len(batch.Records), err)
			}
		}
	}
}

func TestThePagerEndsPagesThatPostTheirState(t *testing.T) {
	r := recipe.Recipe{
		Request: message.Request{Method: http.MethodPost, URL: "https://shop.test/hats", Body: "state=a"},
		Carried: []recipe.Carry{{At: "body.state", From: "html.state"}},
		Reading: recipe.Reading{Cards: &cards.Layout{Card: "li"}},
	}
	const hats, next = `<ul><li><a href=/1>Felt hat</a><li><a href=/2>Straw hat</a></ul>`, `<button>Next</button>`
	for second, hasEnded := range map[string]bool{hats: true, hats + next: false} {
		var batch recipe.Batch
		var err error
		at := new(recipe.Position)
		for _, page := range []string{hats + next, second, "<p>Hats</p>" + next} {
			batch, err = r.Read(*at, message.Response{URL: r.URL, Status: http.StatusOK, Body: []byte(page + `<input name=state value=b>`)})
			at = batch.Next
		}
		if (err == nil && batch.Claim == recipe.NoMore) != hasEnded || (err == nil) != hasEnded {
			t.Errorf("after %s: the claim is %d (%v)", second, batch.Claim, err)
		}
	}
}
