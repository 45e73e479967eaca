package recipe

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// readObjects adds to the answer the records in each holder, which is an array of them or an object of them by id.
func (r Reading) readObjects(a *Answer, holders []gjson.Result, document gjson.Result) error {
	unwrap, _ := r.Unwrap.Compile()
	except, _ := r.Except.Compile()
	add := func(id string, element gjson.Result) {
		element = jsonpath.Unwrap(element)
		switch {
		case element.IsArray():
			a.Records = append(a.Records, r.row(element))
		case !element.IsObject() || errorKey.MatchString(id):
			a.gaps++
			return
		case unwrap.Get(element).Raw == "null":
			a.gaps++ // the wrapper's cursor is still good, so it counts as the last record
		case r.Unwrap != "" || id != "":
			a.Records = append(a.Records, r.unwrapped(id, element, unwrap.Get(element)))
		default:
			a.Records = append(a.Records, element.Raw)
		}
		a.lastRecord = element
	}
	for _, holder := range holders {
		holder = jsonpath.Unwrap(holder)
		switch {
		case holder.Type == gjson.Null:
		case holder.Raw == "[[]]": // an empty list as devalue and turbo-stream send it, which cannot be told from JSON
		case r.Keyed && r.Order != "" && holder.IsObject():
			byID, ids := holder.Map(), r.Order.Get(document)
			for _, id := range ids.Array() {
				add(jsonpath.Text(id), byID[jsonpath.Text(id)])
			}
			orderIsMissing := !ids.Exists() && len(byID) > 0
			if len(a.Records) == 0 && (a.gaps > 0 || orderIsMissing) {
				return fmt.Errorf("%s does not list the records in %s", r.Order, r.Records)
			}
		case holder.IsArray(), r.Keyed && holder.IsObject():
			elements := 0
			before := len(a.Records)
			holder.ForEach(func(id, element gjson.Result) bool {
				if !except.Get(element).Exists() {
					add(id.Str, element)
					elements++
				}
				return len(a.Records) <= maxRecords
			})
			if elements > 0 && len(a.Records) == before {
				return fmt.Errorf("%s holds no records", r.Records)
			}
		default:
			return fmt.Errorf("%s is not an array", r.Records)
		}
		if len(a.Records) > maxRecords {
			return errTooMany
		}
	}
	return nil
}

var wrapperKey = regexp.MustCompile(`^(_|cursor$|sort$|score$|highlights?$|kind$|text_match)`)

// IsWrapperKey reports whether a key beside a wrapped record is about the search, and not about the record.
func IsWrapperKey(key string) bool { return key != "_id" && wrapperKey.MatchString(key) }

// unwrapped returns the inner record, followed by the wrapper's keys that describe it.
// The id of a keyed record is added too, unless the record already has that value.
func (r Reading) unwrapped(id string, wrapper, inner gjson.Result) string {
	var object jsonpath.Object
	hasID := id == ""
	add := func(key, value gjson.Result) bool {
		object.Add(key.Str, value.Raw)
		hasID = hasID || jsonpath.Text(value) == id
		return true
	}
	if inner.IsObject() {
		inner.ForEach(add)
	}
	wrapper.ForEach(func(key, value gjson.Result) bool {
		leadsToInner := strings.HasPrefix(string(r.Unwrap)+".", string(jsonpath.Root.Key(key.Str))+".")
		if inner.IsObject() && (leadsToInner || IsWrapperKey(key.Str)) {
			return true
		}
		return add(key, value)
	})
	if !hasID {
		object.Add("id", jsonpath.Quote(id))
	}
	return object.String()
}

// row turns an array of cells into an object. A cell that holds markup gives its text, and its link as NAME_url.
func (r Reading) row(cells gjson.Result) string {
	var object jsonpath.Object
	for i, cell := range cells.Array() {
		name, raw := "column_"+strconv.Itoa(i+1), cell.Raw
		if i < len(r.Columns) {
			name = cmp.Or(r.Columns[i], name)
		}
		if strings.HasPrefix(cell.Str, "<") && strings.HasSuffix(cell.Str, ">") {
			if page, err := dom.ParseFragment(cell.Str, r.Base); err == nil {
				object.Add(name, jsonpath.Quote(dom.Text(page.Root())))
				if href, ok := page.Find("a[href]").Attr("href"); ok && page.Resolve(href) != nil {
					object.Add(name+"_url", jsonpath.Quote(page.Resolve(href).String()))
				}
			}
		}
		object.Add(name, raw) // does nothing if the cell's text was added
	}
	return object.String()
}
