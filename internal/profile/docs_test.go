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

// reference joins the pages of the reference whose names match the pattern.
func reference(t *testing.T, pattern string) string {
	t.Helper()
	paths, _ := filepath.Glob("../../docs/reference/" + pattern)
	var pages string
	for _, path := range paths {
		text, err := os.ReadFile(path)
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

func TestTheAPIExamplesPaginate(t *testing.T) {
	t.Setenv("SHOP_KEY", "hush")
	// How the first two requests of each example end.
	wants := map[string][2]string{
		"Page number":              {"?sort=new&page=1", "?sort=new&page=2"},
		"Offset and limit":         {"?offset=0&limit=100", "?offset=2&limit=100"},
		"Cursor":                   {"/products", "?cursor=abc"},
		"Cursor in a GraphQL body": {`{"after":null}}`, `{"after":"abc"}}`},
		"After the last record":    {"/products", "?since_id=8"},
		"Next URL in the response": {"/products", "/products?after=8"},
		"Link header":              {"/products", "/products?page=2"},
		"HTML inside JSON":         {"action=more&page=1", "action=more&page=2"},
	}
	page := reference(t, "api-section.md")
	examples := regexp.MustCompile("(?m)^#+ (.*)\n(?:[^#\n].*\n|\n)*?```yaml\n([^`]*)").FindAllStringSubmatch(page, -1)
	if len(examples) != len(wants) || len(examples) != strings.Count(page, "```yaml") {
		t.Errorf("checked %d examples", len(examples))
	}
	for _, example := range examples {
		t.Run(example[1], func(t *testing.T) {
			p := parse(t, example[2])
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
	text := reference(t, "*.md")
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
