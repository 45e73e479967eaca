package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
)

// Each protocol is a page's script and the handler of its calls to /api. All can be replayed.
var protocols = map[string]struct {
	script string
	api    http.HandlerFunc
}{
	"a Range header, answered by 206 and at last by 416": {
		`onScroll(async function* () {
			for (let n = 0; ; n += 12) yield get('/api?select=*&order=id', {headers: {'Range-Unit': 'items', Range: n + '-' + (n + 11)}})
		})`,
		func(w http.ResponseWriter, r *http.Request) {
			var from, to int
			if _, err := fmt.Sscanf(r.Header.Get("Range"), "%d-%d", &from, &to); err != nil || from >= stock {
				http.Error(w, `{"code":"PGRST103"}`, http.StatusRequestedRangeNotSatisfiable)
				return
			}
			list := products(from, min(to-from+1, 25))
			w.Header().Set("Content-Range", fmt.Sprintf("%d-%d/*", from, from+len(list)-1))
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusPartialContent)
			send(w, list)
		},
	},
	"two sort values of the last hit, in a body of several JSON lines": {
		`onScroll(async function* () {
			for (let search_after; ;) {
				const body = '{"index":"shop"}\n' + JSON.stringify({size: 12, sort: ['rank', 'id'], search_after}) + '\n';
				const {hits} = (await get('/api', {method: 'POST', headers: {'Content-Type': 'application/x-ndjson'}, body})).responses[0].hits;
				if (!hits.length) return;
				search_after = hits.at(-1).sort;
				yield hits.map((hit) => hit._source);
			}
		})`,
		func(w http.ResponseWriter, r *http.Request) {
			query := gjson.Get(body(r), "..1")
			offset := after(query.Get("search_after.1").String())
			if position := query.Get("search_after"); position.Exists() && position.Get("0").Int() != int64(900000-offset*offset) {
				http.Error(w, "bad search_after", http.StatusBadRequest)
				return
			}
			hits := []object{}
			for i, p := range products(offset, min(int(query.Get("size").Int()), 20)) {
				hits = append(hits, object{"_id": strconv.Itoa(p.ID), "_source": p, "sort": []int{900000 - (offset+i+1)*(offset+i+1), p.ID}})
			}
			send(w, object{"responses": []object{{"took": 3, "hits": object{"hits": hits}}}})
		},
	},
	"a whole object handed back as the key to start after": {
		`onScroll(async function* () {
			for (let ExclusiveStartKey; ;) {
				const answer = await post('/api', {TableName: 'shop', ExclusiveStartKey});
				if (!(ExclusiveStartKey = answer.LastEvaluatedKey)) return answer.Items;
				yield answer.Items;
			}
		})`,
		func(w http.ResponseWriter, r *http.Request) {
			key := gjson.Get(body(r), "ExclusiveStartKey")
			offset := after(strings.TrimPrefix(key.Get("sk.S").Str, "ITEM#"))
			if key.Exists() && key.Get("pk.S").Str != "SHOP#kitchen" {
				http.Error(w, "bad key", http.StatusBadRequest)
				return
			}
			list := products(offset, batchSize)
			answer := object{"Items": list, "Count": len(list)}
			if offset+batchSize < stock {
				answer["LastEvaluatedKey"] = object{"pk": object{"S": "SHOP#kitchen"}, "sk": object{"S": fmt.Sprint("ITEM#", list[len(list)-1].ID)}}
			}
			send(w, answer)
		},
	},
	"a multipart form, answered by a line for each record and a last one with the cursor": {
		`onScroll(async function* () {
			for (let resume = ''; ;) {
				const body = new FormData();
				body.set('view', 'grid');
				body.set('resume', resume);
				const lines = (await (await fetch('/api', {method: 'POST', body})).text()).trim().split('\n').map((line) => JSON.parse(line));
				if (!(resume = lines.pop().resume)) return lines;
				yield lines;
			}
		})`,
		func(w http.ResponseWriter, r *http.Request) {
			offset := after(strings.TrimPrefix(r.FormValue("resume"), "r"))
			w.Header().Set("Content-Type", "application/x-ndjson")
			trailer := object{"resume": nil}
			for _, p := range products(offset, batchSize) {
				if _ = json.NewEncoder(w).Encode(p); offset+batchSize < stock {
					trailer["resume"] = fmt.Sprint("r", p.ID)
				}
			}
			_ = json.NewEncoder(w).Encode(trailer)
		},
	},
	"a filter expression that holds the last record's time, in a query": {
		`onScroll(async function* () {
			for (let filter = "kind eq 'tool'"; ;) {
				const {value} = await get('/api?$filter=' + encodeURIComponent(filter) + '&$top=12');
				if (!value.length) return;
				filter = "kind eq 'tool' and added lt " + value.at(-1).added;
				yield value;
			}
		})`,
		func(w http.ResponseWriter, r *http.Request) {
			_, before, _ := strings.Cut(r.FormValue("$filter"), " and added lt ")
			value := []object{}
			for _, p := range products(0, stock) {
				added := time.Unix(1790000000-int64(p.ID)*4001, 0).UTC().Format(time.RFC3339)
				if (before == "" || added < before) && len(value) < min(number(r, "$top"), 20) {
					value = append(value, object{"id": p.ID, "title": p.Title, "price": p.Price, "added": added})
				}
			}
			send(w, object{"value": value})
		},
	},
	"a cursor inside the text of a GraphQL query, which the first call lacks": {
		`onScroll(async function* () {
			for (let after = ''; ;) {
				const query = '{ shelf(first: 12' + after + ', kind: "tool") { nodes { id title price } pageInfo { endCursor hasNextPage } } }';
				const {nodes, pageInfo} = (await post('/api', {query})).data.shelf;
				if (!pageInfo.hasNextPage) return nodes;
				after = ', after: "' + pageInfo.endCursor + '"';
				yield nodes;
			}
		})`,
		func(w http.ResponseWriter, r *http.Request) {
			_, rest, given := strings.Cut(gjson.Get(body(r), "query").Str, `after: "`)
			cursor, _, _ := strings.Cut(rest, `"`)
			offset := after(strings.TrimPrefix(cursor, "at-"))
			if given && offset == 0 {
				send(w, object{"errors": []object{{"message": "bad cursor"}}})
				return
			}
			list := products(offset, batchSize)
			info := object{"endCursor": fmt.Sprint("at-", list[len(list)-1].ID), "hasNextPage": offset+batchSize < stock}
			send(w, object{"data": object{"shelf": object{"nodes": list, "pageInfo": info}}})
		},
	},
	"ranges of any length, which overlap": {
		`onScroll(async function* () {
			for (let shown = 0, call = 0; ; call++) {
				const start = Math.max(shown - call % 3, 0), end = shown + [20, 7, 11][call % 3];
				const items = (await get('/api?start=' + start + '&end=' + end)).slice(shown - start);
				if (!items.length) return;
				shown += items.length;
				yield items;
			}
		})`,
		func(w http.ResponseWriter, r *http.Request) {
			send(w, products(number(r, "start"), min(number(r, "end")-number(r, "start"), 25)))
		},
	},
	"a cursor that is pasted into the query, and has a plus sign only near the end": {
		`onScroll(async function* () {
			for (let after = ''; ;) {
				const {items, next} = await get('/api?after=' + after);
				if (!(after = next)) return items;
				yield items;
			}
		})`,
		func(w http.ResponseWriter, r *http.Request) {
			const batch, firstWithPlus = 8, 56
			_, id, _ := strings.Cut(r.URL.RawQuery, "k")
			offset := after(strings.TrimSuffix(id, "+"))
			if id != "" && offset == 0 {
				http.Error(w, "bad cursor", http.StatusBadRequest)
				return
			}
			list, next := products(offset, batch), ""
			if offset+batch < stock {
				next = "k" + idOf(list[batch-1])
			}
			if next != "" && offset+batch >= firstWithPlus {
				next += "+"
			}
			send(w, object{"items": list, "next": next})
		},
	},
	"a header's cursor, with rows as arrays in zstd": {
		`onScroll(async function* () {
			for (let headers = {}; ;) {
				const response = await fetch('/api', {headers});
				const items = (await response.json()).rows.map(([id, title, price]) => ({id, title, price}));
				if (!(headers['X-From'] = response.headers.get('X-Resume'))) return items;
				yield items;
			}
		})`,
		func(w http.ResponseWriter, r *http.Request) {
			offset := after(r.Header.Get("X-From"))
			var rows [][]any
			for _, p := range products(offset, batchSize) {
				if rows = append(rows, []any{p.ID, p.Title, p.Price}); offset+batchSize < stock {
					w.Header().Set("X-Resume", strconv.Itoa(p.ID))
				}
			}
			text, _ := json.Marshal(object{"rows": rows})
			w.Header().Set("Content-Encoding", "zstd")
			write(w, "application/json", string(zstd.EncodeTo(nil, text)))
		},
	},
}

func TestProtocols(t *testing.T) {
	t.Parallel()
	for name, protocol := range protocols {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, u := scripted(t, protocol.script), newUser(t)
			s.HandleFunc("/api", protocol.api)
			u.drain(0, s.list).completes("api")
			u.drain(0, s.list, "--browser", "/no/such/chrome").completes("api")
		})
	}
}
