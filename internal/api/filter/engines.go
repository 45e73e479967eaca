package filter

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// An engine is the filter language of a search engine, for one request. A page that filters nothing sends no filter,
// so the language cannot be learned from its request.
type engine struct {
	name   string
	only   func(field, value string) (message.Request, error)
	except func(field string, values []string) (message.Request, error)

	// stats is the key under which an answer has the least and greatest value of each numeric field, or "".
	stats string
	// compare adds a condition such as price>=10.
	compare func(condition string) (message.Request, error)
}

// engines are known by a key that each has in its answers.
var engines = []struct {
	key string
	new func(q *request, holder string) *engine
}{
	{"facetDistribution", meilisearch}, {"nbHits", algolia}, {"facet_fields", solr}, {"numFound", solr},
	{"out_of", typesense}, {"doc_count", elasticsearch},
}

// engineOf returns the search engine that has sent an answer, or nil. A site's own API may pass on an engine's
// answers, so the request must be in the engine's terms too.
func engineOf(q *request, answer *recipe.Answer) *engine {
	for _, known := range engines {
		if !strings.Contains(answer.Document().Raw, `"`+known.key+`"`) {
			continue
		}
		for _, holder := range q.holders {
			if found := known.new(q, holder); found != nil {
				return found
			}
		}
	}
	return nil
}

func (e *engine) facet(counted countedFacet) Facet {
	return Facet{
		Name: counted.name, Way: strings.TrimSuffix(counted.name+"."+counted.valueKey, ".") + " in " + e.name, Values: counted.values, IsConjunct: true,
		Only:   func(value string) (message.Request, error) { return e.only(counted.name, value) },
		Except: func(values []string) (message.Request, error) { return e.except(counted.name, values) },
	}
}

// engineRanges returns a range for each numeric field whose least and greatest value the answer states.
func engineRanges(answer *recipe.Answer, e *engine) (ranges []Range) {
	if e == nil || e.stats == "" {
		return nil
	}
	jsonpath.Walk(answer.Document(), func(path jsonpath.Path, value gjson.Result) bool {
		if path.Name() != e.stats {
			return true
		}
		for field, stats := range value.ForEach {
			way := field.Str + " range in " + e.name
			if len(ranges) >= maxFacets || slices.ContainsFunc(ranges, func(r Range) bool { return r.Way == way }) {
				continue
			}
			ranges = append(ranges, Range{
				Name: field.Str, Way: way, From: stats.Get("min").Raw, To: stats.Get("max").Raw, IsConjunct: true,
				UpTo:   func(to string) (message.Request, error) { return e.compare(field.Str + "<=" + to) },
				Onward: func(from string) (message.Request, error) { return e.compare(field.Str + ">=" + from) },
			})
		}
		return false
	})
	return ranges
}

func (q *request) hasAny(holder string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return q.index[leaf.Join(holder, name)].Address != "" })
}

// appendTo adds JSON values to the array in a leaf, which may be missing, or hold a single value.
func (q *request) appendTo(address string, added ...string) (message.Request, error) {
	var elements []string
	switch old := q.index[address].Value; {
	case strings.HasPrefix(old, "["), strings.HasPrefix(old, "{"):
		for _, element := range gjson.Parse(old).Array() {
			elements = append(elements, element.Raw)
		}
	case old != "":
		elements = []string{jsonpath.Quote(old)}
	}
	return q.set(address, "["+strings.Join(append(elements, added...), ",")+"]")
}

// conjoin adds a condition to the expression in a leaf, which may be missing.
func (q *request) conjoin(address, and, condition string) (message.Request, error) {
	if old := q.index[address].Value; old != "" {
		condition = "(" + old + ")" + and + condition
	}
	return q.set(address, condition)
}

// each returns what write makes of each value.
func each(values []string, write func(string) string) (written []string) {
	for _, value := range values {
		written = append(written, write(value))
	}
	return written
}

var quoteEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// quote writes a value as the filter languages of Meilisearch and Solr take it.
func quote(value string) string { return `"` + quoteEscaper.Replace(value) + `"` }

func algolia(q *request, holder string) *engine {
	if !q.hasAny(holder, "facets", "hitsPerPage") {
		return nil
	}
	add := func(name string, conditions ...string) (message.Request, error) {
		return q.appendTo(leaf.Join(holder, name), each(conditions, jsonpath.Quote)...)
	}
	escape := func(value string) string { // a minus at the start would negate the value
		if strings.HasPrefix(value, "-") {
			return `\` + value
		}
		return value
	}
	return &engine{
		name: "Algolia", stats: "facets_stats",
		only: func(field, value string) (message.Request, error) {
			return add("facetFilters", field+":"+escape(value))
		},
		except: func(field string, values []string) (message.Request, error) {
			return add("facetFilters", each(values, func(value string) string { return field + ":-" + value })...)
		},
		compare: func(condition string) (message.Request, error) { return add("numericFilters", condition) },
	}
}

func meilisearch(q *request, holder string) *engine {
	if !q.hasAny(holder, "facets") {
		return nil
	}
	address := leaf.Join(holder, "filter")
	add := func(condition string) (message.Request, error) {
		if strings.HasPrefix(q.index[address].Value, "[") {
			return q.appendTo(address, jsonpath.Quote(condition))
		}
		return q.conjoin(address, " AND ", condition)
	}
	return &engine{
		name: "Meilisearch", stats: "facetStats", compare: add,
		only: func(field, value string) (message.Request, error) {
			return add(quote(field) + " = " + quote(value))
		},
		except: func(field string, values []string) (message.Request, error) {
			return add(quote(field) + " NOT IN [" + strings.Join(each(values, quote), ", ") + "]")
		},
	}
}

func typesense(q *request, holder string) *engine {
	if !q.hasAny(holder, "facet_by") {
		return nil
	}
	add := func(field, operator string, values ...string) (message.Request, error) {
		quoted := each(values, func(value string) string { return "`" + value + "`" })
		return q.conjoin(leaf.Join(holder, "filter_by"), " && ", field+operator+"["+strings.Join(quoted, ",")+"]")
	}
	return &engine{
		name:   "Typesense",
		only:   func(field, value string) (message.Request, error) { return add(field, ":=", value) },
		except: func(field string, values []string) (message.Request, error) { return add(field, ":!=", values...) },
	}
}

func solr(q *request, holder string) *engine {
	if !q.hasAny(holder, "facet.field", "json.facet") || strings.HasPrefix(q.index[holder].Value, "{") {
		return nil
	}
	// Each fq parameter narrows the results further.
	add := func(condition string) (message.Request, error) {
		return q.set(holder, q.index[holder].Value+"&fq="+url.QueryEscape(condition))
	}
	return &engine{
		name: "Solr",
		only: func(field, value string) (message.Request, error) { return add(field + ":" + quote(value)) },
		except: func(field string, values []string) (message.Request, error) {
			return add("-" + field + ":(" + strings.Join(each(values, quote), " OR ") + ")")
		},
	}
}

// elasticsearch serves OpenSearch too.
func elasticsearch(q *request, holder string) *engine {
	if !q.hasAny(holder, "aggs", "aggregations") {
		return nil
	}
	// An answer names a facet after its aggregation, and the request says which field that counts.
	terms := func(aggregation string, values ...string) string {
		field := aggregation
		for _, l := range q.leaves {
			if strings.HasSuffix(l.Address, "."+leaf.Join("", aggregation)+".terms.field") {
				field = l.Value
			}
		}
		return fmt.Sprintf(`{"terms":{%s:[%s]}}`, jsonpath.Quote(field), strings.Join(each(values, jsonpath.Quote), ","))
	}
	address := leaf.Join(holder, "query")
	add := func(clause, condition string) (message.Request, error) {
		query := cmp.Or(q.index[address].Value, `{"match_all":{}}`)
		return q.set(address, fmt.Sprintf(`{"bool":{"must":[%s],%q:[%s]}}`, query, clause, condition))
	}
	return &engine{
		name: "Elasticsearch",
		only: func(name, value string) (message.Request, error) { return add("filter", terms(name, value)) },
		except: func(name string, values []string) (message.Request, error) {
			return add("must_not", terms(name, values...))
		},
	}
}
