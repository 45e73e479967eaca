package profile_test

import (
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

func reference(t *testing.T) string {
	t.Helper()
	var pages string
	for _, name := range []string{"profiles.md", "api-section.md", "large-lists.md", "daemon.md", "alerts.md"} {
		text, err := os.ReadFile("../../docs/reference/" + name)
		if err != nil {
			t.Fatal(err)
		}
		pages += string(text)
	}
	return pages
}

func TestExampleFilesLoad(t *testing.T) {
	paths, _ := filepath.Glob("../../configs/*.yaml")
	if len(paths) == 0 {
		t.Fatal("there are no example profiles")
	}
	for _, path := range paths {
		if _, err := profile.Load(path); err != nil {
			t.Error(err)
		}
	}
}

// One answer that suits every example.
var exampleAnswer = message.Response{
	URL: "https://shop.example/api/products", Status: 200,
	Header: http.Header{"Link": {`</api/products?page=2>; rel="next"`}, "X-Total-Count": {"9"}},
	Body: []byte(`{"products":[{"id":7},{"id":8}],"meta":{"pages":5,"total":9,"cursor":"abc","has_more":true,"next":"?after=8"},` +
		`"data":{"products":{"edges":[{"node":{"id":7}},{"node":{"id":8}}],"pageInfo":{"endCursor":"abc","hasNextPage":true}}},` +
		`"html":"<li class=product>Hat</li><li class=product>Cap</li>"}`),
}

func TestExamplesInTheReferencePageAndRoundTrip(t *testing.T) {
	t.Setenv("SHOP_KEY", "hush")
	t.Setenv("JOB", "baker")
	t.Setenv("SLACK_URL", "https://hooks.example/services/T1/B1/hush")
	t.Setenv("PROXY_URL", "http://proxy.example:8080")
	// How the first two requests of each example end.
	wants := map[string][2]string{
		"A job board behind a login and a search form": {},
		"Only what is new since yesterday":             {},
		"A marketplace that shows only 1,000 results":  {},
		"Schedules":                  {},
		"Alerts":                     {},
		"Many lists":                 {},
		"Fields":                     {},
		"Places":                     {},
		"Detail pages":               {},
		"Sharing rules":              {},
		"Profiles":                   {},
		"Page number":                {"?sort=new&page=1", "?sort=new&page=2"},
		"Offset and limit":           {"?offset=0&limit=100", "?offset=2&limit=100"},
		"Cursor":                     {"/products", "?cursor=abc"},
		"Cursor in a GraphQL body":   {`{"after":null}}`, `{"after":"abc"}}`},
		"After the last record":      {"/products", "?since_id=8"},
		"Next address in the answer": {"/products", "/products?after=8"},
		"Link header":                {"/products", "/products?page=2"},
		"HTML inside JSON":           {"action=more&page=1", "action=more&page=2"},
	}
	examples := regexp.MustCompile("(?m)^#+ (.*)\n(?:[^#\n].*\n|\n)*?```yaml\n([^`]*)").FindAllStringSubmatch(reference(t), -1)
	if len(examples) != len(wants) || len(examples) != strings.Count(reference(t), "```yaml") {
		t.Errorf("checked %d examples", len(examples))
	}
	for _, example := range examples {
		t.Run(example[1], func(t *testing.T) {
			p := parse(t, example[2])
			written, err := profile.Write(p)
			p.Variables, p.Credentials = nil, nil
			if again := parse(t, string(written)); err != nil || !reflect.DeepEqual(again, p) {
				t.Errorf("is written as\n%s(%v)", written, err)
			}
			if p.API == nil {
				return
			}
			var at recipe.Position
			for _, want := range wants[example[1]] {
				if request, err := p.API.Ask(at, nil); err != nil || want == "" || !strings.HasSuffix(request.URL+request.Body, want) {
					t.Errorf("asks for %v (%v), want …%s", request, err, want)
				}
				batch, err := p.API.Read(at, exampleAnswer)
				if err != nil || len(batch.Records) != 2 || batch.Next == nil {
					t.Fatalf("reads %+v, %v", batch, err)
				}
				at = *batch.Next
			}
		})
	}
}

func TestTheReferenceHasEveryKey(t *testing.T) {
	text := reference(t)
	var visit func(reflect.Type)
	visit = func(typ reflect.Type) {
		switch typ.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			visit(typ.Elem())
		case reflect.Struct:
			for field := range typ.Fields() {
				key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
				if key != "" && key != "-" && !strings.Contains(text, "`"+key+"`") && !strings.Contains(text, key+": ") {
					t.Errorf("the reference lacks the key %s of %s", key, typ)
				}
				visit(field.Type)
			}
		}
	}
	visit(reflect.TypeFor[profile.Profile]())
}
