package browser

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/pagedrain/pagedrain/internal/page/labels"
)

// A control is something that can be clicked; js/controls.js explains the fields.
type control struct {
	Index, Distance              int
	Labels                       []string
	Names, Href, Notice          string
	Named, After, Aside, Submits bool
}

func (c control) meaning() labels.Meaning {
	meaning := labels.Unknown
	for _, label := range c.Labels {
		if labels.Of(label) == labels.Risky {
			return labels.Risky
		}
		// A later label is for screen readers, and may say where a bare arrow leads.
		if said := labels.Of(label); meaning == labels.Unknown || said == labels.Elsewhere || said == labels.Last {
			meaning = said
		}
	}
	if meaning != labels.Unknown || c.number() > 0 {
		return meaning
	}
	return labels.OfName(c.Names)
}

func (c control) String() string {
	if len(c.Labels) == 0 {
		return "a button without a label"
	}
	return strconv.Quote(c.Labels[0])
}

func (c control) number() int {
	if len(c.Labels) == 0 {
		return 0
	}
	n, _ := strconv.Atoi(c.Labels[0])
	return n
}

// staysOnList reports whether the control's link, if it has one, may lead to more of the list at the address.
func (c control) staysOnList(address string) bool {
	if c.Href == "" {
		return true
	}
	from, fromErr := url.Parse(address)
	to, toErr := url.Parse(c.Href)
	return fromErr == nil && toErr == nil && to.Host == from.Host &&
		(to.Path == from.Path || to.RawQuery != "" || strings.ContainsAny(to.Path, "0123456789"))
}

// furthest is how many elements may lie around the cards and not around their control.
const furthest = 7

// choose returns the nearest control that wanted accepts, of those that may belong to the list at the address.
func choose(controls []control, address string, wanted func(control) bool) (control, bool) {
	controls = slices.DeleteFunc(slices.Clone(controls), func(c control) bool {
		return !c.Named && (c.Aside || c.Submits || c.Distance > furthest || !c.staysOnList(address) || !wanted(c))
	})
	if len(controls) == 0 {
		return control{}, false
	}
	rank := func(c control) int {
		if c.After {
			return c.Distance
		}
		return furthest + c.Distance
	}
	return slices.MinFunc(controls, func(a, b control) int { return cmp.Compare(rank(a), rank(b)) }), true
}

// loadsMore accepts "load more". Before the cards it counts only right above them, as in a chat.
func loadsMore(c control) bool {
	return c.meaning() == labels.More && (c.After || c.Distance <= 1 && c.Href == "")
}

// turnsPage accepts "next", or else the number of the next page among other numbers.
func turnsPage(controls []control, page int) func(control) bool {
	if _, ok := choose(controls, "", func(c control) bool { return c.meaning() == labels.Next }); ok {
		return func(c control) bool { return c.meaning() == labels.Next }
	}
	return func(c control) bool { return c.meaning() == labels.Next || c.After && c.number() == page+1 }
}

// standsAlone accepts the only button right after the list, whose words we do not know.
func standsAlone(controls []control) func(control) bool {
	near := slices.DeleteFunc(slices.Clone(controls), func(c control) bool { return !c.After || c.Aside || c.Distance > 1 })
	return func(c control) bool {
		return len(near) > 0 && c.Index == near[0].Index && c.Href == "" && c.meaning() == labels.Unknown && c.number() == 0 &&
			!slices.ContainsFunc(near[1:], func(other control) bool { return other.Href == "" })
	}
}

// closeConsent answers a consent dialog in any frame, with "reject" where that is offered.
func (t *Tab) closeConsent(ctx context.Context) (bool, error) {
	const mostAnswers = 3 // a dialog that stays is not worth more
	if t.consents >= mostAnswers {
		return false, nil
	}
	frames, err := t.frames(ctx)
	if err != nil {
		return false, err
	}
	for _, frame := range frames {
		controls, err := run[[]control](ctx, t, frame, "listControls", "", true)
		if err != nil {
			return false, err
		}
		for _, answer := range []labels.Meaning{labels.Reject, labels.Accept} {
			at := slices.IndexFunc(controls, func(c control) bool {
				return c.Notice != "" && c.Href == "" && !c.Submits && c.meaning() == answer && labels.AboutConsent(c.Notice)
			})
			if at >= 0 {
				t.consents++
				return run[bool](ctx, t, frame, "click", controls[at].Index)
			}
		}
	}
	return false, nil
}
