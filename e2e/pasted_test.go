package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pagedrain/pagedrain/internal/profile"
)

func TestNoiseInAnAddressStartsNoSecondHistory(t *testing.T) {
	t.Parallel()
	s := serverRendered(t)
	// A profile with the name that the first release gave stands in for a site that it stored.
	noisy := s.list + "?utm_source=mail#top"
	for _, first := range []string{s.list, "noisy.yaml"} {
		u := newUser(t)
		u.write("noisy.yaml", fmt.Sprintf("name: %s\nurl: %q", profile.NameFor(noisy), noisy))
		site := u.drain(0, first, "--mode", "http").report().Site
		for _, spelling := range []string{noisy, "<" + s.list + "#top>\r", strings.TrimPrefix(s.list, "http://")} {
			if r := u.drain(0, spelling, "--mode", "http").completes("http").report(); r.Site != site || r.New != 0 {
				t.Errorf("after %s, %q is the site %s with %d new records, want %s", first, spelling, r.Site, r.New, site)
			}
			u.run(0, "export", spelling).gives(products(0, stock))
		}
	}
}

func TestInspectReadsAnArchiveOfAPage(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	markup := strings.NewReplacer("=", "=3D", "£", "=C2=A3", "><", ">=\r\n<").Replace(page(cardsOf(products(0, 5)), ""))
	u.write("saved.mhtml", "From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\ttype=\"text/html\";\r\n\tboundary=\"--part\"\r\n\r\n"+
		"----part\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\nContent-Location: https://shop.example/list\r\n\r\n"+markup+"\r\n----part--\r\n")
	got := u.run(0, "inspect", "saved.mhtml", "--json").stdout.String()
	if want := products(0, 1)[0]; !strings.Contains(got, `"price":"£`+want.Price) || !strings.Contains(got, `"url":"https://shop.example/`) {
		t.Errorf("got %s", got)
	}
	u.run(1, "inspect", u.write("other.mhtml", page(cardsOf(products(0, 5)), ""))).says("no MHTML archive")
}

func TestMistakenFilesAreRefused(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	u.run(2, "run", s.list, "-o", "x.json", "--report", u.folder+"/x.json").says("both be written")
	u.run(2, "run", s.list, "--config", u.write("large.yaml", strings.Repeat("# a comment\n", 100_000))).says("larger than 1 MiB")
	if asked := s.asked("/"); len(asked) > 0 {
		t.Errorf("the site was asked for %v", asked)
	}
}

func TestAFailureNamesItsPage(t *testing.T) {
	t.Parallel()
	s, u := serverRendered(t), newUser(t)
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if r.FormValue("page") == "4" {
			http.Error(w, "no", http.StatusBadRequest)
		}
		return r.FormValue("page") == "4"
	})
	u.drain(3, s.list, "--mode", "http").says("/list?page=4 answered 400")
	u.drain(1, s.list+"?token=abcdef0123456789&page=4", "--mode", "http").says("/list?…&page=4 answered 400")
}

func TestANullNodeBesideErrorsCostsOnlyItsRecord(t *testing.T) {
	t.Parallel()
	s, u := newShop(t), newUser(t)
	var failures atomic.Int32
	s.HandleFunc("/graphql", func(w http.ResponseWriter, r *http.Request) {
		from := number(r, "after")
		var edges []object
		answer := object{}
		for i, p := range products(from, batchSize) {
			edges = append(edges, object{"node": p})
			if from == batchSize && i == 0 && failures.Add(-1) >= 0 {
				edges[0], answer["errors"] = object{"node": nil}, []object{{"message": "timeout"}}
			}
		}
		answer["data"] = object{"edges": edges, "end": from + batchSize, "more": from+batchSize < stock}
		send(w, answer)
	})
	site := u.write("shop.yaml", "url: "+s.list+"\napi:\n  url: "+s.url+"/graphql?after=0\n  records: $.data.edges\n  unwrap: $.node\n"+
		"  carry: [{at: query.after, from: $.data.end}]\n  more: $.data.more")
	s.serve("/list", "text/html", page("", ""))
	failures.Store(100)
	u.drain(3, site).says("an error in place of 1 of its records").gives(append(products(0, batchSize), products(batchSize+1, stock)...))
	failures.Store(1)
	u.drain(0, site).completes("api")
}
