// Package profile reads, checks and writes the YAML that describes a site. Start with [Load], which also takes a bare URL.
// It fetches nothing, so it cannot tell whether a selector matches.
//
// A file is read in steps. Each step reports its mistakes and carries on, so that the user sees them all at once:
//
//	bytes to lines                               text.go
//	lines to YAML, explaining syntax errors      syntax.go, pitfall.go
//	YAML to nodes without aliases or variables   tree.go
//	nodes to a [Profile], by its struct tags     decode.go
//	checks of what the values mean               check.go
//
// A new key takes a struct field, a check, an entry in configs/profile.schema.json and a line in docs/reference/profiles.md.
// It cannot be set through the daemon's pages or API until it has a rule in guard.go.
package profile

import (
	"reflect"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/system/schedule"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// Profile describes a site. All but URL is optional; docs/reference/profiles.md is the reference.
type Profile struct {
	Name   string         `yaml:"name,omitempty"`
	URL    Strings        `yaml:"url"`
	Given  string         `yaml:"-"` // a bare address as it was given, with any #top or utm_source
	Card   string         `yaml:"card,omitempty"`
	Alike  bool           `yaml:"alike,omitempty"`
	More   More           `yaml:"more,omitempty"`
	Mode   string         `yaml:"mode,omitempty" words:"auto http api browser"`
	Total  Total          `yaml:"total,omitempty"`
	Key    Strings        `yaml:"key,omitempty"`
	Locale string         `yaml:"locale,omitempty"`
	Fields Fields         `yaml:"fields,omitempty"`
	Detail *Detail        `yaml:"detail,omitempty"`
	Track  Strings        `yaml:"track,omitempty"`
	Gate   *Gate          `yaml:"gate,omitempty"`
	API    *recipe.Recipe `yaml:"api,omitempty"`

	Before         []Step            `yaml:"before,omitempty"`
	Auth           string            `yaml:"auth,omitempty"`
	LoggedIn       string            `yaml:"logged_in,omitempty"`
	Headers        map[string]string `yaml:"headers,omitempty"`
	StopAfterKnown int               `yaml:"stop_after_known,omitempty"`
	Split          *Split            `yaml:"split,omitempty"`

	Delay  *Duration `yaml:"delay,omitempty"`
	Robots string    `yaml:"robots,omitempty" words:"obey ignore"`
	Proxy  Strings   `yaml:"proxy,omitempty"`

	Schedule string    `yaml:"schedule,omitempty"`
	Timezone string    `yaml:"timezone,omitempty"`
	Paused   bool      `yaml:"paused,omitempty"`
	Output   string    `yaml:"output,omitempty"`
	Files    string    `yaml:"files,omitempty"`
	Notify   []Webhook `yaml:"notify,omitempty"`

	// Variables holds the values of the environment variables that went into the site's requests. See [Profile.Scrubber].
	Variables []string `yaml:"-"`
	// Credentials are those of the values that are masked in all that is stored. See [Profile.Mask].
	Credentials []secret.Credential `yaml:"-"`
}

// IsScheduled reports whether the site is run on a schedule: it has one, and is not paused.
func (p Profile) IsScheduled() bool { return p.Schedule != "" && !p.Paused }

// IgnoresRobots reports whether the profile says to ignore robots.txt, as it may with the site's permission.
func (p Profile) IgnoresRobots() bool { return p.Robots == "ignore" }

// Strings is a list of strings, which YAML may also give as a single string.
type Strings []string

func (s *Strings) decode(r *reader, n *node) {
	switch n.kind {
	case yaml.MappingNode:
		r.reject(n, "%s takes a text, or several as in [a, b]", n.subject())
	case yaml.ScalarNode:
		*s = Strings{n.text}
	default:
		r.decodeList(n, reflect.ValueOf(s).Elem())
	}
}

func (s Strings) encode() *yaml.Node {
	if len(s) == 1 {
		return textNode(s[0])
	}
	return encode(reflect.ValueOf([]string(s)))
}

// More says how to load more of a list. If it is left out, discovery finds that out.
type More struct {
	Scroll bool   `yaml:"-"`
	Click  string `yaml:"click,omitempty"`
	Link   string `yaml:"link,omitempty"`
}

func (m *More) decode(r *reader, n *node) {
	const forms = "write scroll, {click: SELECTOR} or {link: SELECTOR}"
	switch {
	case n.kind == yaml.MappingNode:
		r.decodeStruct(n, reflect.ValueOf(m).Elem())
		if m.Click != "" && m.Link != "" {
			r.reportKey(n.child("link"), "more takes click or link, not both")
		}
	case n.text == "scroll":
		m.Scroll = true
	case missingSpace.MatchString(n.written) && n.plain:
		r.reject(n, spaceAfterColon)
	case closestMatch(n.written, []string{"scroll"}) != "":
		r.reject(n, "more cannot be %s; did you mean scroll?", n.shown())
	default:
		r.reject(n, "more cannot be %s; %s", n.shown(), forms)
	}
}

func (m More) encode() *yaml.Node {
	if m.Scroll {
		return textNode("scroll")
	}
	return inFlow(encodeStruct(reflect.ValueOf(m)))
}

// Total says what to make of the site's count of its records. If it is left out, discovery looks for that count.
type Total struct {
	Ignore   bool   `yaml:"-"`
	Selector string `yaml:"-"`
}

func (t *Total) decode(r *reader, n *node) {
	switch heed, isBool := parseBool(n.text); {
	case n.kind != yaml.ScalarNode:
		r.reject(n, "total takes false, or a selector for the site's count of records, such as p.count")
	case isBool:
		t.Ignore = !heed
	default:
		t.Selector = n.text
		r.checkSelector(n)
	}
}

func (t Total) encode() *yaml.Node {
	if t.Selector != "" {
		return textNode(t.Selector)
	}
	return encode(reflect.ValueOf(!t.Ignore))
}

// Duration is a length of time that is written with its unit, such as 1.5s.
type Duration time.Duration

func (d *Duration) decode(r *reader, n *node) {
	parsed, err := schedule.ParseDuration(n.text)
	*d = Duration(parsed)
	if err != nil {
		r.reject(n, "%s is no length of time; write it with a unit, such as 500ms, 2s or 1h", n.shown())
	}
}

func (d Duration) encode() *yaml.Node { return textNode(time.Duration(d).String()) }
