package mend

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Known is a stored record with its history.
type Known struct {
	Fields   string // a JSON object
	FirstRun int64
	Changes  []Change // newest first
}

// A Change is a field's new value in a run. The values are JSON.
type Change struct {
	Run             int64
	Field, Old, New string
}

// latest stands for a run that is yet to come.
const latest = 1<<63 - 1

// before returns a column's value, as JSON, before a run. It reports false if the record was not stored by then.
func (k *Known) before(run int64, column string) (string, bool) {
	stored := gjson.Get(k.Fields, gjson.Escape(column))
	text := stored.Raw
	for _, change := range k.Changes {
		if change.Run >= run && change.Field == column {
			text = change.Old
		}
	}
	return text, k.FirstRun < run && stored.Exists()
}

// columnOf returns the stored column that has what a field reads. A file's own column has the path of its download.
func columnOf(field transform.Field) string {
	if field.Type == transform.File {
		return transform.SourceColumn(field.Name)
	}
	return field.Name
}

// elementSeparator joins the elements of an array in its comparable form.
const elementSeparator = "\x1f"

// comparableForm returns a JSON value as a text that is the same for equal values, and "" for null and [].
func comparableForm(json string) string {
	switch v := gjson.Parse(json); {
	case v.IsArray():
		var elements []string
		for _, element := range v.Array() {
			elements = append(elements, comparableForm(element.Raw))
		}
		return strings.Join(elements, elementSeparator)
	case v.Type == gjson.Number && strings.Contains(v.Raw, "."): // an integer may be too long for a float
		return strconv.FormatFloat(v.Num, 'f', -1, 64)
	default:
		return value.Clean(v.String())
	}
}

// brokenRun returns the run that has overwritten a field's values with what a broken profile read, or 0.
// That is the latest run that changed most of its values, if that run also ruined this field or another one.
func (b *bench) brokenRun(s *subject) int64 {
	var runs []int64
	for _, known := range b.known {
		for _, change := range known.Changes {
			if change.Field == s.column && !slices.Contains(runs, change.Run) {
				runs = append(runs, change.Run)
			}
		}
	}
	slices.Sort(runs)
	for _, run := range slices.Backward(runs) {
		if !b.changedMost(run, s, func(*Known, Change) bool { return true }) {
			continue
		}
		isRuined := func(other *subject) bool { return b.changedMost(run, other, b.ruins(other)) }
		if slices.ContainsFunc(b.subjects, isRuined) {
			return run
		}
		break
	}
	return 0
}

// changedMost reports whether a run made changes of some kind to most of the values that a field had.
func (b *bench) changedMost(run int64, s *subject, isOfKind func(*Known, Change) bool) bool {
	filled, changed := 0, 0
	for _, known := range b.known {
		old, existed := known.before(run, s.column)
		at := slices.IndexFunc(known.Changes, func(c Change) bool { return c.Run == run && c.Field == s.column })
		if existed && (s.comparable(old) != "" || at >= 0) {
			filled++
		}
		if at >= 0 && isOfKind(known, known.Changes[at]) {
			changed++
		}
	}
	return 2*changed > filled
}

// ruins returns the test for a change that blanks a field, or gives it another field's value. A change back to
// a value that the field has had is a repair.
func (b *bench) ruins(s *subject) func(*Known, Change) bool {
	return func(known *Known, change Change) bool {
		fresh := s.comparable(change.New)
		hadIt := func(c Change) bool { return c.Run < change.Run && c.Field == s.column && s.comparable(c.Old) == fresh }
		wasOthers := func(other *subject) bool {
			old, _ := known.before(change.Run, other.column)
			return other != s && other.comparable(old) == fresh
		}
		return fresh == "" || !slices.ContainsFunc(known.Changes, hadIt) && slices.ContainsFunc(b.subjects, wasOthers)
	}
}

// LastFilled returns the record's fields, with the last value that it had in place of each blank one.
func (k *Known) LastFilled() string {
	var row jsonpath.Object
	for name, v := range gjson.Parse(k.Fields).ForEach {
		json := v.Raw
		for _, change := range k.Changes {
			if change.Field == name.Str && comparableForm(json) == "" {
				json = change.Old
			}
		}
		row.Add(name.Str, json)
	}
	return row.String()
}
