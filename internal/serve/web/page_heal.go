package web

import (
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/snippet"
	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/records/mend"
	"github.com/pagedrain/pagedrain/internal/run/heal"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
)

// A repairView is what a site's page says about mending the site.
type repairView struct {
	daemon.Healing
	Site        string
	Path        string // of the profile, for the command heal
	WithheldRun int64  // the latest run that was not cancelled, if it is withheld
}

func (s *server) repairOf(ctx context.Context, site shownSite) (view repairView, err error) {
	view = repairView{Site: site.Name, Path: filepath.Join(s.daemon.Folder, site.File)}
	if site.Health.Verdict == verdict.Withheld && site.OpenRun == 0 {
		view.WithheldRun = site.Health.Run
	}
	view.Healing, err = s.daemon.Healing(ctx, site.Name)
	return view, err
}

// Command is the command line that heals the site.
func (v repairView) Command() string {
	return "pagedrain heal " + snippet.ShellWord(v.Path) + " --write"
}

func (v repairView) Mended() []healedPart   { return v.parts(mend.Mended) }
func (v repairView) Unmended() []healedPart { return v.parts(mend.Unmended) }

// Unchanged returns the parts that work, or that nothing speaks against.
func (v repairView) Unchanged() []healedPart {
	return append(v.parts(mend.Intact), v.parts(mend.Unchecked)...)
}

func (v repairView) parts(status mend.Status) (parts []healedPart) {
	for _, part := range v.Remedy.Parts {
		if part.Status == status {
			parts = append(parts, healedPart{part})
		}
	}
	return parts
}

type healedPart struct{ heal.Part }

// Label names a part as someone would who has not seen the profile.
func (p healedPart) Label() string {
	if column, isDetail := strings.CutPrefix(p.Name, "detail.fields."); isDetail {
		return column + " (on its own page)"
	} else if column, isField := strings.CutPrefix(p.Name, "fields."); isField {
		return column
	} else if p.Name == "more" {
		return "The way to more records"
	}
	return "The list's entries"
}

type diffLine struct {
	Text               string
	IsAdded, IsRemoved bool
}

// DiffLines returns the lines of the remedy's diff, without its header, and with "…" between its hunks.
func (v repairView) DiffLines() (lines []diffLine) {
	isInHunk := false
	for line := range strings.Lines(v.Remedy.Diff) {
		switch startsHunk := strings.HasPrefix(line, "@@"); {
		case startsHunk && isInHunk:
			lines = append(lines, diffLine{Text: "…"})
		case startsHunk:
			isInHunk = true
		case isInHunk && !strings.HasPrefix(line, `\`): // that is the note "\ No newline at end of file"
			lines = append(lines, diffLine{Text: strings.TrimRight(line, "\r\n"), IsAdded: line[0] == '+', IsRemoved: line[0] == '-'})
		}
	}
	return lines
}

type healView struct {
	repairView
	NotSaved bool // the remedy that was to be applied had become outdated
}

func (s *server) healPage(w http.ResponseWriter, r *http.Request) error {
	site, err := s.daemon.Site(r.Context(), r.PathValue("site"), 1)
	if err != nil {
		return err
	}
	shown, err := s.shownSiteOf(r.Context(), site)
	if err != nil {
		return err
	}
	repair, err := s.repairOf(r.Context(), shown)
	if err != nil {
		return err
	}
	return s.render(w, r, http.StatusOK, "heal", healView{repair, r.URL.Query().Has("changed")})
}

func (s *server) submitHeal(w http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("site")
	if err := s.daemon.StartHealing(r.Context(), name); err != nil {
		return err
	}
	return seeOther(w, r, sitePath(name)+"/heal")
}

func (s *server) submitRemedy(w http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("site")
	run, err := s.daemon.ApplyHealing(r.Context(), name, r.FormValue("remedy"))
	if errors.Is(err, daemon.ErrChanged) {
		return seeOther(w, r, sitePath(name)+"/heal?changed")
	} else if err != nil {
		return err
	}
	return seeOther(w, r, runPath(run))
}
