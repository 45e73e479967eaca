package transform

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/andybalholm/cascadia"

	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/fields"
	"github.com/pagedrain/pagedrain/internal/value"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// Field is a field as a profile describes it: where its text is, and how that text becomes a value.
type Field struct {
	Name string `yaml:"-"`
	// A field has JSON, or else CSS, Place or both. With none, it is the card itself.
	CSS   string `yaml:"css,omitempty"`
	Place string `yaml:"place,omitempty"` // where a found field is; see [fields.ParsePlaces]
	// Above selects an element before the card, such as the heading of its group. The nearest one is read in place of the card.
	Above string        `yaml:"above,omitempty"`
	Attr  string        `yaml:"attr,omitempty"`
	JSON  jsonpath.Path `yaml:"json,omitempty"`
	All   bool          `yaml:"all,omitempty"`
	// Without is a selector for elements inside the field's own, whose text is left out.
	Without string `yaml:"without,omitempty"`

	Regex string            `yaml:"regex,omitempty"`
	Map   map[string]string `yaml:"map,omitempty"` // to "" for no value
	Type  Type              `yaml:"type,omitempty"`

	// These hold a value of the field's type, as it is written in the profile.
	Default *string `yaml:"default,omitempty"`
	Min     *string `yaml:"min,omitempty"`
	Max     *string `yaml:"max,omitempty"`

	Required bool `yaml:"required,omitempty"`
}

// A Mistake is what is wrong with one key of a field.
type Mistake struct {
	Key string
	Err error
}

// Check returns all that is wrong with the field.
func (f Field) Check(locale value.Locale) []Mistake {
	_, mistakes := f.compile(locale)
	return mistakes
}

// A rule is a compiled field.
type rule struct {
	Field
	locale   value.Locale
	selector cards.Selector
	without  cascadia.Selector
	path     jsonpath.Compiled
	pattern  *regexp.Regexp
	mapped   map[string]string
	fallback string // as JSON; "" if there is no default
	min, max *bound
	isKey    bool // the profile's key names the field
}

func (f Field) compile(locale value.Locale) (*rule, []Mistake) {
	r := &rule{Field: f, locale: locale, mapped: map[string]string{}}
	var mistakes []Mistake
	note := func(key string, err error) {
		if err != nil {
			mistakes = append(mistakes, Mistake{key, err})
		}
	}
	r.compileSource(note)
	r.compileConversion(note)
	return r, mistakes
}

// compileSource compiles the keys that say where the field's text is. note takes each key's error, which may be nil.
func (r *rule) compileSource(note func(key string, err error)) {
	var err error
	if r.CSS != "" {
		r.selector.CSS, err = CompileSelector(r.CSS)
		note("css", err)
	}
	if r.Without != "" {
		if r.without, err = CompileSelector(r.Without); err == nil && r.CSS == "" {
			err = errors.New("it leaves out parts of what css selects, so the field needs css too")
		}
		note("without", err)
	}
	if r.Place != "" {
		if r.selector.Places, err = fields.ParsePlaces(r.Place); err == nil && r.JSON != "" {
			err = errors.New("a field is read from the API's object or from the card; leave out either json or place")
		}
		note("place", err)
	}
	if r.selector.Above = r.Above; r.Above != "" {
		if _, err = CompileSelector(r.Above); err == nil && (r.Place != "" || r.JSON != "") {
			err = errors.New("above goes with css and attr, but not with place or json")
		}
		note("above", err)
	}
	if r.JSON != "" {
		if r.path, err = r.JSON.Compile(); err == nil && r.CSS+r.Attr != "" {
			err = errors.New("a field is read from the API's object or from the card; leave out either json, or css and attr")
		}
		note("json", err)
	}
}

// compileConversion compiles the keys that say how the text becomes a value.
func (r *rule) compileConversion(note func(key string, err error)) {
	var err error
	if r.Regex != "" {
		r.pattern, err = compileRegex(r.Regex)
		note("regex", err)
	}
	if r.Type != "" && !slices.Contains(Types, r.Type) {
		note("type", fmt.Errorf("%q is none of %s", r.Type, Types))
		return
	}
	for from, to := range r.Map {
		r.mapped[value.Clean(from)] = to
	}
	for _, to := range slices.Compact(slices.Sorted(maps.Values(r.Map))) {
		if to != "" {
			_, err = r.literal(to)
			note("map", err)
		}
	}
	if r.Default != nil {
		r.fallback, err = r.literal(*r.Default)
		note("default", err)
	}
	r.min, err = r.bound(r.Min)
	note("min", err)
	r.max, err = r.bound(r.Max)
	note("max", err)
	if r.min != nil && r.max != nil && r.min.size.GreaterThan(r.max.size) {
		note("max", errors.New("it is below min, so that every record would be rejected"))
	}
}

// CompileSelector reads a CSS selector of a profile.
func CompileSelector(text string) (cascadia.Selector, error) {
	selector, err := cascadia.Compile(text)
	if err != nil {
		return nil, fmt.Errorf("%q is no CSS selector: %w", excerpt(text), err)
	}
	return selector, nil
}
