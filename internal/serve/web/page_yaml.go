package web

import (
	"errors"
	"net/http"
	"strings"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
)

// yamlView is a profile's text in the editor. Its Version is that of the file from which the text started.
type yamlView struct {
	daemon.ProfileFile
	Mistakes  profile.Mistakes
	Refusal   string              // why it cannot be saved, other than for mistakes
	OnDisk    *daemon.ProfileFile // the file, if it has changed meanwhile; without a version if it has been removed
	IsUnsaved bool                // the text is the user's, not the file's
	IsValid   bool                // it has been checked on request, and has no mistakes
}

// A textLine is a line of a profile, as a page shows it.
type textLine struct {
	Number   int
	Text     string
	IsMarked bool
	Mistakes string
}

var toLineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace

// maxNumberedLines bounds the page, in which a blank line takes thirty bytes. The last of them has all the rest.
const maxNumberedLines = 100_000

func linesOf(text string) (lines []textLine) {
	for _, line := range strings.SplitN(toLineFeeds(text), "\n", maxNumberedLines) {
		lines = append(lines, textLine{Number: len(lines) + 1, Text: line})
	}
	return lines
}

// Lines returns the text's lines, with those marked that have mistakes.
func (v yamlView) Lines() []textLine {
	lines := linesOf(v.Text)
	for _, mistake := range v.Mistakes {
		if mistake.Line >= 1 && mistake.Line <= len(lines) {
			line := &lines[mistake.Line-1]
			line.IsMarked, line.Mistakes = true, strings.TrimPrefix(line.Mistakes+" · "+mistake.Text, " · ")
		}
	}
	return lines
}

// LinesOnDisk returns the changed file's lines, with those marked that the user's text does not have.
func (v yamlView) LinesOnDisk() []textLine {
	inText := map[string]bool{"": true}
	for _, line := range linesOf(v.Text) {
		inText[line.Text] = true
	}
	lines := linesOf(v.OnDisk.Text)
	for i, line := range lines {
		lines[i].IsMarked = !inText[line.Text]
	}
	return lines
}

func (s *server) yamlPage(w http.ResponseWriter, r *http.Request) error {
	file, err := s.daemon.ProfileFile(r.PathValue("site"))
	if err != nil {
		return err
	}
	view := yamlView{ProfileFile: file}
	_, err = s.daemon.CheckProfile(file.Name, file.Text)
	view.Mistakes, _ = errors.AsType[profile.Mistakes](err)
	if refusal := s.daemon.SaveRefusal(); refusal != nil {
		view.Refusal = refusal.Error()
	}
	return s.render(w, r, http.StatusOK, "yaml", view)
}

// submitYAML checks or saves the text. Whatever goes wrong, its answer has the text, so that none of it is lost.
func (s *server) submitYAML(w http.ResponseWriter, r *http.Request) error {
	form, err := postedForm(r)
	if err != nil {
		return err
	}
	view := yamlView{IsUnsaved: true}
	view.Name, view.Text, view.Version = r.PathValue("site"), toLineFeeds(form.Get("text")), form.Get("version")
	onDisk, _ := s.daemon.ProfileFile(view.Name) // only for its name here; checking and saving report what is wrong with it
	view.File = onDisk.File

	if form.Has("check") {
		if _, err := s.daemon.CheckProfile(view.Name, view.Text); err != nil {
			return s.refuseYAML(w, r, view, err)
		}
		view.IsValid = true
		return s.render(w, r, http.StatusOK, "yaml", view)
	}
	// The button that overwrites has the version that the user was shown, so a further change is a conflict again.
	if form.Has("overwrite") {
		view.Version = form.Get("overwrite")
	}
	saved, err := s.daemon.SaveProfile(r.Context(), view.Name, view.Text, view.Version)
	if err != nil {
		return s.refuseYAML(w, r, view, err)
	}
	return seeOther(w, r, sitePath(saved.Name))
}

// refuseYAML shows the user's text again, with why it was not taken.
func (s *server) refuseYAML(w http.ResponseWriter, r *http.Request, view yamlView, cause error) error {
	refusal, isKnown := problemOf(cause)
	if !isKnown {
		s.daemon.Log.Error("a profile was not saved", "site", view.Name, "error", cause)
		refusal = problem{http.StatusInternalServerError, "the daemon's log says what went wrong"}
	}
	if errors.Is(cause, daemon.ErrChanged) {
		switch file, err := s.daemon.ProfileFile(view.Name); {
		case err == nil && toLineFeeds(file.Text) == view.Text: // Save was pressed twice
			return seeOther(w, r, sitePath(file.Name))
		case err == nil || errors.Is(err, daemon.ErrNotFound):
			view.OnDisk = &file
		}
	}
	if view.Mistakes, _ = errors.AsType[profile.Mistakes](cause); view.Mistakes == nil && view.OnDisk == nil {
		view.Refusal = refusal.Detail
	}
	return s.render(w, r, refusal.Status, "yaml", view)
}
