package profile

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"go.yaml.in/yaml/v4"

	"github.com/pagedrain/pagedrain/internal/net/receiver"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// Webhook is an entry of notify: an address that is notified of a site's events. Package receiver reads the address.
type Webhook struct {
	URL    string    `yaml:"url"`
	When   []Trigger `yaml:"when,omitempty"`
	Once   bool      `yaml:"once,omitempty"` // tell of a broken site only once, until it recovers
	Format string    `yaml:"format,omitempty" words:"json slack discord"`
}

// Event is something that a webhook can be notified of.
type Event string

// The events.
const (
	Broken     Event = "broken"
	Missed     Event = "missed"
	NewRecords Event = "new"
	Gone       Event = "gone"
	Doubt      Event = "doubt"
	Recovered  Event = "recovered"
)

var events = words(Broken, Missed, NewRecords, Gone, Doubt, Recovered)

// Trigger is either an event or a change in a field. Each of its margins and bounds counts by itself.
type Trigger struct {
	Event Event   `yaml:"-"`
	Field string  `yaml:"field"`
	Drop  *Margin `yaml:"drop,omitempty"`
	Rise  *Margin `yaml:"rise,omitempty"`
	Below *Bound  `yaml:"below,omitempty"`
	Above *Bound  `yaml:"above,omitempty"`
}

// WatchesAmount reports whether the trigger has a margin or a bound. Without one, any change of its field counts.
func (t Trigger) WatchesAmount() bool {
	return cmp.Or(t.Drop, t.Rise) != nil || cmp.Or(t.Below, t.Above) != nil
}

// Wants reports whether the webhook is to be notified of an event. By default it hears only of trouble.
func (w Webhook) Wants(event Event) bool {
	if len(w.When) == 0 {
		return event == Broken || event == Missed
	}
	return slices.Contains(w.When, Trigger{Event: event})
}

// WatchedFields returns the fields that the triggers in notify name, each once.
func (p Profile) WatchedFields() (names []string) {
	for _, hook := range p.Notify {
		for _, trigger := range hook.When {
			if trigger.Field != "" && !slices.Contains(names, trigger.Field) {
				names = append(names, trigger.Field)
			}
		}
	}
	return names
}

func (t *Trigger) decode(r *reader, n *node) {
	if n.kind == yaml.MappingNode {
		r.decodeStruct(n, reflect.ValueOf(t).Elem())
	} else {
		r.decodeWord(n, reflect.ValueOf(&t.Event).Elem(), events)
	}
}

func (t Trigger) encode() *yaml.Node {
	if t.Event != "" {
		return textNode(string(t.Event))
	}
	return inFlow(encodeStruct(reflect.ValueOf(t)))
}

// Margin is the smallest change that counts, in percent of the old value.
type Margin struct{ percent decimal.Decimal }

// Reached reports whether a value has moved up by the margin; to ask about a drop, give the change's negative.
func (m *Margin) Reached(old, change decimal.Decimal) bool {
	return m != nil && change.IsPositive() && change.Shift(2).GreaterThanOrEqual(old.Abs().Mul(m.percent))
}

// ParseMargin reads a percentage such as 5 or 5%.
func ParseMargin(text string) (*Margin, error) {
	number := strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(text), "%"))
	percent, err := decimal.NewFromString(number)
	if err != nil || strings.ContainsAny(number, "eE") || percent.IsNegative() {
		return nil, fmt.Errorf("%s is no percentage; write a number such as 5, or 0 for any change", display(text))
	}
	return &Margin{percent}, nil
}

func (m Margin) String() string { return m.percent.String() + "%" }

func (m *Margin) decode(r *reader, n *node) {
	// The % sign is required, because a bare 5 or 0.05 could be meant as an amount.
	if parsed, err := ParseMargin(n.text); err == nil && strings.HasSuffix(n.text, "%") {
		*m = *parsed
	} else {
		r.reject(n, "%s cannot be %s; write a percentage of the old value, such as 5%%, or 0%% for any", n.subject(), n.shown())
	}
}

func (m Margin) encode() *yaml.Node { return plainNode(m.String()) }

// Bound is an amount that a field may fall below or rise above.
type Bound struct{ Amount decimal.Decimal }

// plainAmount has no currency and no commas, because 1,000 is one in some countries and a thousand in others.
var plainAmount = regexp.MustCompile(`^-?\d{1,30}(\.\d{1,30})?$`)

// anyAmount is plainAmount without its limit.
var anyAmount = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

// ParseBound reads a plain number, such as 1200 or 19.99.
func ParseBound(text string) (_ *Bound, ok bool) {
	if text = strings.TrimSpace(text); !plainAmount.MatchString(text) {
		return nil, false
	}
	return &Bound{decimal.RequireFromString(text)}, true
}

func (b Bound) String() string { return b.Amount.String() }

func (b *Bound) decode(r *reader, n *node) {
	if parsed, ok := ParseBound(n.text); ok {
		*b = *parsed
	} else if anyAmount.MatchString(n.text) {
		r.reject(n, "%s has more than 30 digits on one side of the point", n.subject())
	} else {
		r.reject(n, "%s cannot be %s; write a plain number, such as 1200 or 19.99", n.subject(), n.shown())
	}
}

func (b Bound) encode() *yaml.Node { return plainNode(b.String()) }

// checkWebhook checks an entry of notify. It never quotes the URL, since a webhook's URL is its password.
func (r *reader) checkWebhook(p *Profile, hook Webhook, n *node, fieldsKnown bool) {
	if n.child("url") == nil {
		r.reportMissing(n, "an entry of notify needs url, the address that its alerts go to")
	} else if receivers, err := receiver.Parse(hook.URL); err != nil {
		r.report(n.child("url"), "%s", err)
	} else if hook.Format != "" && receivers[0].Service != receiver.Webhook {
		r.report(n.child("format"), "format is only for a webhook, whose address starts with https:// or http://; leave it out")
	}
	fields := p.Fields
	if p.Detail != nil {
		fields = slices.Concat(fields, p.Detail.Fields)
	}
	for i, trigger := range hook.When {
		entry := n.child("when").children[i]
		name := entry.child("field")
		field, exists := fields.named(trigger.Field)
		isOneAmount := !field.All && slices.Contains(amountTypes, field.Type)
		switch {
		case entry.kind != yaml.MappingNode:
		case name == nil:
			r.reportMissing(entry, "name the field to watch, as in {field: price, drop: 5%%}")
		case fieldsKnown && !exists:
			r.report(name, "there is no field %s; %s", name.shown(), suggest(name.written, fields.names()))
		case len(p.Track) > 0 && !slices.Contains(p.Track, trigger.Field):
			r.report(name, "changes of %s are not noted; add it to track", name.shown())
		case (trigger.Drop != nil || trigger.Rise != nil) && !isOneAmount:
			r.report(name, "%s is not one number, and cannot drop or rise; leave out drop and rise to hear of any change", name.shown())
		case trigger.WatchesAmount() && !isOneAmount:
			r.report(name, "%s is not one number, and cannot be below or above one; leave out below and above to hear of any change", name.shown())
		}
	}
}

// amountTypes are the types of field that can drop or rise. A text can, because it is parsed as an amount.
var amountTypes = []transform.Type{"", transform.Text, transform.Int, transform.Number, transform.Money}
