package e2e

import (
	"bytes"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"
)

const openAPIFile = "../internal/serve/web/openapi.json"

var (
	// operations knows an operation by its request, and gives its place in the file.
	operations = sync.OnceValue(func() *http.ServeMux {
		mux := http.NewServeMux()
		for path, item := range openAPI().Get("paths").Map() {
			for method := range item.Map() {
				mux.Handle(strings.ToUpper(method)+" "+path, http.NotFoundHandler())
			}
		}
		return mux
	})
	openAPI = sync.OnceValue(func() gjson.Result {
		text, _ := os.ReadFile(openAPIFile)
		return gjson.ParseBytes(text)
	})
	schemas sync.Map
)

// fitsOpenAPI holds every answer of the API in these tests against the file.
func (d *daemon) fitsOpenAPI(r *http.Request, response *http.Response, text []byte) {
	d.Helper()
	mediaType, _, _ := strings.Cut(response.Header.Get("Content-Type"), ";")
	_, pattern := operations().Handler(r)
	method, path, _ := strings.Cut(pattern, " ")
	place := []string{"paths", path, strings.ToLower(method), "responses", strconv.Itoa(response.StatusCode), "content", mediaType}
	if response.StatusCode >= 400 {
		place = []string{"components", "responses", "problem", "content", mediaType}
	} else if response.StatusCode == http.StatusNoContent {
		place = place[:len(place)-2]
	}
	content, pointer := openAPI(), ""
	for _, step := range place {
		content, pointer = content.Map()[step], pointer+"/"+strings.NewReplacer("/", "~1", "{", "%7B", "}", "%7D").Replace(step)
	}
	switch {
	case pattern == "" && !strings.HasPrefix(r.URL.Path, "/api/"):
	case !content.Exists():
		d.Errorf("%s %s: the OpenAPI file lacks %s", r.Method, r.URL, place)
	case content.Get("schema").Exists() && strings.HasSuffix(mediaType, "json"):
		compile, _ := schemas.LoadOrStore(pointer, sync.OnceValue(func() *jsonschema.Schema {
			return jsonschema.NewCompiler().MustCompile(openAPIFile + "#" + pointer + "/schema")
		}))
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		if err == nil {
			err = compile.(func() *jsonschema.Schema)().Validate(value)
		}
		if err != nil {
			d.Errorf("%s %s: %v", r.Method, r.URL, err)
		}
	}
}
