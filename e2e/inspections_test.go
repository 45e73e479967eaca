package e2e

import (
	"net/http"
	"reflect"
	"testing"

	"github.com/tidwall/gjson"
)

func TestTheAPIInspectsAsTheCommandDoes(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	s.serve("/robots.txt", "text/plain", "User-agent: *\nDisallow: /private\n")
	s.serve("/about", "text/html", "<h1>About us</h1><p>We sell tea.</p>")
	s.HandleFunc("/gone", http.NotFound)
	u.addSite("shop", s.typedProfile())
	const inspect = "POST /api/v1/inspections"
	naming := func(address string) string { return `{"url": "` + address + `"}` }

	d := u.serve("--edit")
	got := d.submit(200, inspect, naming(s.list))
	want := u.run(0, "inspect", s.list, "--json").stdout.String()
	if !reflect.DeepEqual(got.Value(), gjson.Parse(want).Value()) || got.Get("records.#").Int() == 0 {
		t.Errorf("the API answers %s\nand the command writes %s", got.text, want)
	}
	for _, body := range []string{"", "[]", `{"address": "x"}`, `{"url": "x", "list": -1}`, naming("profiles/shop.yaml"), naming("file:///teas.html")} {
		d.submit(400, inspect, body)
	}
	d.submit(422, inspect, naming(s.url+"/about"))
	d.submit(422, inspect, naming(s.url+"/private"))
	d.submit(422, inspect, `{"url": "`+s.list+`", "list": 9}`)
	d.submit(502, inspect, naming(s.url+"/gone"))
	if asked := s.asked("/private"); len(asked) > 0 {
		t.Errorf("robots.txt forbids %s", asked)
	}
	d.stop()
	u.serve().submit(403, inspect, naming(s.list))
}
