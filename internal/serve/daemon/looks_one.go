package daemon

import (
	"crypto/rand"
	"fmt"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/run/preview"
)

// A look is one look at a page, from its start until it is forgotten.
type look struct {
	id      string
	family  string // the same for the looks at the lists of one page
	request LookRequest
	job     engine.Job
	file    ProfileFile // empty for an address

	task     *task     // goes on after the look is done, to read the records' own pages
	lastUsed time.Time // belongs to [looks]

	done  chan struct{} // closed when the fields below are set
	taken *preview.Look
	text  string
	err   error
}

func newLook(request LookRequest, job engine.Job, file ProfileFile) *look {
	id := rand.Text()
	return &look{id: id, family: id, request: request, job: job, file: file, done: make(chan struct{})}
}

func (l *look) isDone() bool {
	select {
	case <-l.done:
		return true
	default:
		return false
	}
}

func (l *look) current() LookStatus {
	status := LookStatus{ID: l.id, LookRequest: l.request, Notes: l.task.notes(), Done: l.isDone(), Version: l.file.Version}
	if status.Done {
		status.Look, status.Text, status.Err = l.taken, l.text, l.err
	}
	return status
}

func (l *look) finish(taken *preview.Look, err error) {
	if l.taken, l.err = taken, err; err == nil {
		l.text, l.err = l.profileText(*taken.Draft)
	}
	close(l.done)
}

// profileText returns the profile that a form starts from.
func (l *look) profileText(draft preview.Draft) (string, error) {
	switch {
	case l.file.Text == "":
		draft.Files = "" // that is the daemon's own flag, which holds for every profile
		text, err := draft.Text()
		return string(text), err
	case len(l.job.Site.Fields) > 0:
		return l.file.Text, nil
	}
	editor, err := profile.NewEditor(l.file.File, []byte(l.file.Text))
	if err == nil {
		err = editor.Adopt(draft.Profile)
	}
	if err != nil {
		return "", hint.Wrap(fmt.Errorf("the site's columns cannot be written into its profile: %w", err), "edit the profile as YAML")
	}
	return editor.Text(), nil
}
