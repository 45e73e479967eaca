package web

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/serve/siteform"
	"github.com/pagedrain/pagedrain/internal/system/schedule"
)

type siteFormView struct {
	*siteForm
	Action string
	Found  *foundView // nil without a look

	ListColumns, DetailColumns []columnView
	Watchable                  []option

	Addresses      []string
	NextRun        string // in the schedule's zone
	Rhythm         string // the schedule in plain words
	IsPaused       bool
	ProposesZone   bool // the browser is to fill in its time zone
	ChangedOnDisk  bool
	ContinuesStore bool // the database has records under the new site's name
}

// An option is one of a select's.
type option struct{ Value, Label string }

// A selectView is what the template "options" takes.
type selectView struct {
	Options []option
	Chosen  string
}

type columnView struct {
	siteform.Column
	Types           selectView
	Sample          string
	Misfit, Mistake string // a value that does not fit the type; what keeps the form from being saved
	DownloadsTo     string // the folder, if the form has made the column a download
	IsFirst, IsLast bool
}

// view takes the profile that the form now gives, and how its columns have been named.
func (f *siteForm) view(r *http.Request, site profile.Profile, result siteform.Result) siteFormView {
	if mistake := f.checkName(); mistake != "" {
		f.Mistakes[nameControl] = mistake
	}
	v := siteFormView{
		siteForm: f, Action: r.URL.RequestURI(), Addresses: f.written.URL, IsPaused: f.written.Paused,
		ProposesZone:   r.Method == http.MethodGet && f.written.Schedule == "",
		ChangedOnDisk:  f.Version != f.version,
		ContinuesStore: f.IsNew() && f.server.hasStoredRecords(r.Context(), f.Name),
	}
	isChecked := len(site.URL) > 0
	if isChecked && f.look != nil {
		v.Found = f.foundView(r.Context(), site, result)
	}
	if isChecked && f.Mistakes[siteform.ScheduleControl]+f.Mistakes[siteform.TimezoneControl] == "" {
		v.Rhythm, v.NextRun = schedule.Describe(site.Schedule), nextRunOf(site)
	}
	v.ListColumns, v.DetailColumns = v.columnViews(false, result), v.columnViews(true, result)
	v.Watchable = v.watchable(r)
	return v
}

// nextRunOf names the zone as the form does. Its abbreviation may be as plain as +03.
func nextRunOf(site profile.Profile) string {
	if site.Schedule == "" {
		return ""
	}
	next := site.Times().Next(time.Now()).In(site.Zone())
	return next.Format("Monday 2 January at 15:04") + " (" + cmp.Or(site.Timezone, next.Format("MST")) + ")"
}

func (v siteFormView) columnViews(isDetail bool, result siteform.Result) (views []columnView) {
	section := v.Section(isDetail)
	isKept := func(c siteform.Column) bool { return !c.Dropped }
	for i, column := range section {
		view := columnView{Column: column, Types: v.typeSelect(column.Type), Mistake: v.Mistakes[column.Control()],
			IsFirst: !slices.ContainsFunc(section[:i], isKept), IsLast: !slices.ContainsFunc(section[i+1:], isKept)}
		if column.Type == transform.File && v.StartsDownloads(v.written) {
			view.DownloadsTo = v.DownloadFolder()
		}
		if v.Found != nil {
			view.Sample, view.Misfit = v.Found.describe(result.Names[column.Key])
		}
		views = append(views, view)
	}
	return views
}

// watchable returns the columns that an alert can watch: the form's, those that runs have found, and any that is watched.
func (v siteFormView) watchable(r *http.Request) (options []option) {
	offer := func(key, name string) {
		if key != "" && !slices.ContainsFunc(options, func(o option) bool { return o.Value == key }) {
			options = append(options, option{key, name})
		}
	}
	for _, column := range v.Columns {
		if v.Keeps(column) {
			offer(column.Key, column.Name)
		}
	}
	if findsColumns := len(v.Section(false)) == 0 || v.written.Detail.FindsFields(); findsColumns && !v.IsNew() {
		stored, _ := v.server.daemon.Site(r.Context(), v.Site, 0) // if that fails, there is only less to choose from
		for _, column := range stored.Columns {
			offer(column.Name, column.Name)
		}
	}
	for _, alert := range v.Alerts {
		for _, watch := range alert.Watches {
			offer(watch.Column, watch.Column)
		}
	}
	return options
}

// Edition changes when the server has put other values into the controls, so that the script replaces them.
func (v siteFormView) Edition() string {
	return fmt.Sprintf("edition-%.4x", sha256.Sum256([]byte(v.DraftName+v.Original)))
}

var typeOptions = []option{
	{"text", "Text"}, {"money", "Money"}, {"number", "Number"}, {"int", "Whole number"}, {"date", "Date"}, {"datetime", "Date and time"},
	{"url", "Link"}, {"file", "Download"}, {"bool", "Yes or no"}, {"currency", "Currency"}, {"markdown", "Markdown"}, {"html", "HTML"},
}

// typeSelect offers a variable, or a download with no folder to go to, only to the column that has that type already.
func (v siteFormView) typeSelect(chosen transform.Type) selectView {
	types := selectView{slices.Clone(typeOptions), string(chosen)}
	if v.DownloadFolder() == "" && chosen != transform.File {
		types.Options = slices.DeleteFunc(types.Options, func(o option) bool { return o.Value == string(transform.File) })
	}
	if !slices.ContainsFunc(typeOptions, func(o option) bool { return o.Value == types.Chosen }) {
		types.Options = append(types.Options, option{types.Chosen, types.Chosen})
	}
	return types
}

func (v siteFormView) Repeats() selectView {
	return selectView{[]option{
		{string(schedule.OnRequest), "Only when I ask"},
		{string(schedule.Minutes), "Every few minutes"},
		{string(schedule.Hours), "Every hour, or few hours"},
		{string(schedule.Daily), "Every day"},
		{string(schedule.Weekdays), "Monday to Friday"},
		{string(schedule.Weekly), "Every week"},
		{string(schedule.Monthly), "Every month"},
		{string(schedule.Custom), "By a cron expression"},
	}, string(v.Schedule.Repeat)}
}

func (v siteFormView) Weekdays() selectView {
	days := selectView{Chosen: fmt.Sprint(int(v.Schedule.Weekday))}
	for _, day := range []time.Weekday{time.Monday, time.Tuesday, time.Wednesday, time.Thursday, time.Friday, time.Saturday, time.Sunday} {
		days.Options = append(days.Options, option{fmt.Sprint(int(day)), day.String()})
	}
	return days
}

// A mistakeView is what the templates "described" and "mistake" take.
type mistakeView struct{ Control, Text string }

func (v siteFormView) MistakeAt(control string) mistakeView {
	return mistakeView{control, v.Mistakes[control]}
}
