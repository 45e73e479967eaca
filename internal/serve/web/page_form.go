package web

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/preview"
	"github.com/pagedrain/pagedrain/internal/serve/siteform"
	"github.com/pagedrain/pagedrain/internal/system/schedule"
)

// A siteForm is the form of a new or an existing site, during one request. All that it knows travels with the form
// itself, so a look that has expired or a restart of the daemon costs only the picture and the rows.
type siteForm struct {
	siteform.Form
	server *server

	// An existing site has these.
	Site     string
	Version  string // of the file, when the form was opened or its user last tried to save
	Original string // the form as it was read from the file, in JSON

	// A new site has these.
	Name, Address string
	List          int    // the number of the list that Draft takes
	Draft         string // the profile that the look has drafted
	DraftName     string // the name in Draft. No site has it, so that the draft is checked as a new site's profile.
	LeftLists     leftLists

	LookID     string // the look that gives the picture and the rows
	NextLookID string // a look that is under way
	NextList   int    // the list that the next look switches to, or 0

	// The rest is worked out for each request.
	formOutcome
	look     *preview.Look   // nil if there is none
	lookText string          // the profile as the look has drafted or completed it
	written  profile.Profile // the profile before the form's changes, with its variables as they are written
	version  string          // of the file now
}

// formOutcome is what an answer tells of the press that led to it.
type formOutcome struct {
	Mistakes    siteform.Mistakes
	Failure     *failure // the profile cannot be saved
	LookFailure *failure
	LookNotes   []string // of the look that is under way
	TestSent    string   // the control of an alert whose test has arrived
	Focus       string   // the id of the control that is to get the focus
	News        string   // for screen readers
}

const proposedRepeat = schedule.Daily

func (s *server) editSitePage(w http.ResponseWriter, r *http.Request) error {
	form := siteForm{server: s, Site: r.PathValue("site")}
	err := form.answer(w, r, action{})
	if errors.Is(err, errBrokenFile) {
		return seeOther(w, r, sitePath(form.Site)+"/yaml")
	}
	return err
}

func (s *server) submitSiteForm(w http.ResponseWriter, r *http.Request) error {
	values, err := postedForm(r)
	if err != nil {
		return err
	}
	controls, err := siteform.Decode(values)
	if err != nil {
		return badParameter("the form", err)
	}
	list, _ := strconv.Atoi(values.Get("list")) // 0 is the likeliest list
	nextList, _ := strconv.Atoi(values.Get("next-list"))
	form := siteForm{
		Form: controls, server: s,
		Site: r.PathValue("site"), Version: values.Get("version"), Original: values.Get("original"),
		Name: strings.TrimSpace(values.Get(nameControl)), Address: values.Get("address"), List: list,
		Draft: strings.ReplaceAll(values.Get("draft"), "\r\n", "\n"), DraftName: values.Get("draft-name"),
		LookID: values.Get("look"), NextLookID: values.Get("next-look"), NextList: nextList,
	}
	if err := json.Unmarshal([]byte(values.Get("left-lists")), &form.LeftLists); err != nil && form.IsNew() {
		return badParameter("left-lists", err)
	}
	verb, target, _ := strings.Cut(values.Get("do"), ":")
	return form.answer(w, r, action{verb, target})
}

// answer does what was pressed, and shows the form again with the rows that it now gives.
func (f *siteForm) answer(w http.ResponseWriter, r *http.Request, pressed action) error {
	ctx := r.Context()
	f.Mistakes = siteform.Mistakes{}
	if err := f.updateLook(ctx, pressed); err != nil {
		return err
	}
	editor, err := f.openProfile()
	if err != nil {
		return err
	}
	f.perform(pressed)
	f.findDetails(ctx)
	result, err := f.Apply(ctx, editor)
	if err != nil {
		return err
	}
	maps.Copy(f.Mistakes, result.Mistakes)
	f.provideDownloadFolder(editor)
	site, err := f.server.daemon.CheckProfile(f.profileName(), editor.Text())
	if err != nil {
		f.Failure = failureOf(err)
	}

	status := http.StatusOK
	switch {
	case pressed.verb == "test" && f.Failure == nil:
		f.sendTest(ctx, pressed.number(), site, result)
	case pressed.verb == "save":
		if next, isSaved := f.save(ctx, editor.Text(), site); isSaved {
			return seeOther(w, r, next)
		}
		status = http.StatusUnprocessableEntity
	}
	return f.server.render(w, r, status, "site-form", f.view(r, site, result))
}

// IsNew reports whether the form adds a site.
func (f *siteForm) IsNew() bool { return f.Site == "" }

func (f *siteForm) profileName() string {
	if f.IsNew() {
		return f.DraftName
	}
	return f.Site
}

var errBrokenFile = problem{http.StatusConflict, "the profile's file has mistakes now; mend them on the site's YAML page in another tab, and then go on here"}

// openProfile returns an editor of the profile to which the form applies: the draft, or the file as it is now.
func (f *siteForm) openProfile() (editor *profile.Editor, err error) {
	d := f.server.daemon
	if f.IsNew() {
		// The draft has come from the browser, and an editor would fill in any variable that it names.
		if _, err = d.CheckProfile(f.DraftName, f.Draft); err != nil {
			return nil, err
		}
		if editor, err = profile.NewEditor(filepath.Join(d.Folder, f.DraftName), []byte(f.Draft)); err != nil {
			return nil, err
		}
		f.written = editor.AsWritten()
		return editor, nil
	}
	file, err := d.ProfileFile(f.Site)
	if err != nil {
		return nil, err
	}
	if editor, err = profile.NewEditor(filepath.Join(d.Folder, file.File), []byte(file.Text)); err != nil {
		return nil, errBrokenFile
	}
	f.written, f.version = editor.AsWritten(), file.Version
	return editor, f.catchUp(siteform.Read(f.written))
}

// catchUp takes into the form what the file has gained since the form was last shown.
func (f *siteForm) catchUp(current siteform.Form) error {
	encoded, _ := json.Marshal(current) // it has only texts, numbers and truth values
	switch f.Original {
	case string(encoded):
	case "":
		f.Form, f.Version = current, f.version
	default:
		var original siteform.Form
		if err := json.Unmarshal([]byte(f.Original), &original); err != nil {
			return badParameter("original", err)
		}
		f.Form = f.Merge(original, current)
	}
	f.Original = string(encoded)
	return nil
}
