package assistant

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/run/runner"
	"github.com/pagedrain/pagedrain/internal/scrape/capture"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// fieldTypes lacks file, which would write to this machine.
var fieldTypes = []transform.Type{
	transform.Text, transform.Int, transform.Number, transform.Money, transform.Currency, transform.Bool,
	transform.Date, transform.DateTime, transform.URL, transform.HTML, transform.Markdown,
}

// inputSchema returns a strict schema: an argument that it does not list is refused.
func inputSchema[Arguments any]() *jsonschema.Schema {
	schema := schemaFor[Arguments](map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[int]():            {Type: "integer", Minimum: new(0.0)},
		reflect.TypeFor[source.Mode]():    oneOf(runner.Modes),
		reflect.TypeFor[transform.Type](): oneOf(fieldTypes),
		reflect.TypeFor[dataset.Change](): oneOf(dataset.Changes),
	})
	walk(schema, func(s *jsonschema.Schema) {
		if s.Items != nil { // some models refuse a tool with an argument that is "array or null"
			s.Type, s.Types = "array", nil
		}
	})
	return schema
}

// outputSchema returns a lenient schema, because releases add fields, and because [fit] may drop those of an inner object.
func outputSchema[Body any]() *jsonschema.Schema {
	schema := schemaFor[heading](nil)
	body := schemaFor[Body](map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[json.RawMessage]():    {Types: []string{"null", "object"}},
		reflect.TypeFor[capture.RecipeJSON](): {Type: "object"},
		reflect.TypeFor[verdict.Verdict]():    oneOf(verdict.All),
	})
	required := slices.Concat(schema.Required, body.Required)
	maps.Copy(schema.Properties, body.Properties)
	schema.PropertyOrder = slices.Concat(schema.PropertyOrder, body.PropertyOrder)
	walk(schema, func(s *jsonschema.Schema) {
		if s.Properties != nil {
			s.Required, s.AdditionalProperties = nil, nil
		}
	})
	schema.Required = required
	return schema
}

func schemaFor[T any](known map[reflect.Type]*jsonschema.Schema) *jsonschema.Schema {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: known})
	if err != nil {
		panic(err) // the types are this program's own
	}
	return schema
}

func oneOf[Word ~string](words []Word) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, word := range words {
		schema.Enum = append(schema.Enum, string(word))
	}
	return schema
}

func walk(schema *jsonschema.Schema, visit func(*jsonschema.Schema)) {
	visit(schema)
	for _, property := range schema.Properties {
		walk(property, visit)
	}
	if schema.Items != nil {
		walk(schema.Items, visit)
	}
}
