package profile

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/net/login"
	"github.com/pagedrain/pagedrain/internal/system/keyboard"
)

// Step is one thing for the browser to do before the list shows. Exactly one action is set, and holds its target.
type Step struct {
	Fill   string `yaml:"fill,omitempty"`
	Select string `yaml:"select,omitempty"`
	Click  string `yaml:"click,omitempty"`
	Press  string `yaml:"press,omitempty"`
	Wait   string `yaml:"wait,omitempty"`
	Value  string `yaml:"value,omitempty"`
}

// Steps returns what the browser is to do before the list shows.
func (p Profile) Steps() (steps []browser.Step) {
	for _, s := range p.Before {
		for action, target := range s.actions() {
			if target != "" {
				steps = append(steps, browser.Step{Action: action, Target: target, Value: s.Value})
			}
		}
	}
	return steps
}

func (s Step) actions() map[browser.Action]string {
	return map[browser.Action]string{
		browser.Fill: s.Fill, browser.Select: s.Select, browser.Click: s.Click, browser.Press: s.Press, browser.Wait: s.Wait,
	}
}

// checkAccess checks the keys that get pagedrain to a list: before, auth and headers.
// It also resolves the path of the saved login against the profile's folder.
func (r *reader) checkAccess(p *Profile, root *node, folder string) {
	if before := root.child("before"); before.usable() {
		for _, step := range before.children {
			r.checkStep(step)
		}
	}
	if auth := root.child("auth"); auth.usable() {
		if !filepath.IsAbs(p.Auth) {
			p.Auth = filepath.Join(folder, p.Auth)
		}
		if _, err := login.Read(p.Auth); err != nil {
			r.report(auth, "%s; %s", err, hint.Of(err))
		}
	}
	if headers := root.child("headers"); headers.usable() {
		for _, header := range headers.children {
			r.checkHeader(header)
		}
	}
}

func (r *reader) checkStep(step *node) {
	actions := slices.DeleteFunc(slices.Clone(step.children), func(n *node) bool {
		_, isAction := Step{}.actions()[browser.Action(n.key)]
		return !isAction
	})
	switch {
	case !step.usable() || step.hasUnreadEntries:
		return
	case len(actions) == 0:
		r.reportMissing(step, "a step needs one of fill, select, click, press and wait")
		return
	case len(actions) > 1:
		r.reportKey(actions[1], "a step does one thing; start another for %s, with - in front", actions[1].key)
		return
	}
	target, action, value := actions[0], browser.Action(actions[0].key), step.child("value")
	if takesValue := action == browser.Fill || action == browser.Select; takesValue && value == nil {
		r.reportMissing(step, "%s needs a value, as in {%[1]s: '#q', value: kettle}", action)
	} else if !takesValue && value != nil {
		r.reportKey(value, "%s takes no value; only fill and select do", action)
	}
	if target.usable() {
		r.checkTarget(action, target)
	}
}

// maxWaitStep is the longest pause that a step may ask for. A longer one is surely a slip of the unit.
const maxWaitStep = time.Hour

func (r *reader) checkTarget(action browser.Action, target *node) {
	length, err := time.ParseDuration(target.text)
	isTime := err == nil || strings.Trim(target.text, "0123456789.") == ""
	switch {
	case action == browser.Press:
		if !slices.Contains(keyboard.Names(), target.text) {
			r.report(target, "press cannot be %s; %s", target.shown(), suggest(target.written, keyboard.Names()))
		}
	case action == browser.Wait && isTime:
		if length <= 0 || length > maxWaitStep {
			r.report(target, "wait takes a selector, or a time with its unit of up to an hour, such as 2s")
		}
	default:
		r.checkSelector(target)
	}
}

// transportHeaders are set by the HTTP client or the browser, so a profile's value would be ignored or do harm.
var transportHeaders = []string{"Host", "Content-Length", "Connection", "Transfer-Encoding", "Accept-Encoding", "Proxy-Authorization"}

func (r *reader) checkHeader(header *node) {
	name := http.CanonicalHeaderKey(header.key)
	switch {
	case !httpguts.ValidHeaderFieldName(name):
		r.reportKey(header, "%s is no name of a header; it has letters, digits and - only", display(header.key))
	case name == "User-Agent":
		r.reportKey(header, "pagedrain sets the header %s itself; use %s", name, hint.UserAgent)
	case slices.Contains(transportHeaders, name):
		r.reportKey(header, "pagedrain sets the header %s itself; leave it out", name)
	case header.usable() && !httpguts.ValidHeaderFieldValue(header.text):
		r.report(header, "the value of a header is one line with no control character")
	}
}
