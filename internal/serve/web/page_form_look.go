package web

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/preview"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/serve/siteform"
)

// updateLook starts, follows or cancels a look, and then fetches the one that the form shows.
func (f *siteForm) updateLook(ctx context.Context, pressed action) error {
	d := f.server.daemon
	if f.NextLookID != "" && slices.Contains([]string{"look", "list", "cancel-look"}, pressed.verb) {
		d.CancelLook(f.NextLookID)
		f.NextLookID, f.NextList = "", 0
	}
	var err error
	switch {
	case pressed.verb == "look":
		f.NextLookID, err = d.StartLook(daemon.LookRequest{Address: f.Address, Site: f.Site, List: f.List})
		f.Focus = "found"
	case pressed.verb == "list" && f.IsNew():
		f.NextList = pressed.number()
		if f.NextLookID, err = d.SwitchList(f.LookID, f.NextList); errors.Is(err, daemon.ErrNotFound) {
			f.NextLookID, err = d.StartLook(daemon.LookRequest{Address: f.Address, List: f.NextList})
		}
		f.Focus = "found"
	}
	if err != nil {
		f.LookFailure, f.NextList = failureOf(err), 0
	}
	if f.NextLookID != "" {
		if err := f.followNextLook(ctx); err != nil {
			return err
		}
	}
	if status, err := d.Look(f.LookID); err == nil && status.Done && status.Err == nil && status.Site == f.Site {
		f.look, f.lookText = status.Look, status.Text
	}
	return nil
}

func (f *siteForm) followNextLook(ctx context.Context) error {
	status, err := f.server.awaitLook(ctx, f.NextLookID)
	if err == nil && !status.Done {
		f.LookNotes = status.Notes
		return nil
	}
	isSwitch := f.NextList != 0
	f.NextLookID, f.NextList = "", 0
	switch {
	case err != nil || status.Site != f.Site:
		f.LookFailure = &failure{"The look at the page was interrupted.", "Look again."}
	case status.Err != nil && f.IsNew():
		f.LookFailure = addressFailureOf(status.Err)
	case status.Err != nil:
		f.LookFailure = siteFailureOf(status.Err)
	default:
		f.LookID, f.News = status.ID, "The picture and the rows are ready."
		if isSwitch {
			return f.takeList(status)
		}
	}
	return nil
}

// picks returns what can be clicked in the picture. A pick's Column is the key of the column that reads it, if any.
// A profile that leaves its columns to pagedrain has none, because a first field would take the place of them all.
func (f *siteForm) picks() []preview.Pick {
	if f.look == nil || len(f.Section(false)) == 0 {
		return nil
	}
	return f.look.Picks(f.WithAllColumns(f.written))
}

func (f *siteForm) addPick(number int) {
	picks := f.picks()
	i := slices.IndexFunc(picks, func(pick preview.Pick) bool { return pick.Number == number })
	if i < 0 {
		f.Mistakes[siteform.ColumnsControl] = "pagedrain no longer has the page. Look at it again to add a column."
		return
	}
	column := f.Column(picks[i].Column)
	if column == nil {
		column = f.Column(f.Add(picks[i].Field, false).Key)
	}
	column.Dropped = false
	f.Focus, f.News = column.Control(), "The table has the column "+column.Name+"."
}

// nameFoundColumns gives a profile without fields one for each column that the look has found.
func (f *siteForm) nameFoundColumns() {
	completed, err := profile.NewEditor(filepath.Join(f.server.daemon.Folder, f.Site), []byte(f.lookText))
	if err != nil || len(f.Section(false)) > 0 {
		return
	}
	for _, field := range completed.AsWritten().Fields {
		f.Add(field, false)
	}
	f.Focus = siteform.ColumnsControl
}

// findDetails adds the columns of a record's own page when those pages have just been switched on. Without a look,
// the columns are left for each run to find.
func (f *siteForm) findDetails(ctx context.Context) {
	isNewlyOn := f.Details && f.written.Detail == nil && len(f.Section(true)) == 0
	if !isNewlyOn || f.look == nil || len(f.Section(false)) == 0 {
		return
	}
	detail, err := f.look.Detail(ctx, f.WithAllColumns(f.written))
	if err != nil {
		f.Mistakes[siteform.DetailsControl] = detailsMistakeOf(err)
		return
	}
	if link := f.Column(detail.Follow); link != nil {
		link.Dropped = false
	}
	f.AddDetail(*detail)
}
