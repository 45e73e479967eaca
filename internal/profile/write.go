package profile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
)

// ErrVariable is for a profile with a text that [Parse] would replace from the environment. A site could have
// written it, to be sent what a variable holds.
var ErrVariable = errors.New("it holds a text such as ${NAME}, which a profile takes for a variable")

// Write returns the profile as YAML that [Parse] accepts.
func Write(p Profile) ([]byte, error) {
	inAddress := strings.NewReplacer("${", "$%7B")
	addresses := make(Strings, len(p.URL))
	for i, address := range p.URL {
		addresses[i] = inAddress.Replace(address)
	}
	if p.URL = addresses; p.API != nil {
		p.API = new(p.API.Clone())
		p.API.URL = inAddress.Replace(p.API.URL)
	}
	var root yaml.Node
	if err := root.Encode(p); err != nil {
		return nil, err
	}
	if hasVariable(&root) {
		return nil, ErrVariable
	}
	text, err := yaml.Dump(&root, yaml.WithIndent(2), yaml.WithLineWidth(-1))
	if err != nil {
		return nil, err
	}
	if _, err := Parse("the profile", text); err != nil {
		return nil, fmt.Errorf("it would not load: %w", err)
	}
	return text, nil
}

func hasVariable(node *yaml.Node) bool {
	return variable.MatchString(node.Value) || slices.ContainsFunc(node.Content, hasVariable)
}

// MarshalYAML implements [yaml.Marshaler].
func (m More) MarshalYAML() (any, error) {
	type plain More
	if m.Scroll {
		return "scroll", nil
	}
	return plain(m), nil
}

// IsZero keeps more: scroll from being left out as empty.
func (m More) IsZero() bool { return m == More{} }

// MarshalYAML implements [yaml.Marshaler].
func (d Duration) MarshalYAML() (any, error) { return time.Duration(d).String(), nil }
