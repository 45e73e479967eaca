package profile

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"
)

func compiledSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile("../../configs/profile.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

// forms returns a schema and all that it stands for: its alternatives, and the entries of a list or a table.
func forms(s *jsonschema.Schema) []*jsonschema.Schema {
	if s == nil {
		return nil
	}
	all := []*jsonschema.Schema{s}
	entry, _ := s.AdditionalProperties.(*jsonschema.Schema)
	for _, inner := range append([]*jsonschema.Schema{s.Ref, s.Items2020, entry}, s.AnyOf...) {
		all = append(all, forms(inner)...)
	}
	return all
}

func TestSchemaHasTheKeysAndWordsOfTheTypes(t *testing.T) {
	var compare func(path string, k key, s *jsonschema.Schema)
	compare = func(path string, k key, s *jsonschema.Schema) {
		properties, enum := map[string]*jsonschema.Schema{}, []string{}
		for _, form := range forms(s) {
			if maps.Copy(properties, form.Properties); len(form.Properties) > 0 && form.AdditionalProperties != false {
				t.Errorf("%s takes unknown keys", path)
			}
			if form.Enum != nil {
				for _, word := range form.Enum.Values {
					enum = append(enum, word.(string))
				}
			}
		}
		if k.typ == reflect.TypeFor[More]() {
			k.words = []string{"scroll"}
		}
		if k.typ == reflect.TypeFor[[]Trigger]() {
			k.words = events
		}
		if !slices.Equal(enum, k.words) {
			t.Errorf("%s has the words %s, want %s", path, enum, k.words)
		}
		var keys []key
		if section := sectionOf(k.typ); section != nil {
			keys = keysOf(section)
		}
		if got, want := slices.Sorted(maps.Keys(properties)), slices.Sorted(slices.Values(namesOf(keys))); !slices.Equal(got, want) {
			t.Fatalf("%s has the keys %s, want %s", path, got, want)
		}
		for _, inner := range keys {
			if properties[inner.name].Description == "" {
				t.Errorf("%s.%s has no description", path, inner.name)
			}
			compare(path+"."+inner.name, inner, properties[inner.name])
		}
	}
	compare("profile", key{typ: reflect.TypeFor[Profile]()}, compiledSchema(t))
}

func validate(t *testing.T, schema *jsonschema.Schema, text string) error {
	t.Helper()
	var loaded any
	if err := yaml.Load([]byte(text), &loaded); err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(loaded)
	if err != nil {
		t.Fatal(err)
	}
	instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(encoded))
	if err != nil {
		t.Fatal(err)
	}
	return schema.Validate(instance)
}

func TestSchemaAcceptsTheExamples(t *testing.T) {
	schema := compiledSchema(t)
	files, _ := filepath.Glob("../../configs/*.yaml")
	pages, _ := filepath.Glob("../../docs/reference/*.md")
	for _, path := range append(files, pages...) {
		file, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		examples := [][]string{{"", string(file)}}
		if strings.HasSuffix(path, ".md") {
			examples = regexp.MustCompile("```yaml\n([^`]*)").FindAllStringSubmatch(string(file), -1)
		} else if !bytes.HasPrefix(file, []byte("# yaml-language-server: $schema=profile.schema.json")) {
			t.Errorf("%s does not name the schema", path)
		}
		for _, example := range examples {
			if err := validate(t, schema, example[1]); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

func TestSchemaAndParseAgree(t *testing.T) {
	t.Setenv("STRICT", "true")
	schema := compiledSchema(t)
	for text, right := range map[string]bool{
		"gate: false":              true,
		"detail: auto":             true,
		"detail: {follow: link}":   true,
		"detail: {fields: {a: b}}": true,
		"gate: {max_drop: 10%}":    true,
		"fields: {a: {attr: id, required: '${STRICT}', map: {x: null}}}": true,

		"feilds: {a: b}":                    false,
		"card:":                             false,
		"delay: 2":                          false,
		"more: {click: a, link: b}":         false,
		"gate: {max_drop: 10}":              false,
		"fields: {a: {type: int}}":          false,
		"fields: {a: {css: b, type: mony}}": false,
		"detail: yes":                       false,
		"detail: {follow: url, fields: {a: {attr: id}}}":                            false,
		"api: {url: 'http://a.test'}":                                               false,
		"api: {url: 'http://a.test', records: $, count: [{at: query.p, by: page}]}": false,
	} {
		text = "url: https://shop.test/\n" + text
		_, err := Parse("p", []byte(text))
		if schemaErr := validate(t, schema, text); (err == nil) != right || (schemaErr == nil) != right {
			t.Errorf("%s: Parse gives %v, and the schema %v", text, err, schemaErr)
		}
	}
}
