package infer_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
)

const (
	byPage     = "/api?page=«page»"
	items      = `{"items":«list»}`
	withCursor = `{"items":«list»,"meta":{"mark":"«next»"}}`
	connection = `{"data":{"hats":{"edges":[«each»{"cursor":"c«id»","node":«record»},«end»],"pageInfo":{"endCursor":"«next»","hasNextPage":true}}}}`
	fragment   = `«each»<li class='hat'><a href='/hat/«id»'>«title»</a></li>«end»`
)

func best(t *testing.T, evidence infer.Evidence) *infer.Feed {
	t.Helper()
	feed := infer.Best(evidence)
	if feed == nil {
		t.Fatal("no feed")
	}
	return feed
}

// follow has a recipe page on from a batch to one that was never seen. It fails on a request that is not the page's own.
func (p protocol) follow(r recipe.Recipe, from int) error {
	var at recipe.Position
	for batch := from; batch < 5; batch++ {
		call := p.call(batch)
		if got, err := r.Ask(at, nil); err != nil || !reflect.DeepEqual(got, infer.Request(call)) {
			return fmt.Errorf("batch %d: asks for %v (%v), want %v", batch, got, err, infer.Request(call))
		}
		read, err := r.Read(at, infer.Response(call))
		if err != nil || len(read.Records) != size || read.Next == nil {
			return fmt.Errorf("batch %d: reads %+v (%v)", batch, read, err)
		}
		at = *read.Next
	}
	return nil
}

func TestAnUnpagedQueryInTheSameCallIsAnotherList(t *testing.T) {
	strip := fmt.Sprintf(`[{"id":%q,"title":%q}]`, id(4*size-1), title(4*size-1))
	p := protocol{"/api\n" + `{"requests":[{"page":«index»},{"page":0}]}`, `{"results":[{"hits":«list»,"nbHits":493},{"hits":` + strip + `,"nbHits":1}]}`}
	evidence := p.evidence(0)
	evidence.Calls = evidence.Calls[:len(evidence.Calls)-1] // so that only the strip has the last card
	if r := best(t, evidence).Recipe; r.Records != "$.results[0].hits" || r.Total != "$.results[0].nbHits" {
		t.Errorf("got the records at %s, and the total at %q", r.Records, r.Total)
	}
}

func TestRequests(t *testing.T) {
	for name, p := range map[string]protocol{
		"page from 1":         {"/api?q=red+hat&page=«page»&x=%2c", items},
		"page from 0":         {"/api?zz=«index»", items},
		"offset":              {"/api?skip=«offset»&take=5", items},
		"two together":        {"/api?from=«offset»&to=«to»", items},
		"page and offset":     {"/api?p=«page»&start=«offset»", items},
		"path":                {"/api/v2/page/«page»/", items},
		"file name":           {"/data/hats-00«page».json", items},
		"form":                {"/ajax\nContent-Type: application/x-www-form-urlencoded\naction=more&q%5Bpaged%5D=«page»", items},
		"header":              {"/api\nRange: items=«offset»-«to»", items},
		"JSON":                {"/api\n" + `{"shop":18446744073709551615, "paging":{"n":«page»}}`, items},
		"JSON in a query":     {`/api?input=escape({"a b":1,"skip":«offset»})`, items},
		"query in JSON":       {"/api\n" + `{"requests":[{"params":"query=a%20b&page=«index»"}]}`, `{"results":[{"hits":«list»}]}`},
		"base64":              {"/api\n" + `{"c":"base64(offset:«offset»)"}`, items},
		"cursor":              {"/api?zz=«cursor»", withCursor},
		"cursor in a header":  {"/api\nX-From: «cursor»", "X-Mark: «next»\n«list»"},
		"cursor in a link":    {"/api\n" + `{"c":"«cursor»"}`, `{"items":«list»,"next":"/hats?c=«next»"}`},
		"last record's id":    {"/api?zz=«after»", "«list»"},
		"last record's date":  {"/api?zz=«since»", `[«each»{"name":"«title»","at":"«date»"},«end»]`},
		"next address":        {"/api?zz=«cursor»", `{"items":«list»,"links":{"zz":"/api?zz=«next»"}}`},
		"Link header":         {byPage, "Link: <" + site + "/api?page=«page+1»>; rel=\"next\"\n«list»"},
		"GraphQL":             {"/graphql\n" + `{"query":"query($a: String) { hats(first: 5, after: $a) { id } }","variables":{"a":"«cursor»"}}`, connection},
		"GraphQL, inline":     {"/graphql\n" + `{"query":"{ hats(first: 5, after: \"«cursor»\") { id } }"}`, connection},
		"GraphQL, persisted":  {`/graphql?variables=escape({"a":"«cursor»"})&extensions=escape({"sha256Hash":"9f8a7b6c5d4e3f2a1b0c"})`, connection},
		"batched procedures":  {`/trpc/me,hats?batch=1&input=escape({"1":{"json":{"cursor":"«cursor»"}}})`, `[{"result":{}},{"result":{"data":` + withCursor + `}}]`},
		"server action":       {"/hats\nNext-Action: 7f3a\n[«offset»,5]", "0:{\"a\":\"$@1\"}\n1:«list»\n"},
		"cursor in fragments": {"/more?zz=«cursor»", fragment + "<div data-mark='«next»'></div>"},
	} {
		t.Run(name, func(t *testing.T) {
			// Whether the first batch came by a call or with the HTML, some recipe must start at it.
			for from := range 2 {
				feed := best(t, p.evidence(from))
				if err := p.follow(feed.Recipe, from+feed.Anchor); err != nil || len(feed.Unexplained) > 0 || len(feed.Head) != from*size {
					t.Errorf("from %d: %v; unexplained: %s; %d cards in the head", from, err, feed.Unexplained, len(feed.Head))
				}
				if from+feed.Anchor > 0 && !slices.ContainsFunc(feed.Rewinds, func(r recipe.Recipe) bool { return p.follow(r, 0) == nil }) {
					t.Errorf("from %d: no way to the first batch in %+v", from, feed.Rewinds)
				}
			}
		})
	}
}

func TestAnswers(t *testing.T) {
	const plain = `{"id":9007199254740993,"name":"Felt hat no. 0","stock":1}`
	const card = `{"title":"Felt hat no. 0","url":"https://shop.test/hat/9007199254740993"}`
	for name, c := range map[string]struct{ answer, first string }{
		"deep":            {`{"a":[{"b":{"ads":[{"name":"Buy socks"}],"c":«list»}}]}`, plain},
		"node":            {connection, plain},
		"_source":         {`{"hits":{"hits":[«each»{"_index":"i","_score":1,"_source":«record»},«end»]}}`, plain},
		"keyed":           {`{"byId":{«each»"«id»":«record»,«end»}}`, plain},
		"rows":            {`{"rows":[«each»[«id»,"«title»"],«end»]}`, `{"column_1":9007199254740993,"title":"Felt hat no. 0"}`},
		"fragment":        {fragment, card},
		"HTML in JSON":    {`{"ok":true,"html":"` + fragment + `"}`, card},
		"JSONP":           {"cb«noise»(" + items + ");", plain},
		"guard":           {")]}'\n" + items, plain},
		"several values":  {"{\"meta\":1}\n" + items, plain},
		"a record a line": {"«each»«record»\n«end»", plain},
		"script element":  {`<html><script id="state" type="application/json">` + items + `</script>`, plain},
		"JSON-LD": {`<html><script type="application/ld+json">{"@type":"ItemList","itemListElement":[«each»{"@type":"ListItem","item":«record»},«end»]}</script>`,
			strings.TrimSuffix(plain, "}") + `,"@type":"ListItem"}`},
	} {
		t.Run(name, func(t *testing.T) {
			p := protocol{byPage, c.answer}
			feed := best(t, p.evidence(0))
			if err := p.follow(feed.Recipe, 0); err != nil || feed.Covered != 4*size || feed.Records()[0] != c.first {
				t.Errorf("%v; covers %d cards, the first with %s", err, feed.Covered, feed.Records()[0])
			}
		})
	}
}

func TestLaterBatchesMayHaveMoreGroups(t *testing.T) {
	r := best(t, protocol{byPage, `{"days":[{"day":"Monday","hats":«list»}]}`}.evidence(0)).Recipe
	later := protocol{byPage, `{"days":[{"day":"Monday","hats":«list»},{"day":"Tuesday","hats":«list»}]}`}.call(4)
	if batch, err := r.Read(recipe.Position{}, infer.Response(later)); err != nil || len(batch.Records) != 2*size {
		t.Errorf("%s has %d records (%v)", r.Records, len(batch.Records), err)
	}
}

func TestSignals(t *testing.T) {
	for rest, want := range map[string][4]recipe.Source{ // more, done, total, pages
		`"has_more":true,"meta":{"totalCount":493}`:   {"$.has_more", "", "$.meta.totalCount", ""},
		`"last":false,"totalPages":99`:                {"", "$.last", "", "$.totalPages"},
		`"last_page":99`:                              {"", "", "", "$.last_page"},
		`"recordsTotal":900,"recordsFiltered":493`:    {"", "", "$.recordsFiltered", ""},
		`"hasMore":false,"count":5,"total":«to»`:      {},
		`"facets":[{"count":493}],"total":"«offset»"`: {},
	} {
		r := best(t, protocol{byPage, `{"items":«list»,` + rest + "}"}.evidence(0)).Recipe
		if got := [4]recipe.Source{r.More, r.Done, r.Total, r.Pages}; got != want {
			t.Errorf("%s: got %q", rest, got)
		}
	}
}

func TestLeavesThatDoNotPage(t *testing.T) {
	feed := best(t, protocol{"/api?page=«page»&v=5&limit=5&_=«noise»&csrf=abcdefgh\n" +
		"Cookie: s=1\nAuthorization: Bearer abcdefgh\nAccept: */*\nAccept-Encoding: br\nIf-None-Match: x", items}.evidence(0))
	got := fmt.Sprint(feed.Sizes, feed.Unexplained, feed.Recipe.Session, feed.SuspectHeaders, feed.Recipe.Headers)
	if want := "[query.limit query.v] [query._] [query.csrf query._] [header.Authorization header.Cookie] " +
		"map[Accept:*/* Authorization:Bearer abcdefgh Cookie:s=1]"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestTokenThatEachAnswerReplaces(t *testing.T) {
	r := best(t, protocol{byPage + "\nX-Nonce: «cursor»", `{"items":«list»,"nonce":"«next»"}`}.evidence(1)).Recipe
	if len(r.Carried) > 0 || len(r.Counters) != 1 || !slices.Equal(r.Refreshed, []recipe.Carry{{At: "header.X-Nonce", From: "$.nonce"}}) {
		t.Errorf("got %+v", r)
	}
}

func TestUnexplainedPosition(t *testing.T) {
	feed := best(t, protocol{"/api?c=«next»", items}.evidence(0))
	if feed.Recipe.Paged() || !slices.Equal(feed.Unexplained, []string{"query.c"}) {
		t.Errorf("%s; unexplained: %s", feed.Recipe.Describe(), feed.Unexplained)
	}
}

func TestOneCallHoldsEverything(t *testing.T) {
	p := protocol{"/all.json", items}
	evidence := p.evidence(3)
	evidence.Cards = evidence.Cards[3*size:][:3]
	if feed := best(t, evidence); feed.Recipe.Paged() || len(feed.Records()) != size {
		t.Errorf("%s, with %d records", feed.Recipe.Describe(), len(feed.Records()))
	}
}

func TestNullForTheLastArray(t *testing.T) {
	evidence := protocol{byPage, items}.evidence(0)
	evidence.Calls = append(evidence.Calls, protocol{byPage, `{"items":null}`}.call(4))
	if feed := best(t, evidence); len(feed.Calls) != 5 || feed.Recipe.Describe() != "query.page counts pages" {
		t.Errorf("%s, in %d calls", feed.Recipe.Describe(), len(feed.Calls))
	}
}

func TestWithoutCardsTheLongestListIsTaken(t *testing.T) {
	p := protocol{"/api?zz=«cursor»", connection}
	evidence := p.evidence(1)
	evidence.Cards = nil
	if err := p.follow(best(t, evidence).Recipe, 1); err != nil {
		t.Error(err)
	}
}

func TestNoCallHoldsTheCards(t *testing.T) {
	if feed := infer.Best(protocol{byPage, `{"blob":"«next»"}`}.evidence(0)); feed != nil {
		t.Errorf("took %s", feed.Recipe.URL)
	}
}

func TestABoundaryThatCountsByChanceDoesNotPage(t *testing.T) {
	p := protocol{"/api\nContent-Type: multipart/form-data; boundary=Ab«page»x\n" +
		"--Ab«page»x\r\nContent-Disposition: form-data; name=\"mark\"\r\n\r\n«cursor»\r\n--Ab«page»x--\r\n", withCursor}
	if got := best(t, p.evidence(0)).Recipe.Describe(); got != "body.mark comes from $.meta.mark" {
		t.Errorf("it pages so: %s", got)
	}
}

func TestCardsFromTheEndOfALongAnswer(t *testing.T) {
	var records []string
	for n := 3000; n >= 0; n-- {
		records = append(records, fmt.Sprintf(`{"id":%s,"name":%q}`, id(n), title(n)))
	}
	p := protocol{"/api", "[" + strings.Join(records, ",") + "]"}
	if feed := best(t, p.evidence(3)); feed.Covered != 4*size || len(feed.Bindings) == 0 {
		t.Errorf("%d cards are covered, with the bindings %v", feed.Covered, feed.Bindings)
	}
}
