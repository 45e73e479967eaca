package web

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
)

func TestOpenAPIHasTheRoutes(t *testing.T) {
	var served, described []string
	for _, route := range new(server).routes() {
		if strings.Contains(route.pattern, " /api/") || strings.HasSuffix(route.pattern, "/healthz") || strings.HasSuffix(route.pattern, "/metrics") {
			served = append(served, route.pattern)
		}
	}
	for path, item := range gjson.GetBytes(openAPI, "paths").Map() {
		for method := range item.Map() {
			described = append(described, strings.ToUpper(method)+" "+path)
		}
	}
	slices.Sort(served)
	if slices.Sort(described); !slices.Equal(served, described) {
		t.Errorf("serves %q\ndescribes %q", served, described)
	}
}

func TestOpenAPIHasTheParameters(t *testing.T) {
	for _, route := range new(server).routes() {
		method, path, _ := strings.Cut(route.pattern, " ")
		var described []string
		for _, parameter := range gjson.GetBytes(openAPI, "paths").Map()[path].Get(strings.ToLower(method) + ".parameters").Array() {
			if name, shared := strings.CutPrefix(parameter.Get("$ref").Str, "#/components/parameters/"); shared {
				parameter = gjson.GetBytes(openAPI, "components.parameters."+name)
			}
			if parameter.Get("in").Str == "query" {
				described = append(described, parameter.Get("name").Str)
			}
		}
		slices.Sort(described)
		if slices.Sort(route.params); !slices.Equal(route.params, described) {
			t.Errorf("%s takes %s, and is described with %s", route.pattern, route.params, described)
		}
	}
}

func TestOpenAPIHasTheFields(t *testing.T) {
	for name, value := range map[string]any{"Site": daemon.Site{}, "Run": report.Status{}, "List": report.List{}, "Progress": report.Progress{}} {
		var sent []string
		for _, field := range reflect.VisibleFields(reflect.TypeOf(value)) {
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
				sent = append(sent, key)
			}
		}
		described := slices.Sorted(maps.Keys(gjson.GetBytes(openAPI, "components.schemas."+name+".properties").Map()))
		if slices.Sort(sent); !slices.Equal(sent, described) {
			t.Errorf("%s has %s, and is described with %s", name, sent, described)
		}
	}
}
