package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/testkit/mailserver"
)

func TestAlertsTellOfBoundsThatAreCrossedAndOfRecordsThatAreGone(t *testing.T) {
	t.Parallel()
	u, hook := newUser(t), newWebhook(t, 0)
	s, edit := editable(t)
	p := products(0, 4)
	price := func(i int) string { return "£" + p[i].Price }
	u.profile(s, "mode: http\nnotify: [{url: '"+hook.url+"', when: [gone, {field: price, below: 3}, {field: price_amount, above: 500}]}]")
	heard := 0
	expect := func(want string, changes ...string) {
		t.Helper()
		edit(changes...)
		u.drain(0, "shop.yaml")
		got := ""
		for _, alert := range hook.all().Array()[heard:] {
			heard++
			got += alert.Get("[events,below.records.#.[old,new,bound],above.records.#.new,gone.records.#.label]").Raw
		}
		if got != want {
			t.Errorf("after %q: heard %s, want %s", changes, got, want)
		}
	}
	expect(`[["below"],[["£2.50",3]]]`, price(0), "£2.50")
	expect(``, price(0), "£2.40", price(1), "£3.00")
	expect(`[["below","above"],[["£3.00","£2.99",3]],["£1,200.00"]]`, price(0), "£2.40", price(1), "£2.99", price(2), "£1,200.00")
	expect(`[["below","gone"],[["£0.99",3]],["`+p[3].Title+`"]]`, cardsOf(p[3:]), cardsOf([]product{{1, "Pan", "0.99"}}))
	expect(`[["below","gone"],[["£1.00",3]],["Pan"]]`, price(3), "£1.00") // back, and changed

	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		if number(r, "page") == 2 {
			w.WriteHeader(http.StatusTeapot)
		}
		return number(r, "page") == 2
	})
	u.drain(3, "shop.yaml")
	if all := hook.all().Array(); len(all) != heard {
		t.Errorf("an incomplete run told of %s", all[heard:])
	}
}

func TestAnAlertByMailComesOnceFromRunAndServeUntilTheSiteRecovers(t *testing.T) {
	t.Parallel()
	u, s, server := newUser(t), serverRendered(t), mailserver.Start(t, mailserver.Options{Auth: "PLAIN"})
	u.env = []string{"MAIL=smtp://me:hush-hush@" + server.Address + "?from=me@mail.example&to=you@mail.example"}
	text := s.typedProfile() + "\nmode: http\nnotify: [{url: '${MAIL}', when: [broken, recovered], once: true}]"
	u.write("shop.yaml", text)
	u.addSite("shop", text)
	s.misbehave(func(w http.ResponseWriter, _ *http.Request) bool { w.WriteHeader(http.StatusGone); return true })
	u.drain(1, "shop.yaml").keepsSecret("hush-hush")
	u.drain(1, "shop.yaml")
	d := u.serve()
	d.runs("shop")
	s.misbehave(nil)
	d.runs("shop")
	eventually(t, "the recovery is mailed", func() bool { return len(server.Mails()) >= 2 })
	mails := server.Mails()
	if mails[0].Subject != "shop: broken" || !strings.HasPrefix(mails[0].Text, "shop: run 1, failed: ") || mails[1].Text != "shop: recovered with run 4\n" {
		t.Errorf("got %+v", mails)
	}
}

func TestTheFormWritesAndTestsAnAlertByMail(t *testing.T) {
	t.Parallel()
	u, s, server := newUser(t), newShop(t), mailserver.Start(t, mailserver.Options{Auth: "PLAIN"})
	u.addSite("teas", "url: "+s.list+"\nfields: {title: h2, price: .price}\n")
	d := u.serveForEditing()
	form := d.plainForm(d.ask(200, "GET /sites/teas/edit").text)
	for control, value := range map[string]string{
		"service": "mail", "from": "me@mail.example", "mail-server": server.Address, "password": "a/${b}",
		"once": "on", "watch-0": "price", "watch-0-change": "below", "watch-0-amount": "19,99",
	} {
		form.values.Set("alert-1-"+control, value)
	}
	form.values.Add("alert-1-event", "gone")
	if refusal := form.press("save", http.StatusUnprocessableEntity); !strings.Contains(refusal, `<a href="#alert-1-service">Fill in “To”`) {
		t.Error("the missing recipient is not pointed out")
	}
	form.values.Set("alert-1-to", "you@mail.example")
	form = form.then("test:1")
	if mails := server.Mails(); len(mails) != 1 || mails[0].Login != "me@mail.example:a/${b}" || form.page.Find("#test-sent").Length() == 0 {
		t.Errorf("the test brought %+v, and the form says %q", mails, form.page.Find(".mistake").Text())
	}
	form.press("save", http.StatusSeeOther)
	u.profileHas("teas", "smtp://me%40mail.example:", "when: [broken, missed, gone, {field: price, below: 19.99}]\n    once: true\n")

	form = d.plainForm(d.ask(200, "GET /sites/teas/edit").text)
	saved := u.read("profiles/teas.yaml")
	form.values.Del("alert-1-once")
	form.press("save", http.StatusSeeOther)
	if text := u.read("profiles/teas.yaml"); text != strings.Replace(saved, "    once: true\n", "", 1) {
		t.Errorf("without once, the profile is\n%s", text)
	}
}
