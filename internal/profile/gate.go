package profile

import (
	"reflect"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// Gate sets the limits beyond which a run looks broken and is not published. A nil limit keeps its default.
type Gate struct {
	Off         bool   `yaml:"-"`
	MaxRejected *Share `yaml:"max_rejected,omitempty"`
	MaxDrop     *Share `yaml:"max_drop,omitempty"`
	MaxEmptied  *Share `yaml:"max_emptied,omitempty"`
}

func (g *Gate) decode(r *reader, n *node) {
	if on, ok := parseBool(n.text); ok {
		g.Off = !on
	} else if r.expectMapping(n, "true, false or limits such as {max_rejected: 5%, max_drop: 30%}") {
		r.decodeStruct(n, reflect.ValueOf(g).Elem())
	}
}

func (g Gate) encode() *yaml.Node {
	if g.Off || g == (Gate{}) {
		return encode(reflect.ValueOf(!g.Off))
	}
	return inFlow(encodeStruct(reflect.ValueOf(g)))
}

// Share is a part of a whole, from 0 to 1.
type Share float64

func (s *Share) decode(r *reader, n *node) {
	number := n.text
	if percent, ok := strings.CutSuffix(number, "%"); ok {
		number = strings.TrimSpace(percent) + "e-2" // dividing would round twice
	}
	if share, err := strconv.ParseFloat(number, 64); err == nil && share >= 0 && share <= 1 {
		*s = Share(share)
	} else {
		r.reject(n, "%s cannot be %s; write a share from 0 to 1, such as 0.25 or 25%%", n.subject(), n.shown())
	}
}

func (s Share) encode() *yaml.Node { return plainNode(strconv.FormatFloat(float64(s), 'f', -1, 64)) }

// GateOrDefault returns the gate that the site's runs must pass.
func (p Profile) GateOrDefault() transform.Gate {
	gate := transform.DefaultGate
	if p.Gate == nil {
		return gate
	}
	gate.Off, gate.MaxEmptied = p.Gate.Off, (*float64)(p.Gate.MaxEmptied)
	if p.Gate.MaxRejected != nil {
		gate.MaxRejected = float64(*p.Gate.MaxRejected)
	}
	if p.Gate.MaxDrop != nil {
		gate.MaxDrop = float64(*p.Gate.MaxDrop)
	}
	return gate
}
