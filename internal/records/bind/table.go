package bind

import (
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A table has the texts for each of a few values, such as "In stock" for true, or three stars for 3.
type table struct {
	path     jsonpath.Path
	compiled jsonpath.Compiled
	keyOf    func(gjson.Result) string
	texts    map[string][]string
}

func (t table) show(object gjson.Result) ([]string, error) {
	texts, known := t.texts[t.keyOf(t.compiled.Get(object))]
	if !known {
		return nil, errUnlikeSamples
	}
	return texts, nil
}

func (t table) source() Source { return Source{Path: t.path, IsCode: true} }

// With fewer samples for each entry, any value that tells the records apart would make a table.
const minSamplesPerEntry = 4

func (s *search) byTable() *Formula {
	if !varied(s.values) {
		return nil
	}
	f, tried := &Formula{field: s.field}, map[jsonpath.Path]bool{}
	for _, sample := range s.samples {
		for path := range firstLeaves(sample.Object) {
			if tried[path] {
				continue
			}
			tried[path] = true
			compiled, _ := path.Compile() // it comes from a walk
			for _, keyOf := range []func(gjson.Result) string{func(v gjson.Result) string { return strconv.FormatBool(truthy(v)) }, jsonpath.Text} {
				if t := (table{path, compiled, keyOf, map[string][]string{}}); s.fill(t) {
					f.rules = append(f.rules, t)
					break
				}
			}
		}
	}
	if len(f.rules) == 0 {
		return nil
	}
	return f
}

// fill enters the samples into the table, and reports whether it explains all of them.
func (s *search) fill(t table) bool {
	values := map[string]string{}
	for i, sample := range s.samples {
		key := t.keyOf(t.compiled.Get(sample.Object))
		if value, known := values[key]; known && value != s.values[i] {
			return false
		}
		values[key], t.texts[key] = s.values[i], sample.Shown
	}
	return len(values)*minSamplesPerEntry <= len(s.samples)
}
