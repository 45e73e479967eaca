// Package siteform is the model of the form with which a site is added or edited on the daemon's pages. Start with
// [Read], which fills a form in from a profile, and [Form.Apply], which makes the form's changes in that profile's text.
//
// A form holds the whole of what its user wants, and is applied to the untouched profile each time. So the server keeps
// no state, and a change that is taken back leaves no trace. The package sends and stores nothing.
package siteform

import (
	"context"
	"iter"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/system/term"
)

// A Form has the values of the controls, as they were typed.
type Form struct {
	Columns  []Column
	Details  bool   // each record's own page is read
	Follow   string // for details that the profile does not have yet: the key of the column with the pages' addresses
	Schedule Schedule
	Alerts   []Alert
}

// Read returns the form that changes nothing in a profile. Give it [profile.Editor.AsWritten], so that it shows no
// variable's value.
func Read(site profile.Profile) Form {
	f := Form{Columns: readColumns(site), Details: site.Detail != nil, Schedule: readSchedule(site), Alerts: readAlerts(site)}
	f.offerBlanks()
	return f
}

// Mistakes has a sentence for each control whose value cannot be used, by the control's id.
type Mistakes map[string]string

// The ids of the controls that there is only one of. Columns and alerts have a method Control.
const (
	ColumnsControl  = "columns"
	DetailsControl  = "details"
	ScheduleControl = "repeat"
	TimezoneControl = "timezone"
)

// note keeps a control's first mistake, and reports whether err is one.
func (m Mistakes) note(control string, err error) bool {
	if err != nil && m[control] == "" {
		m[control] = term.Sentence(err.Error())
	}
	return err != nil
}

// Result says what [Form.Apply] has made of a form.
type Result struct {
	Mistakes Mistakes
	Names    map[string]string // the name that each column has in the profile, by its key
	Webhooks map[int]int       // where each alert is in the profile's notify, by its id
}

// Apply makes the form's changes with an editor of the profile that the form was read from. A change with a mistake is
// left out and the others are made, so that there are rows to show while a name is half typed.
//
// Each change parses the whole profile, so hundreds of them can outlast a request. Once ctx ends, Apply makes no further
// change and returns ctx's error. The editor then has only a part of the form, and its text must not be saved.
func (f Form) Apply(ctx context.Context, editor *profile.Editor) (Result, error) {
	a := application{Form: f, ctx: ctx, editor: editor, original: Read(editor.AsWritten()),
		Result: Result{Mistakes: Mistakes{}, Names: map[string]string{}, Webhooks: map[int]int{}}}
	// The editor refuses a step that leaves an invalid profile, and alerts name columns. So whatever an alert may need
	// comes before the alerts, and whatever an alert could stand in the way of comes after them.
	a.nameColumns()
	a.addColumns()
	a.retypeColumns(holdsAmounts)
	a.applyAlerts()
	a.retypeColumns(func(c Column) bool { return !holdsAmounts(c) })
	a.removeColumns()
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	a.orderColumns()
	a.applySchedule()
	return a.Result, nil
}

// An application is one call of [Form.Apply].
type application struct {
	Form
	Result
	ctx      context.Context
	editor   *profile.Editor
	original Form
}

// untilDone is [slices.All] for a loop that edits the profile: it ends early if ctx does.
func untilDone[T any](ctx context.Context, items []T) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for i, item := range items {
			if ctx.Err() != nil || !yield(i, item) {
				return
			}
		}
	}
}
