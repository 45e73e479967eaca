package browser

import (
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"

	"github.com/pagedrain/pagedrain/internal/page/labels"
	"github.com/pagedrain/pagedrain/internal/page/region"
	"github.com/pagedrain/pagedrain/netcapture"
)

// maxConsentAnswers allows for a dialog with several stages. A dialog that stays after that ignores our clicks.
const maxConsentAnswers = 3

// closeConsent answers a consent dialog or page in any frame, and reports whether it did.
func (t *Tab) closeConsent(ctx context.Context) (bool, error) {
	if t.consentAnswers >= maxConsentAnswers {
		return false, nil
	}
	frames, err := t.frames(ctx)
	if err != nil {
		return false, err
	}
	for _, frame := range frames {
		index, found, err := t.findConsentButton(ctx, frame)
		if err != nil {
			return false, err
		}
		if found {
			t.consentAnswers++
			return run[bool](ctx, t, frame, "click", index)
		}
	}
	return false, nil
}

// findConsentButton returns the control that rejects consent, or else the one that gives it.
func (t *Tab) findConsentButton(ctx context.Context, frame cdp.FrameID) (index int, found bool, _ error) {
	list, err := t.listButtons(ctx, frame)
	if err != nil {
		return 0, false, err
	}
	for _, answer := range []labels.Meaning{labels.Reject, labels.Accept} {
		for index, c := range list.Controls {
			overlay, inOverlay := list.overlayAround(c)
			if !inOverlay || !c.answers(answer) {
				continue
			}
			text, err := run[string](ctx, t, frame, "textOfBox", overlay)
			if err != nil {
				return 0, false, err
			}
			if labels.AboutConsent(text) {
				return index, true, nil
			}
		}
	}
	if !slices.ContainsFunc(list.Controls, control.rejects) {
		return 0, false, nil
	}
	return t.findConsentPageButton(ctx, frame)
}

func (c control) rejects() bool { return c.answers(labels.Reject) }

func (c control) answers(answer labels.Meaning) bool {
	return c.Href == "" && !c.Submits && !c.Disabled && c.Meaning() == answer
}

// minQuestionLength is how much text, beyond the captions of its controls, a box must have to hold the question.
const minQuestionLength = 40

// findConsentPageButton returns the control that rejects consent on a page that asks for it in place of the list.
// Without a dialog to go by, "Reject" may as well act on a record. So the page must have just one, beside an "Accept",
// and the text nearest to the two must be about consent.
func (t *Tab) findConsentPageButton(ctx context.Context, frame cdp.FrameID) (index int, found bool, _ error) {
	list, err := t.listControls(ctx, frame, "")
	if err != nil {
		return 0, false, err
	}
	reject := slices.IndexFunc(list.Controls, control.rejects)
	accept := slices.IndexFunc(list.Controls, func(c control) bool { return c.answers(labels.Accept) })
	if reject < 0 || accept < 0 || list.Cards > 0 || slices.ContainsFunc(list.Controls[reject+1:], control.rejects) {
		return 0, false, nil
	}
	if slices.ContainsFunc(t.recorder.Pending(), func(call netcapture.Call) bool { return call.Kind == netcapture.Document }) {
		return 0, false, nil // the answer may be on its way
	}
	for _, box := range list.Controls[reject].Ancestors {
		text, err := run[string](ctx, t, frame, "textOfBox", box)
		if err != nil {
			return 0, false, err
		}
		for _, c := range list.Controls {
			if slices.Contains(c.Ancestors, box) {
				text = strings.Replace(text, c.Text, "", 1) // a link called "Cookies" is on most pages
			}
		}
		if len(text) >= minQuestionLength && slices.Contains(list.Controls[accept].Ancestors, box) {
			return reject, labels.AboutConsent(text), nil
		}
	}
	return 0, false, nil
}

// overlayAround returns the index of the outermost dialog or banner around a control. Failing that, a frame
// without the list counts as one, as consent managers often draw their dialog in a frame of its own.
func (l controlList) overlayAround(c control) (index int, found bool) {
	for _, isOverlay := range []func(box) bool{box.isOverlay, func(b box) bool { return b.FillsFrame }} {
		for _, index := range slices.Backward(c.Ancestors) {
			if isOverlay(l.Boxes[index]) {
				return index, true
			}
		}
	}
	return 0, false
}

func (b box) isOverlay() bool {
	// Classes are left out: one such as "cookies-not-set" is often on a wrapper of the whole page,
	// where "Accept" may act on a record.
	r := region.Classify(region.Element{Tag: b.Tag, Role: b.Role, ID: b.ID})
	return b.Floats || r.Declared&region.Dialog != 0 || r.Hinted&region.Consent != 0
}
