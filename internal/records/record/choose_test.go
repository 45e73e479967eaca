package record_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

func keyNames(scheme record.Scheme) string {
	names := strings.Join(scheme.Names(), " ")
	if scheme.Hashed {
		return "hash of " + names
	}
	return names
}

func TestIDsAndNames(t *testing.T) {
	for _, c := range []struct{ template, want, inVersion1 string }{
		{`{"albumId":<most>,"trackId":<id>,"trackName":"Song <id>"}`, "trackId", "albumId"},
		{`{"trackId":<id>,"title":"Song <id>"}`, "trackId", "hash of title"},
		{`{"positionId":"J-<id>","url":"/jobs/J-<id>"}`, "positionId", "url"},
		{`{"trackId":<id>,"url":"/songs/<n>"}`, "url", "url"},
		{`{"positionId":<n>,"title":"Hat <id>"}`, "hash of title", "hash of title"},
		{`{"trackId":"a9f3c<id>e0b1","title":"Hat <id>"}`, "hash of title", "hash of title"},
		{`{"impression_id":<id>,"requestId":<id>,"title":"Hat <id>"}`, "hash of title", "hash of title"},
		{`{"Product_ID":<id>,"title":"Hat <id>"}`, "Product_ID", "hash of title"},
		{`{"Seller ID":<most>,"title":"Hat <id>"}`, "hash of title", "hash of title"},
		{`{"about":"Of wool <id>","name":"Hat <id>"}`, "name", "hash of about"},
		{`{"name":"Hat <most>","size":<id>}`, "hash of name", "hash of name"},
		{`{"title":"Hat <id>","name":"Ann <id>"}`, "hash of title", "hash of title"},
		{`{"n":"Felt hat no. <id> of wool","c":"Hats"}`, "hash of n", "hash of c"},
		{`{"trackName":"Song <id>","artist":"Ann"}`, "hash of trackName", "hash of artist"},
	} {
		got := keyNames(record.Choose(samples(c.template), record.JSON, nil, false))
		inVersion1 := keyNames(record.Chooser{Version1: true}.Choose(samples(c.template), record.JSON, nil, false))
		if got != c.want || inVersion1 != c.inVersion1 {
			t.Errorf("%s: got %s, and in version 1 %s", c.template, got, inVersion1)
		}
	}
}

func TestANameThatRepeatsLaterMergesNoRecords(t *testing.T) {
	scheme := record.Choose(samples(`{"name":"Ann <id>","town":"Ely","age":<id>}`), record.JSON, nil, false)
	records, _ := scheme.Identify([]string{`{"name":"Bo","town":"Ely","age":30}`, `{"name":"Bo","town":"Ely","age":31}`}, record.JSON)
	if records[0].Key != "Bo" || records[0].Identity() == records[1].Identity() {
		t.Errorf("got %+v", records)
	}
}

func TestASecondLoadOutweighsNames(t *testing.T) {
	for _, c := range []struct{ first, second, wantKey string }{
		{`{"trackId":1<id>,"name":"Hat <id>"}`, `{"trackId":2<id>,"name":"Hat <id>"}`, "Hat 107"},
		{`{"clickId":1<id>,"name":"Hat <id>"}`, `{"clickId":2<id>,"name":"Hat <id>"}`, "Hat 107"},
		{`{"requestId":<id>,"name":"Hat <id>"}`, `{"requestId":<id>,"name":"Hat <id>"}`, "107"},
		{`{"orderId":1<id>,"name":"Hat <id>"}`, `{"orderId":2<id>,"name":"Cap <id>"}`, "1107"},
		{`{"url":"/p?no=<id>&z=1<id>","name":"Hat <id>"}`, `{"url":"/p?no=<id>&z=2<id>","name":"Hat <id>"}`, "/p?no=107"},
	} {
		first := samples(c.first)
		chooser := record.Chooser{Evidence: record.CompareLoads(first, samples(c.second))}
		if records, _ := chooser.Choose(first, record.JSON, nil, false).Identify(first, record.JSON); records[0].Key != c.wantKey {
			t.Errorf("%s: the key is %s", c.first, records[0].Key)
		}
	}
}

func TestASecondPageShowsWhatTellsOnlyThePage(t *testing.T) {
	for second, want := range map[string]string{"/p?nr=9<id>&seite=2": "/p?nr=107", "/p?nr=<id>&seite=2": "/p?nr=107&seite=1"} {
		first := samples(`{"url":"/p?nr=<id>&seite=1"}`)
		chooser := record.Chooser{Evidence: record.CompareBatches(first, samples(`{"url":"`+second+`"}`))}
		if records, _ := chooser.Choose(first, record.Card, nil, false).Identify(first, record.Card); records[0].Key != want {
			t.Errorf("beside %s, the key is %s", second, records[0].Key)
		}
	}
}

func TestALinksKeyKeepsOnlyWhatIdentifies(t *testing.T) {
	for _, c := range []struct{ sample, later, want string }{
		{"/p?id=<id>&page=1&pos=<n>&q=tea&utm_source=list", "/p?id=5&page=3&pos=31&q=cup&utm_term=cup", "/p?id=5"},
		{"/p?id=<id>", "/p?id=5&page=2&PHPSESSID=abc", "/p?id=5"},
		{"/p/<id>;jsessionid=A1", "/p/5;jsessionid=B2", "/p/5"},
		{"/p?sid=9f8e7d6c5b&t=<id>", "/p?sid=0a1b2c3d4e&t=5", "/p?t=5"},
		{"/p?id=<id>&nr=<n>&sig=a9f3c<id>e0b1", "/p?id=5&nr=44&sig=ffff0000", "/p?id=5"},
		{"/p/<id>/ref=sr_1_<n>?qid=7", "/p/5/ref=sr_2_9?qid=8", "/p/5"},
		{"/?topic=<id>;PHPSESSID=abc;page=1", "/?topic=5;PHPSESSID=def;page=2", "/?topic=5"},
		{"/p/<id>#position=<n>", "/p/5#position=31", "/p/5"},
		{"/#/p?id=<id>&page=1", "/#/p?id=5&page=2", "/#/p?id=5"},
		{"/out?pos=<n>&url=https%3A%2F%2Fa.test%2Fp%3Fid%3D<id>%26utm_medium%3Dx", "/out?pos=31&url=https%3A%2F%2Fb.test%2F5%3Futm_medium%3Dy", "https://b.test/5"},

		// These parameters identify, whatever their names.
		{"/story?sid=9f8e7d6c<id>", "/story?sid=0a1b2c3d4e", "/story?sid=0a1b2c3d4e"},
		{"/?p=<id>", "/?p=5", "/?p=5"},
		{"/?page=<id>", "/?page=5", "/?page=5"},
		{"/p?index=<n>", "/p?index=31", "/p?index=31"},
		{"/?page=product&id=<id>", "/?page=post&id=5", "/?page=post&id=5"},
		{"/p?forum=1&sid=2&id=<id>&size=<most>", "/p?forum=2&sid=3&id=5&size=9", "/p?forum=2&sid=3&id=5&size=9"},
		{"/thread#post-<id>", "/thread#post-5", "/thread#post-5"},
	} {
		stored, _ := json.Marshal(record.Choose(samples(`{"url":"`+c.sample+`"}`), record.Card, nil, false))
		var scheme record.Scheme
		if err := json.Unmarshal(stored, &scheme); err != nil {
			t.Fatal(err)
		}
		if records, _ := scheme.Identify([]string{`{"url":"` + c.later + `"}`}, record.Card); records[0].Key != c.want {
			t.Errorf("%s: the key is %s", c.sample, records[0].Key)
		}
	}
}

func TestASessionLeavesTheLinksOfCardsButNotOfObjects(t *testing.T) {
	raws := samples(`{"url":"/p?id=<id>&sid=9f8e7d6c5b&page=1","more":["/shop?sid=12","/tag;jsessionid=A1"],"image":"/<id>.png;jsessionid=A1"}`)
	cards, _ := record.Choose(raws, record.Card, nil, false).Identify(raws, record.Card)
	if want := `{"url":"/p?id=107&page=1","more":["/shop?sid=12","/tag"],"image":"/107.png"}`; cards[0].Fields != want {
		t.Errorf("a card has %s", cards[0].Fields)
	}
	if objects, _ := record.Choose(raws, record.JSON, nil, false).Identify(raws, record.JSON); objects[0].Fields != raws[0] || objects[0].Key != "/p?id=107" {
		t.Errorf("an object is %+v", objects[0])
	}
}

func TestStoredAndNamedLinksKeepEveryParameter(t *testing.T) {
	raws := samples(`{"url":"/p;jsessionid=A1?id=<id>&page=1&utm_source=list"}`)
	var stored record.Scheme
	if err := json.Unmarshal([]byte(`{"form":"card","key":["$.url"]}`), &stored); err != nil {
		t.Fatal(err)
	}
	named, _ := record.Named([]string{"url"}, raws, record.Card, nil)
	for _, scheme := range []record.Scheme{stored, named} {
		if records, _ := scheme.Identify(raws, record.Card); records[0].Key != gjson.Get(raws[0], "url").Str || records[0].Fields != raws[0] {
			t.Errorf("got %+v", records[0])
		}
	}
}

func TestVersion1LeavesALinkAsItIs(t *testing.T) {
	raws := samples(`{"url":"/p;jsessionid=A1?id=<id>&page=1&utm_source=list"}`)
	records, _ := record.Chooser{Version1: true}.Choose(raws, record.Card, nil, false).Identify(raws, record.Card)
	if records[0].Key != gjson.Get(raws[0], "url").Str {
		t.Errorf("the key is %s", records[0].Key)
	}
}

func TestNamesakesInTwoListsHaveTwoKeys(t *testing.T) {
	scheme := record.Chooser{SeveralLists: true}.Choose(samples(`{"email":"ann<id>@shop.example","name":"Ann <id>"}`), record.JSON, nil, false)
	records, _ := scheme.Identify([]string{`{"email":"bo@shop.example","name":"Bo"}`, `{"email":"bo2@shop.example","name":"Bo"}`}, record.JSON)
	if records[0].Key == records[1].Key {
		t.Errorf("got %+v", records)
	}
}
