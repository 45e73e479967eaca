package profile

import (
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"go.yaml.in/yaml/v4"

	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// Webhook is an address that is told what has happened to a site.
type Webhook struct {
	URL    string    `yaml:"url"`
	When   []Trigger `yaml:"when,omitempty"`
	Format string    `yaml:"format,omitempty" words:"json slack discord"`
}

// Event is a kind of thing to be told of.
type Event string

// The events that are written as a word. The others are about a field.
const (
	Broken     Event = "broken"
	Missed     Event = "missed"
	NewRecords Event = "new"
)

var events = words(Broken, Missed, NewRecords)

// Trigger is an event, or the change of a field: any, unless it must drop or rise.
type Trigger struct {
	Event Event   `yaml:"-"`
	Field string  `yaml:"field"`
	Drop  *Margin `yaml:"drop,omitempty"`
	Rise  *Margin `yaml:"rise,omitempty"`
}

// Wants reports whether the webhook is told of an event.
func (w Webhook) Wants(event Event) bool {
	if len(w.When) == 0 {
		return event == Broken || event == Missed
	}
	return slices.Contains(w.When, Trigger{Event: event})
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

// Margin is the least change that counts, in percent of the old value.
type Margin struct{ percent decimal.Decimal }

// Reached reports whether a value has moved up by the margin; to ask about a drop, give the change's negative.
func (m *Margin) Reached(old, change decimal.Decimal) bool {
	return m != nil && change.IsPositive() && change.Shift(2).GreaterThanOrEqual(old.Abs().Mul(m.percent))
}

func (m *Margin) decode(r *reader, n *node) {
	// A bare 5 could be an amount, and 0.05 a share or an amount.
	number, isPercent := strings.CutSuffix(n.text, "%")
	percent, err := decimal.NewFromString(strings.TrimSpace(number))
	m.percent = percent
	if !isPercent || err != nil || percent.IsNegative() || strings.ContainsAny(number, "eE") {
		r.refuse(n, "%s cannot be %s; write a percentage of the old value, such as 5%%, or 0%% for any", n.subject(), n.shown())
	}
}

func (m Margin) encode() *yaml.Node { return plainNode(m.percent.String() + "%") }

// checkWebhook never quotes the address, which is the secret.
func (r *reader) checkWebhook(p *Profile, hook Webhook, n *node, fieldsKnown bool) {
	if n.child("url") == nil {
		r.lacks(n, "an entry of notify needs url, the address of a webhook")
	} else if to, err := url.Parse(hook.URL); err != nil || to.Hostname() == "" || to.Scheme != "http" && to.Scheme != "https" {
		r.complain(n.child("url"), "a webhook is an address that starts with https:// or http://")
	}
	fields := p.Fields
	if p.Detail != nil {
		fields = slices.Concat(fields, p.Detail.Fields)
	}
	for i, trigger := range hook.When {
		entry := n.child("when").children[i]
		name := entry.child("field")
		field, exists := fields.named(trigger.Field)
		switch {
		case entry.kind != yaml.MappingNode:
		case name == nil:
			r.lacks(entry, "name the field to watch, as in {field: price, drop: 5%%}")
		case fieldsKnown && !exists:
			r.complain(name, "there is no field %s; %s", name.shown(), advice(name.written, fields.names()))
		case len(p.Track) > 0 && !slices.Contains(p.Track, trigger.Field):
			r.complain(name, "changes of %s are not noted; add it to track", name.shown())
		case (trigger.Drop != nil || trigger.Rise != nil) && (field.All || !slices.Contains(amountTypes, field.Type)):
			r.complain(name, "%s is not one number, and cannot drop or rise; leave out drop and rise to hear of any change", name.shown())
		}
	}
}

// A text is read as an amount.
var amountTypes = []transform.Type{"", transform.Text, transform.Int, transform.Number, transform.Money}
