package payload_test

import (
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/wire/payload"
)

func scripts(sources ...string) string {
	return "<script>" + strings.Join(sources, "</script><script>") + "</script>"
}

// nextPage splits rows into pieces of a few bytes, as Next.js may split them anywhere.
func nextPage(rows string) string {
	sources := []string{"(self.__next_f=self.__next_f||[]).push([0])"}
	for ; rows != ""; rows = rows[min(40, len(rows)):] {
		sources = append(sources, "self.__next_f.push([1,"+strconv.Quote(rows[:min(40, len(rows))])+"])")
	}
	return scripts(sources...)
}

var pageSamples = []struct{ name, page, want string }{
	{"JSON.parse", scripts(`window.app = {rows: JSON.parse('[{"a":"it\'s \\"\x41\u00e9\ud83d\ude00\\""}]')}; let b = JSON.parse(` + "`[1]`)"),
		`{"app":{"rows":[{"a":"it's \"Aé😀\""}]},"b":[1]}`},
	{"minified literal", scripts(`draw([{a:!0,"b c":-.5,d:void 0,e:1e3,7:'x',},],{size:2,done:function(){}})`),
		`{"draw":[{"a":true,"b c":-0.5,"d":null,"e":1e3,"7":"x"}],"draw-2":{"size":2}}`},
	{"a list that is partly computed", scripts(`a = [{id:1}, ...more]; b = [{id:1, price:net(2)}]; c = [{id:1}, other]; d = [{id:1, ...e}]`), ``},
	{"a computed list beside its flag", scripts(`a = {rows: [{id:1}, other], more: true}`), `{"a":{"rows":{"error":"it takes a script to compute"},"more":true}}`},
	{"plain JSON", scripts(`a = [{"id": 1}]`), ``},
	{"devalue 6", scripts(`a = (function(){let a={};a.name="tea";return {items:[{id:9007199254740993n,name:"\u003CSencha> é",kind:a,added:new Date(1772359200000),` +
		`tags:new Set(["new"]),stock:new Map([[7,2.5]])},{id:2n,name:void 0,kind:a,added:null,tags:new Set([]),stock:new Map([])}],more:true}}())`), `{"a":` + shop + `}`},
	{"Nuxt 2", scripts(`window.__NUXT__=(function(a,b){b[0]=a;return {data:[{name:a,tags:b}]}}("tea",Array(1)));`), `{"__NUXT__":{"data":[{"name":"tea","tags":["tea"]}]}}`},
	{"Nuxt 3", `<script type="application/json" id="__NUXT_DATA__">` + devalueShop + `</script>`, `{"nuxt":` + shop + `}`},
	{"SvelteKit", scripts(`__sveltekit_a1 = {}; load().then(([kit, app]) => { kit.start(app, element, {data: [null,{data:{list:__sveltekit_a1.defer(1),no:__sveltekit_a1.defer(2)}}]}) })`,
		`__sveltekit_a1.resolve(1, () => [[{id:1}]])`, `__sveltekit_a1.resolve(2, () => [,{message:"no"}])`),
		`{"start":{"data":[null,{"data":{"list":[{"id":1}],"no":{"error":"the promise was rejected"}}}]}}`},
	{"React Router", scripts(`window.__reactRouterContext.streamController.enqueue("[{\"_1\":2},\"a\",[\"P\",2]]\n");`,
		`window.__reactRouterContext.streamController.enqueue("P2:[[4],\"tea\"]\n");`), `{"reactRouter":{"a":["tea"]}}`},
	{"Next.js", nextPage("2:I[7,[],\"default\"]\n:HL[\"/a.css\",\"style\"]\n" +
		`0:{"f":[["$","$L2",null,{"parallelRouterKey":"children","error":"$undefined","children":"$L5"}]]}` + "\n6:T6,a\nlong" +
		`5:["$","main",null,{"id":"x","children":["$","$L2",null,{"rows":"$@7","total":9}]}]` + "\n" +
		`7:[{"id":1,"text":"$6","price":"$$5","kind":{"a":1}},{"id":2,"kind":"$7:0:kind"}]` + "\n"),
		`{"next":{"rows":[[{"id":1,"text":"a\nlong","price":"$5","kind":{"a":1}},{"id":2,"kind":{"a":1}}]],"total":[9]}}`},
	{"Next.js, a component for each record", nextPage(`0:[[["$","li","1",{"children":["$","$L2",null,{"tea":{"id":1}}]}],["$","li","2",{"children":["$","$L2",null,{"tea":{"id":2}}]}]],` +
		`[["$","$L2","9",{"tea":{"id":9}}]]]` + "\n"), `{"next":{"tea":[[{"id":1},{"id":2}],[{"id":9}]]}}`},
	{"Next.js, cut short", nextPage(`0:["$","$L2",null,{"rows":[{"id":1},`), ``},
}

func TestState(t *testing.T) {
	for _, c := range pageSamples {
		if got, err := payload.Decode(response("text/html", c.page)); err != nil || payload.State.Get(got).Raw != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.name, payload.State.Get(got).Raw, err, c.want)
		}
	}
}

func TestAHostileScriptCostsOnlyItsOwnValue(t *testing.T) {
	doubling := `a = (function(){let x="` + strings.Repeat("tea", 10_000) + `";` + strings.Repeat("var x=[x,x];", 40) + `return [{x}]}())`
	for _, source := range []string{doubling, "a = [{b:1" + strings.Repeat("+1", 50_000) + "}]", "a = " + strings.Repeat("[{b:", 5000)} {
		got, err := payload.Decode(response("text/html", scripts("ok = [{id:1}]", source)))
		if state := payload.State.Get(got).Raw; err != nil || state != `{"ok":[{"id":1}]}` {
			t.Errorf("%.30s: got %.100s, %v", source, state, err)
		}
	}
}

func TestAScriptThatCopiesAValueTakesLittleMemory(t *testing.T) {
	const maxBytes = 400 << 20
	source := "a = (function(x){return [{b:[" + strings.Repeat("new Map(x),", 3000) + "]}]})([" + strings.Repeat("[1,2],", 10_000) + "])"
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got, err := payload.Decode(response("text/html", scripts("ok = [{id:1}]", source)))
	runtime.ReadMemStats(&after)
	if state, used := payload.State.Get(got).Raw, after.TotalAlloc-before.TotalAlloc; err != nil || state != `{"ok":[{"id":1}]}` || used > maxBytes {
		t.Errorf("got %.100s, %v, for %d MiB", state, err, used>>20)
	}
}
