package payload_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
)

func FuzzDecode(f *testing.F) {
	f.Add("application/json", `{"items":[{"id":1,"a.b":"[2]"},[null]],"":{"@x":"\u00e9"}}`)
	f.Add("text/javascript", `)]}',try{cb([{"a":1}])}catch(e){}`)
	f.Add("application/x-ndjson", "{\"a\":1}\n{\"a\":2}\n")
	f.Add("text/x-component", "0:{\"a\":\"$@1\"}\n2:T3,a\nb1:[\"$2\",\"$$5\",\"$D2024\",\"$undefined\"]\n")
	f.Add("text/x-component", `1:{"a":["$","li",null,{"b":"$1"}],"c":"$1:a:props:b:c","d":"$L1:a"}`)
	f.Add("text/html; charset=gbk", `<script id=a>{"a":1}</script><script>b = JSON.parse("[1]"); c = {"d":[2]}</script>`)
	f.Add("application/xml", rssFeed)
	for _, sample := range encodedSamples {
		f.Add(sample.contentType, sample.body)
	}
	for _, sample := range pageSamples {
		f.Add("text/html", sample.page)
	}
	f.Fuzz(func(t *testing.T, contentType, body string) {
		document, err := payload.Decode(response(contentType, body))
		if err != nil {
			return
		}
		if !json.Valid([]byte(document.Raw)) || !utf8.ValidString(document.Raw) {
			t.Fatalf("the document is %q", document.Raw)
		}
		if len(body) < 500 {
			wantPathsToLeadBack(t, document)
		}
		if isWhole := document.Type == gjson.JSON && json.Valid([]byte(body)) && strings.TrimSpace(body) == document.Raw; isWhole {
			cut := document.Raw[:1+len(contentType)%(len(document.Raw)-1)]
			if got, err := payload.Decode(response("", cut)); err == nil {
				t.Fatalf("its start %q is read as %s", cut, got.Raw)
			}
		}
	})
}

func wantPathsToLeadBack(t *testing.T, document gjson.Result) {
	values := map[jsonpath.Path]string{}
	twice := false
	jsonpath.Walk(document, func(path jsonpath.Path, value gjson.Result) bool {
		twice = twice || values[path] != ""
		values[path] = value.Raw
		return true
	})
	if twice {
		return // an object has a key twice
	}
	for path, want := range values {
		if got := path.Get(document).Raw; got != want {
			t.Fatalf("%s is %s, want %s", path, got, want)
		}
	}
}

// FuzzScriptLiteral holds that JSON which a script spells out as a literal is read as the same value, or not at all.
func FuzzScriptLiteral(f *testing.F) {
	f.Add(`{"a":[1,-2.5e3,true,null],"b c":{"":"\u00e9\n\ud83d\ude00\/"}}`)
	f.Add(`[[],{},"\\",0.10]`)
	f.Fuzz(func(t *testing.T, literal string) {
		var want, got any
		if json.Unmarshal([]byte(literal), &want) != nil || !utf8.ValidString(literal) || strings.Contains(literal, "<") {
			return
		}
		document, err := payload.Decode(response("text/html", "<script>var data = [{value: "+literal+"}]</script>"))
		if err != nil {
			t.Fatal(err)
		}
		read := document.Get("state.data.0.value")
		if read.Exists() && (json.Unmarshal([]byte(read.Raw), &got) != nil || !reflect.DeepEqual(got, want)) {
			t.Errorf("it is read as %s", read.Raw)
		}
	})
}
