package profile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pagedrain/pagedrain/internal/hint"
)

const largest = 16 << 20

// Load returns the profile that an argument stands for: an address, or the path of a file.
func Load(argument string) (Profile, error) {
	if strings.Contains(argument, "://") {
		if err := CheckAddress(argument); err != nil {
			return Profile{}, hint.Wrap(err, "give the address as the browser shows it, in quotes, such as 'https://shop.example/catalog'")
		}
		return Profile{Name: NameFor(argument), URL: Strings{argument}}, nil
	}
	file, err := os.Open(argument)
	if errors.Is(err, fs.ErrNotExist) {
		return Profile{}, hint.Wrap(fmt.Errorf("%s is neither a profile nor an address", argument), "an address starts with https:// or http://")
	} else if err != nil {
		return Profile{}, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, largest+1))
	if err != nil {
		return Profile{}, hint.Wrap(err, "name a profile's YAML file")
	}
	if len(text) > largest {
		return Profile{}, fmt.Errorf("%s is larger than %d MiB, which no profile is", argument, largest>>20)
	}
	return Parse(argument, text)
}

// A problem is one mistake in a profile.
type problem struct {
	line, column int
	text         string
}

// Parse reads a profile. Its error lists every mistake, each with its place in the file of that name.
func Parse(name string, text []byte) (Profile, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return Profile{}, fmt.Errorf("%s: %w", name, err)
	}
	var document yaml.Node
	var p Profile
	var problems []problem
	if err := yaml.Load(text, &document); err != nil || len(document.Content) == 0 {
		problems = problemsIn(err)
		if bytes.Contains(text, []byte("\n\t")) {
			problems[0].text += " (YAML wants spaces, not tabs, at the start of a line)"
		}
	} else if root := document.Content[0]; root.Kind != yaml.MappingNode {
		problems = []problem{{root.Line, root.Column, "a profile is keys with values, such as url: https://shop.example/catalog"}}
	} else {
		problems = expand(root)
		err := root.Load(&p, yaml.WithKnownFields())
		if err != nil {
			problems = append(problems, problemsIn(err)...)
		}
		problems = append(problems, p.check(root, err == nil)...)
	}
	if len(problems) == 0 {
		p.Name = cmp.Or(p.Name, strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)))
		return p, nil
	}
	slices.SortStableFunc(problems, func(a, b problem) int { return cmp.Compare(a.line, b.line) })
	var all []error
	for _, found := range problems {
		all = append(all, fmt.Errorf("%s:%d:%d: %s", name, max(found.line, 1), max(found.column, 1), found.text))
	}
	return Profile{}, hint.Wrap(errors.Join(all...), "docs/profiles.md lists every key")
}

var (
	unknownKey = regexp.MustCompile(`field (.*) not found in type .*`)
	wrongKind  = regexp.MustCompile(`(?s)^cannot construct .* into (\S+)$`)
)

// kindInWords says what to write for a Go type.
func kindInWords(goType string) string {
	switch {
	case goType == "[]string":
		return "a list of texts, such as [a, b]"
	case strings.HasPrefix(goType, "[]"):
		return "a list, such as [{at: …}]"
	case strings.HasPrefix(goType, "int"):
		return "a whole number"
	case goType == "bool":
		return "true or false"
	case strings.HasPrefix(goType, "map"), slices.Contains([]string{"Recipe", "Counter", "Carry", "Size", "Layout", "Field"}, goType[strings.IndexByte(goType, '.')+1:]):
		return "keys with values"
	}
	return "a text; put quotes around one that starts with [ or {"
}

func problemsIn(err error) (problems []problem) {
	if err == nil || strings.Contains(err.Error(), "no documents") {
		return []problem{{text: "the profile is empty; it needs at least url"}}
	}
	describe := func(e *yaml.LoadError) problem {
		text := unknownKey.ReplaceAllString(e.Message, "there is no key $1")
		if found := wrongKind.FindStringSubmatch(text); found != nil {
			text = "expected " + kindInWords(found[1])
		}
		return problem{e.Mark.Line, e.Mark.Column, text}
	}
	if all, ok := errors.AsType[*yaml.LoadErrors](err); ok {
		for _, e := range all.Errors {
			problems = append(problems, describe(e))
		}
		return problems
	}
	if e, ok := errors.AsType[*yaml.LoadError](err); ok && e.Mark.Line > 0 {
		return []problem{describe(e)}
	}
	return []problem{{text: err.Error()}}
}

var variable = regexp.MustCompile(`\$\{(\w+)\}`)

// expand fills in ${VAR} from the environment. It works on parsed values, so that a variable's text stays text.
func expand(node *yaml.Node) (problems []problem) {
	node.Value = variable.ReplaceAllStringFunc(node.Value, func(reference string) string {
		value, set := os.LookupEnv(reference[2 : len(reference)-1])
		if !set {
			problems = append(problems, problem{node.Line, node.Column, reference + " is not set in the environment"})
		}
		return value
	})
	for _, inner := range node.Content {
		problems = append(problems, expand(inner)...)
	}
	return problems
}
