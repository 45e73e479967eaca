package pagedrain_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/pagedrain/pagedrain"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/run/report"
)

func TestAReportHasTheJSONOfTheCommandsReport(t *testing.T) {
	got, want := jsonForm(reflect.TypeFor[pagedrain.Report]()), jsonForm(reflect.TypeFor[report.Report]())
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	named := []pagedrain.Verdict{pagedrain.Complete, pagedrain.Capped, pagedrain.Incomplete, pagedrain.Withheld, pagedrain.Disallowed, pagedrain.Failed}
	if !slices.EqualFunc(named, verdict.All, func(a pagedrain.Verdict, b verdict.Verdict) bool { return string(a) == string(b) }) {
		t.Errorf("the verdicts are %q", verdict.All)
	}
}

// jsonForm returns the tags and the kinds within a type, in order.
func jsonForm(of reflect.Type) []string {
	form := []string{of.Kind().String()}
	switch of.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return append(form, jsonForm(of.Elem())...)
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(of) {
			if onlyOfCommands := field.Name == "DryRun" || field.Name == "Reprocessed"; !field.Anonymous && !onlyOfCommands {
				form = append(append(form, field.Tag.Get("json")), jsonForm(field.Type)...)
			}
		}
	}
	return form
}
