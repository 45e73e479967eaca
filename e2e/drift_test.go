package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"
)

// A driftingSite serves one list of teas, which a test redraws between runs.
type driftingSite struct {
	*user
	url  string
	body atomic.Pointer[string]
}

const driftingTeas = 12

func newDriftingSite(t *testing.T) *driftingSite {
	s := &driftingSite{user: newUser(t)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		body := *s.body.Load()
		if gjson.Valid(body) {
			w.Header().Set("Content-Type", "application/json")
		}
		_, _ = fmt.Fprint(w, body)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL + "/teas"
	s.profile("")
	return s
}

func (s *driftingSite) profile(more string) {
	if !strings.Contains(more, "api") {
		more = "mode: http\n" + more
	}
	s.write("shop.yaml", "url: "+s.url+"\n"+strings.ReplaceAll(more, "ADDRESS", s.url))
}

// draw serves a record for each tea, in the place of * in the frame. In the record, {n} is the tea's number, {name}
// and {maker} are texts, and {price} is a number that is 1 higher for the first teas that are dearer.
func (s *driftingSite) draw(frame, record string, dearer int) {
	var records []string
	for i := range driftingTeas {
		price := 10 + 3*i
		if i < dearer {
			price++
		}
		records = append(records, strings.NewReplacer("{n}", fmt.Sprint(101+i), "{price}", fmt.Sprint(price),
			"{name}", fmt.Sprintf("A fine tea from garden %c", 'A'+i), "{maker}", []string{"Ann Lee", "Bo Chen", "Cy Rao"}[i%3]).Replace(record))
	}
	separator := "\n"
	if strings.HasPrefix(record, "{") {
		separator = ","
	}
	s.body.Store(new(strings.Replace(frame, "*", strings.Join(records, separator), 1)))
}

// publishes runs a command, checks that it changes so many records and raises just these doubts, and that no record is
// new or gone after the first run.
func (s *driftingSite) publishes(command string, changed int, doubts string, flags ...string) *command {
	s.Helper()
	c := s.run(0, append([]string{command, "shop.yaml", "--report", "report.json"}, flags...)...)
	r := s.report()
	var causes []string
	for _, d := range r.Doubts {
		causes = append(causes, string(d.Cause))
	}
	if r.Changed != changed || r.Gone != 0 || r.New != 0 && r.ID != 1 || strings.Join(causes, " ") != doubts {
		s.Errorf("run %d: %d changed, %d new, %d gone, doubts %v; want %d changed and the doubts %q\n%s\n%s",
			r.ID, r.Changed, r.New, r.Gone, r.Doubts, changed, doubts, s.lastRow(), s.run(0, "export", "shop", "--history", "--only", "changed").stdout.String())
	}
	return c
}

// lastRow returns the last tea as it is stored, with its fields sorted and without the times.
func (s *driftingSite) lastRow() string {
	s.Helper()
	rows := strings.Split(strings.TrimSpace(s.run(0, "export", "shop").stdout.String()), "\n")
	row := gjson.Parse(rows[len(rows)-1]).Value().(map[string]any)
	delete(row, "_last_seen")
	return fmt.Sprint(row)
}

const (
	teaList = `<!doctype html><title>Teas</title><main><ul class="teas">*</ul></main>`
	teaCard = `<li class="tea"><h3><a href="/tea/{n}">{name}</a></h3><span class="maker">{maker}</span> <span class="price">£{price}.50</span></li>`
)

func TestRenamedFieldsKeepTheirColumns(t *testing.T) {
	t.Parallel()
	const table = `<!doctype html><title>Teas</title><main><table>*</table></main>`
	const api = "api: {url: ADDRESS, records: $.items}\n"
	for name, c := range map[string]struct{ profile, frame, record, newFrame, newRecord string }{
		"classes": {"", teaList, teaCard, teaList, strings.NewReplacer(`"maker"`, `"grower"`, `"price"`, `"x9f2k"`).Replace(teaCard)},
		"a rebuilt page": {"track: price", teaList, teaCard, `<!doctype html><title>Teas</title><main><div class="css-1q2w3e">*</div></main>`,
			`<div class="css-8h7g6f"><div class="css-a1b2c3"><b class="css-z9y8x7">£{price}.50</b><p class="css-k4j5h6">{maker}</p></div><h2><a href="/tea/{n}">{name}</a></h2></div>`},
		"a table's columns": {"", table, `<tr><td>{name}<td>{maker}<td>T{n}<td>£{price}.50</tr>`, table, `<tr><td>{maker}<td>£{price}.50<td>{name}<td>T{n}</tr>`},
		"an API's fields": {api, `{"items":[*]}`, `{"id":{n},"name":"{name}","price":"£{price}.50","list_price":"£99.00","maker":{"full_name":"{maker}"}}`,
			`{"items":[*]}`, `{"rrp":"£99.00","cost":"£{price}.50","label":"{name}","id":{n},"brand":{"fullName":"{maker}"}}`},
		"an API's key": {api + "track: price", `{"items":[*]}`, `{"id":{n},"url":"https://shop.test/tea/{n}","name":"{name}","price":{price}}`,
			`{"items":[*]}`, `{"nr":{n},"url":"https://shop.test/tea/{n}","name":"{name}","cost":{price}}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newDriftingSite(t)
			s.profile(c.profile)
			s.draw(c.frame, c.record, 0)
			s.publishes("run", 0, "")
			before := s.lastRow()
			s.draw(c.newFrame, c.newRecord, 2)
			s.run(0, "run", "shop.yaml", "--dry-run", "--report", "report.json").counts(0, 2, 0)
			s.publishes("run", 2, "")
			s.publishes("reprocess", 2, "")
			s.draw(c.newFrame, c.newRecord, 3)
			s.publishes("run", 1, "")
			if after := s.lastRow(); after != before {
				t.Errorf("the row was\n%s\nand is\n%s", before, after)
			}
			s.draw(c.frame, c.record, 3)
			s.publishes("run", 0, "")
			if after := s.lastRow(); after != before {
				t.Errorf("the row was\n%s\nand with the first design back, it is\n%s", before, after)
			}
		})
	}
}

func TestOnlyARealChangeOnEveryRecordIsVolatile(t *testing.T) {
	t.Parallel()
	s := newDriftingSite(t)
	card := func(age, signature string) string {
		return strings.Replace(teaCard, "</li>", `<img src="/{n}.jpg?Expires=`+signature+`&amp;Signature=x`+signature+`"><span class="age">`+age+`</span></li>`, 1)
	}
	s.draw(teaList, card("3 minutes ago", "1"), 0)
	s.publishes("run", 0, "")
	s.draw(teaList, card("4 minutes ago", "2"), 0)
	s.publishes("run", 0, "")
	if row := s.lastRow(); !strings.Contains(row, "4 minutes ago") || !strings.Contains(row, "Signature=x2") {
		t.Errorf("the row lacks the newest values: %s", row)
	}
	s.draw(teaList, card("5 minutes ago", "3"), driftingTeas)
	s.publishes("run", driftingTeas, "volatile").says("price has changed on 12", "track")
	s.publishes("reprocess", driftingTeas, "volatile")
	s.profile("track: price")
	s.draw(teaList, card("5 minutes ago", "4"), 0)
	s.publishes("run", driftingTeas, "")
}

func TestABlankColumnIsDoubtedUntilItIsFilledOrAccepted(t *testing.T) {
	t.Parallel()
	const fields = "card: li.tea\nfields: {title: h3, price: {css: .price, type: money}}\n"
	withoutPrice := strings.Replace(teaCard, `<span class="price">£{price}.50</span>`, "", 1)
	for name, profile := range map[string]string{"a selector": fields, "a found column": ""} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newDriftingSite(t)
			s.profile(profile + "gate: {max_emptied: 0.5}")
			s.draw(teaList, teaCard, 0)
			s.publishes("run", 0, "")
			s.draw(teaList, withoutPrice, 0)
			s.drain(4, "shop.yaml").concludes("withheld", "emptied").says("pagedrain heal")

			s.profile(profile)
			s.publishes("run", driftingTeas, "emptied").says("price has a value on 0 of 12 records", "pagedrain heal")
			s.publishes("run", 0, "emptied")
			s.draw(teaList, teaCard, 0)
			s.publishes("run", driftingTeas, "")

			s.draw(teaList, withoutPrice, 0)
			s.publishes("run", driftingTeas, "emptied", "--force")
			s.publishes("run", 0, "")
		})
	}
}

func TestACardsValuesOutliveTheRenamingOfTheirFieldsInTheAPI(t *testing.T) {
	t.Parallel()
	s := scripted(t, `onScroll(async function* () {
			for (let page = 1; ; page++) { const {items, more} = await get('/coded?page=' + page); if (!more) return items; yield items }
		}, (items) => document.getElementById('list').insertAdjacentHTML('beforeend', items.map((p) =>
			card({id: p.id, title: p.title ?? p.label, price: ((p.pence ?? p.cost) / 100).toFixed(2)})).join('')))`)
	var isRenamed atomic.Bool
	s.HandleFunc("/coded", func(w http.ResponseWriter, r *http.Request) {
		page, items, title, pence := number(r, "page"), []object{}, "title", "pence"
		if isRenamed.Load() {
			title, pence = "label", "cost"
		}
		for _, p := range products((page-1)*batchSize, batchSize) {
			items = append(items, object{"id": p.ID, title: p.Title, pence: strings.Replace(p.Price, ".", "", 1)})
		}
		send(w, object{"items": items, "more": page*batchSize < stock})
	})
	site := &driftingSite{user: newUser(t)}
	site.write("shop.yaml", "url: "+s.list)
	site.publishes("run", 0, "")
	before := site.lastRow()
	isRenamed.Store(true)
	for range 2 {
		site.publishes("run", 0, "").completes("api")
		if after := site.lastRow(); after != before || !strings.Contains(after, "price_amount") {
			t.Errorf("the row was\n%s\nand is\n%s", before, after)
		}
	}
}

func TestNewIDsHideNoOtherChange(t *testing.T) {
	t.Parallel()
	const record = `{"id":"a-{n}","name":"{name}","offer":{"url":"/a/{n}","price":10},"image":"/{n}.jpg?sig=a"}`
	for name, edit := range map[string][2]string{
		"a price beside a link": {`/b/103","price":10`, `/b/103","price":9`},
		"a signed image":        {"/103.jpg", "/other.jpg"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newDriftingSite(t)
			s.profile("api: {url: ADDRESS, records: $.items}")
			s.draw(`{"items":[*]}`, record, 0)
			s.publishes("run", 0, "")
			s.draw(`{"items":[*]}`, strings.NewReplacer("a-", "b-", "/a/", "/b/", "sig=a", "sig=b").Replace(record), 0)
			s.body.Store(new(strings.Replace(*s.body.Load(), edit[0], edit[1], 1)))
			s.publishes("run", 1, "")
		})
	}
}

func TestNewIDsUnderANewNameEmptyNoColumn(t *testing.T) {
	t.Parallel()
	s := newDriftingSite(t)
	s.profile("api: {url: ADDRESS, records: $.items}")
	s.draw(`{"items":[*]}`, `{"id":{n},"name":"{name}","price":{price}}`, 0)
	s.publishes("run", 0, "")
	s.draw(`{"items":[*]}`, `{"productId":"sku-{n}","label":"{name}","cost":{price}}`, 1)
	s.publishes("run", 1, "")
	s.publishes("run", 0, "")
}

func TestTheEndOfASaleIsPublished(t *testing.T) {
	t.Parallel()
	s := newDriftingSite(t)
	s.profile("gate: {max_emptied: 0.5}")
	s.draw(teaList, strings.Replace(teaCard, `<span class="price">£{price}.50`, `<del>£{price}.50</del> <span class="price">£5.00`, 1), 0)
	s.publishes("run", 0, "")
	s.draw(teaList, teaCard, 0)
	s.publishes("run", driftingTeas, "emptied volatile")
	s.publishes("run", 0, "")
}
