package e2e

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"strconv"
	"strings"
	"testing"
)

// An ownAPI is an API whose address is given to pagedrain. Its answer is sent as JSON unless it is nil.
type ownAPI struct {
	name, query string
	answer      func(w http.ResponseWriter, r *http.Request) any
}

// serve returns the API's address, and the flags that make a run fail if it needs Chrome.
func (api ownAPI) serve(t *testing.T) (s *shop, address string, flags []string) {
	s = newShop(t)
	s.HandleFunc("/v1/things", func(w http.ResponseWriter, r *http.Request) {
		if answer := api.answer(w, r); answer != nil {
			send(w, answer)
		}
	})
	return s, s.url + "/v1/things" + api.query, []string{"--browser", "/no/such/chrome"}
}

// nextOr returns what leads to the batch after the one at an offset, or nil after the last batch.
func nextOr(offset int, format string) any {
	if offset+batchSize >= stock {
		return nil
	}
	return fmt.Sprintf(format, offset+batchSize)
}

func cursorIn(r *http.Request, name string) int {
	offset, _ := strconv.Atoi(strings.TrimPrefix(r.FormValue(name), "c"))
	return offset
}

func byPage(r *http.Request) []product {
	return products((max(number(r, "page"), 1)-1)*batchSize, batchSize)
}

func wrapped(list []product, wrap func(product) object) []object {
	objects := []object{}
	for _, p := range list {
		objects = append(objects, wrap(p))
	}
	return objects
}

func byNextAddress(_ http.ResponseWriter, r *http.Request) any {
	at := number(r, "at")
	return object{"count": stock, "next": nextOr(at, "http://"+r.Host+"/v1/things?at=%d"), "results": products(at, batchSize)}
}

var pagedAPIs = []ownAPI{
	{"Link header", "", func(w http.ResponseWriter, r *http.Request) any {
		if next := nextOr(number(r, "at"), `</v1/things?at=%d>; rel="next"`); next != nil {
			w.Header().Set("Link", next.(string))
		}
		return products(number(r, "at"), batchSize)
	}},
	{"next address", "", byNextAddress},
	{"HTML for browsers", "", func(w http.ResponseWriter, r *http.Request) any {
		w.Header().Set("Vary", "Cookie, Accept")
		if !strings.Contains(r.Header.Get("Accept"), "html") {
			return byNextAddress(w, r)
		}
		printed, _ := json.Marshal(byNextAddress(w, r))
		write(w, "text/html", "<script></script><h1>Things</h1><pre>"+html.EscapeString(string(printed))+"</pre>")
		return nil
	}},
	{"XML for browsers", "", func(w http.ResponseWriter, r *http.Request) any {
		if !strings.Contains(r.Header.Get("Accept"), "xml") {
			return byNextAddress(w, r)
		}
		write(w, "application/xml", "<things/>")
		return nil
	}},
	{"JSON:API", "", func(_ http.ResponseWriter, r *http.Request) any {
		at := number(r, "page[offset]")
		data := wrapped(products(at, batchSize), func(p product) object {
			return object{"type": "thing", "id": idOf(p), "attributes": object{"title": p.Title, "price": p.Price}}
		})
		return object{"data": data, "included": products(0, stock), "links": object{"next": nextOr(at, "?page[offset]=%d")}}
	}},
	{"HAL", "", func(_ http.ResponseWriter, r *http.Request) any {
		links := object{"self": object{"href": r.URL.String()}}
		if next := nextOr(number(r, "at"), "/v1/things?at=%d"); next != nil {
			links["next"] = object{"href": next}
		}
		return object{"_embedded": object{"goods": products(number(r, "at"), batchSize)}, "_links": links}
	}},
	{"OData", "", func(_ http.ResponseWriter, r *http.Request) any {
		at := cursorIn(r, "$skiptoken")
		return object{"value": products(at, batchSize), "@odata.nextLink": nextOr(at, "things?$skiptoken=c%d")}
	}},
	{"array of links", "", func(_ http.ResponseWriter, r *http.Request) any {
		at := number(r, "at")
		return object{"features": products(at, batchSize), "links": []object{{"rel": "self", "href": "?at=0"}, {"rel": "next", "href": nextOr(at, "?at=%d")}}}
	}},
	{"link under an unknown name", "", func(_ http.ResponseWriter, r *http.Request) any {
		return object{"objets": products(number(r, "debut"), batchSize), "suite": nextOr(number(r, "debut"), "/v1/things?debut=%d")}
	}},
	{"no answer for browsers", "", func(w http.ResponseWriter, r *http.Request) any {
		if !strings.HasPrefix(r.Header.Get("Accept"), "application/json") {
			w.WriteHeader(http.StatusNotAcceptable)
			return nil
		}
		return byNextAddress(w, r)
	}},
	{"page token", "", func(_ http.ResponseWriter, r *http.Request) any {
		at := cursorIn(r, "pageToken")
		return object{"files": products(at, batchSize), "nextPageToken": nextOr(at, "c%d")}
	}},
	{"cursor under another name", "", func(_ http.ResponseWriter, r *http.Request) any {
		at := cursorIn(r, "pagination_token")
		return object{"ok": true, "members": products(at, batchSize), "meta": object{"next_token": nextOr(at, "c%d")}}
	}},
	{"listing of wrapped records", "", func(_ http.ResponseWriter, r *http.Request) any {
		at := cursorIn(r, "after")
		children := wrapped(products(at, batchSize), func(p product) object { return object{"kind": "t3", "data": p} })
		return object{"kind": "Listing", "data": object{"after": nextOr(at, "c%d"), "children": children}}
	}},
	{"id of the last record", "", func(_ http.ResponseWriter, r *http.Request) any {
		at := after(r.FormValue("starting_after"))
		return object{"data": products(at, batchSize), "has_more": at+batchSize < stock}
	}},
	{"pages that nothing names", "", func(_ http.ResponseWriter, r *http.Request) any { return object{"products": byPage(r)} }},
	{"pages from 0", "", func(_ http.ResponseWriter, r *http.Request) any {
		at := number(r, "page") * batchSize
		return object{"content": products(at, batchSize), "totalElements": stock, "last": at+batchSize >= stock}
	}},
	{"search engine", "?q=all", func(_ http.ResponseWriter, r *http.Request) any {
		hits := wrapped(products(number(r, "from"), batchSize), func(p product) object { return object{"_id": idOf(p), "_source": p} })
		return object{"timed_out": false, "hits": object{"total": object{"value": stock}, "hits": hits}}
	}},
	{"offset, and refusal of unknown names", "", func(w http.ResponseWriter, r *http.Request) any {
		if r.URL.RawQuery != "" && r.FormValue("$offset") == "" {
			w.WriteHeader(http.StatusBadRequest)
			return nil
		}
		return products(number(r, "$offset"), 10)
	}},
	{"offset from 1", "", func(_ http.ResponseWriter, r *http.Request) any {
		return object{"items": products(max(number(r, "start"), 1)-1, batchSize), "total": stock}
	}},
	{"offset that counts pages", "", func(_ http.ResponseWriter, r *http.Request) any {
		return object{"items": products(number(r, "offset")*5, 5)}
	}},
	{"page size that is capped", "?limit=5", func(_ http.ResponseWriter, r *http.Request) any {
		size := min(number(r, "limit"), 17)
		return object{"items": products((max(number(r, "page"), 1)-1)*number(r, "limit"), size), "total": stock}
	}},
	{"envelope in an array", "", func(_ http.ResponseWriter, r *http.Request) any { return []any{object{"total": stock}, byPage(r)} }},
	{"JSON Lines", "", func(w http.ResponseWriter, r *http.Request) any {
		w.Header().Set("Content-Type", "application/x-ndjson")
		for _, p := range byPage(r) {
			_ = json.NewEncoder(w).Encode(p)
		}
		return nil
	}},
	{"total that counts the batch", "", func(_ http.ResponseWriter, r *http.Request) any {
		batch := products(number(r, "offset"), 10)
		return object{"items": batch, "total": len(batch)}
	}},
	{"end of something else", "", func(_ http.ResponseWriter, r *http.Request) any {
		return object{"items": products(number(r, "offset"), 10), "import": object{"done": true, "next": nil}}
	}},
	{"rows of a grid, by a rare name", "", func(_ http.ResponseWriter, r *http.Request) any {
		return products((max(number(r, "_page"), 1)-1)*12, 12)
	}},
	{"only a link to the last page", "", func(w http.ResponseWriter, r *http.Request) any {
		w.Header().Set("Link", fmt.Sprintf(`</v1/things?blatt=%d>; rel="last"`, (stock+6)/7))
		return products((max(number(r, "blatt"), 1)-1)*7, 7)
	}},
	{"smaller batches once a page is named", "", func(_ http.ResponseWriter, r *http.Request) any {
		if page := number(r, "page"); page > 0 {
			return products((page-1)*5, 5)
		}
		return products(0, 17)
	}},
	{"only a limit", "", func(_ http.ResponseWriter, r *http.Request) any {
		return object{"items": products(0, max(number(r, "limit"), 10)), "total": stock}
	}},
	{"numbers that are no totals", "", func(_ http.ResponseWriter, r *http.Request) any {
		return object{"items": products(0, stock), "code": 200, "season": 2024, "took": 900 + len(r.URL.RawQuery)}
	}},
	{"all at once", "", func(http.ResponseWriter, *http.Request) any { return products(0, stock) }},
}

func TestAnAPIsOwnAddressIsAList(t *testing.T) {
	t.Parallel()
	for _, api := range pagedAPIs {
		t.Run(api.name, func(t *testing.T) {
			t.Parallel()
			_, address, flags := api.serve(t)
			u := newUser(t)
			u.drain(0, address, flags...).completes("api")
			if doubts := u.report().Doubts; len(doubts) > 0 {
				t.Errorf("the run has doubts: %v", doubts)
			}
		})
	}
}

func TestThePlanForAnAPIsOwnAddressIsReusedAndDrafted(t *testing.T) {
	t.Parallel()
	s, address, flags := ownAPI{answer: func(_ http.ResponseWriter, r *http.Request) any {
		return object{"items": products(number(r, "skip"), batchSize)}
	}}.serve(t)
	u := newUser(t)
	for run, want := range []int{1, 0} {
		u.drain(0, address, flags...).completes("api")
		if guesses := s.asked("/v1/things?page="); len(guesses) != want {
			t.Errorf("run %d has guessed %q", run+1, guesses)
		}
	}
	u.run(0, "init", address, "-o", "things.yaml")
	u.drain(0, "things.yaml", flags...).completes("api")
}

func TestAnAPIThatHintsAtMoreIsNeverCompleteOnAGuess(t *testing.T) {
	t.Parallel()
	first := products(0, 7)
	for name, answer := range map[string]any{
		"total":       object{"items": first, "count": len(first), "total": stock},
		"pages":       object{"items": first, "total_pages": 3},
		"flag":        object{"items": first, "has_more": true},
		"cursor":      object{"items": first, "next_cursor": "c7"},
		"broken link": object{"items": first, "next": "/v1/gone"},
		"page size":   object{"items": first, "per_page": len(first)},
		"other total": object{"items": first, "anzahl": stock},
		"sections":    object{"north": object{"items": first}, "south": object{"items": products(len(first), 3)}},
		"round batch": products(0, 25),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, address, flags := ownAPI{answer: func(http.ResponseWriter, *http.Request) any { return answer }}.serve(t)
			u := newUser(t)
			u.drain(3, address, flags...)
			if got := u.report().Verdict; got != "incomplete" {
				t.Errorf("the verdict is %s", got)
			}
		})
	}
}

func TestACounterThatSkipsRecordsLeavesTheListIncomplete(t *testing.T) {
	t.Parallel()
	for _, api := range []ownAPI{
		{"larger batches once a page is named", "", func(_ http.ResponseWriter, r *http.Request) any {
			if page := number(r, "page"); page > 0 {
				return products((page-1)*9, 9)
			}
			return products(0, 7)
		}},
		{"a limit with a cap", "", func(_ http.ResponseWriter, r *http.Request) any {
			return products(0, min(max(number(r, "limit"), 10), 35))
		}},
		{"ids with a gap", "", func(_ http.ResponseWriter, r *http.Request) any {
			const beforeGap, gap = 14, 1000
			id := number(r, "start")
			return products(max(min(id, beforeGap), id-gap), 7)
		}},
	} {
		t.Run(api.name, func(t *testing.T) {
			t.Parallel()
			_, address, flags := api.serve(t)
			newUser(t).drain(3, address, flags...).says("incomplete")
		})
	}
}

func TestAnAPIsOwnAddressRaisesDoubtsAndErrors(t *testing.T) {
	t.Parallel()
	s, address, _ := ownAPI{answer: func(_ http.ResponseWriter, r *http.Request) any { return object{"items": byPage(r), "total": stock} }}.serve(t)
	both, _ := json.Marshal(object{"teas": products(0, 9), "pots": products(9, 7)})
	s.serve("/both", "application/json", string(both))
	groups, _ := json.Marshal([]object{{"name": "Teas", "items": products(0, 9)}, {"name": "Pots", "items": products(9, 7)}})
	s.serve("/groups", "application/json", string(groups))
	s.serve("/error", "application/json", `{"errors":[{"code":1,"message":"No key"},{"code":2,"message":"No plan"}]}`)
	s.serve("/none", "application/json", `{"data":[],"fields":[{"id":"title"},{"id":"price"}]}`)
	s.HandleFunc("/locked", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"message":"No key"}`, http.StatusUnauthorized)
	})
	u := newUser(t)
	u.drain(1, s.url+"/locked").says("the API wants a key")
	u.drain(0, address+"?page=2").gives(products(batchSize, stock)).says("in the middle of its list")
	u.drain(0, s.url+"/both").gives(products(0, 9)).says("$.pots is nearly as likely")
	newUser(t).drain(0, s.url+"/both", "--list", "2").gives(products(9, 7))
	if rows := u.drain(0, s.url+"/groups").stdout.String(); strings.Count(rows, `"title"`) != 9+7 {
		t.Errorf("the rows lack some items of the two groups:\n%s", rows)
	}
	u.drain(1, s.url+"/error").says(`answered with an error, under "errors"`)
	u.drain(1, s.url+"/none").says("its array of records is empty")
}
