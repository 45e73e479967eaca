package web

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/notify"
	"github.com/pagedrain/pagedrain/internal/serve/siteform"
	"github.com/pagedrain/pagedrain/internal/system/term"
)

// An action is the value of a pressed button, such as drop:price. With no verb, the form is only shown again.
type action struct{ verb, target string }

// number returns the target as a number, or 0, which nothing has.
func (a action) number() int {
	n, _ := strconv.Atoi(a.target)
	return n
}

// perform does the actions that change nothing but the form.
func (f *siteForm) perform(pressed action) {
	switch pressed.verb {
	case "up", "down", "drop", "restore":
		if column := f.Column(pressed.target); column != nil {
			f.changeColumn(pressed.verb, column)
		}
	case "pick":
		f.addPick(pressed.number())
	case "name-columns":
		f.nameFoundColumns()
	case "add-alert":
		f.Focus = f.AddAlert().Control()
	case "remove-alert":
		f.RemoveAlert(pressed.number())
		f.Focus, f.News = f.Alerts[0].Control(), "The alert is removed."
	}
}

func (f *siteForm) changeColumn(verb string, column *siteform.Column) {
	switch verb {
	case "up", "down":
		moved, step := *column, 1
		if verb == "up" {
			step = -1
		}
		f.Move(moved.Key, step)
		kept := slices.DeleteFunc(f.Section(moved.IsDetail), func(c siteform.Column) bool { return c.Dropped })
		place := 1 + slices.IndexFunc(kept, func(c siteform.Column) bool { return c.Key == moved.Key })
		f.Focus, f.News = moved.Control()+"-"+verb, fmt.Sprintf("%s is column %d of %d.", moved.Name, place, len(kept))
	case "drop":
		if err := f.WhyNeeded(*column, f.written); err != nil {
			f.refuse(column.Control(), err)
			return
		}
		column.Dropped = true
		f.Focus, f.News = column.Control()+"-keep", column.Name+" is dropped."
	case "restore":
		column.Dropped = false
		f.Focus, f.News = column.Control()+"-keep", column.Name+" is back."
	}
}

// refuse says at a control why a press has come to nothing.
func (f *siteForm) refuse(control string, err error) {
	f.Mistakes[control] = term.Sentence(err.Error())
	f.News = f.Mistakes[control]
}

// sendTest sends a test to an alert's address. site has passed the checks of saving, so a test goes only where the
// saved profile's alerts could go.
func (f *siteForm) sendTest(ctx context.Context, id int, site profile.Profile, result siteform.Result) {
	control := siteform.Alert{ID: id}.Control()
	index, isUsable := result.Webhooks[id]
	if !isUsable {
		f.Mistakes[control] = cmp.Or(f.Mistakes[control], "Say where the test is to go.")
		f.Focus = control
		return
	}
	if err := notify.SendTest(ctx, cmp.Or(f.Site, f.Name), site.Notify[index]); err != nil {
		f.refuse(control, fmt.Errorf("the test did not arrive: %w", err))
		return
	}
	f.TestSent, f.News = control, "The test has arrived."
}
