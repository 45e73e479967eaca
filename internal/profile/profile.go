// Package profile reads the YAML that describes a site. Start with [Load]; a bare address is a profile too.
//
// A file is read in steps, each of which notes its mistakes and carries on: bytes to lines (text.go), lines to YAML
// (syntax.go), YAML to a tree without aliases and variables (tree.go), the tree to a [Profile] by its struct tags
// (decode.go), and the checks of what it means (check.go). A new key takes a struct field, a check, an entry in
// configs/profile.schema.json and a line in docs/profiles.md.
package profile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"regexp"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/system/schedule"
)

// Profile describes a site. All but URL is optional; docs/profiles.md is the reference.
type Profile struct {
	Name   string         `yaml:"name,omitempty"`
	URL    Strings        `yaml:"url"`
	Card   string         `yaml:"card,omitempty"`
	More   More           `yaml:"more,omitempty"`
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
	Output   string    `yaml:"output,omitempty"`
	Notify   []Webhook `yaml:"notify,omitempty"`

	// Variables is what the environment has put into the site's requests. See [Profile.Scrubber].
	Variables []string `yaml:"-"`
}

// IgnoresRobots reports whether the profile says that the site allows what its robots.txt forbids.
func (p Profile) IgnoresRobots() bool { return p.Robots == "ignore" }

// Strings is one text or several.
type Strings []string

func (s *Strings) decode(r *reader, n *node) {
	switch n.kind {
	case yaml.MappingNode:
		r.refuse(n, "%s takes a text, or several as in [a, b]", n.subject())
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

// More says how a list is moved on. By default that is found by trying.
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
			r.complainOfKey(n.child("link"), "more takes click or link, not both")
		}
	case n.text == "scroll":
		m.Scroll = true
	case unspaced.MatchString(n.written) && n.plain:
		r.refuse(n, spaceAfterColon)
	case nearest(n.written, []string{"scroll"}) != "":
		r.refuse(n, "more cannot be %s; did you mean scroll?", n.shown())
	default:
		r.refuse(n, "more cannot be %s; %s", n.shown(), forms)
	}
}

func (m More) encode() *yaml.Node {
	if m.Scroll {
		return textNode("scroll")
	}
	return inFlow(encodeStruct(reflect.ValueOf(m)))
}

// Duration is a time with its unit, such as 1.5s.
type Duration time.Duration

func (d *Duration) decode(r *reader, n *node) {
	parsed, err := schedule.ParseLength(n.text)
	*d = Duration(parsed)
	if err != nil {
		r.refuse(n, "%s is no length of time; write it with a unit, such as 500ms, 2s or 1h", n.shown())
	}
}

func (d Duration) encode() *yaml.Node { return textNode(time.Duration(d).String()) }

// CheckAddress returns an error for anything but an HTTP(S) address with a host.
func CheckAddress(address string) error {
	parsed, err := url.Parse(address)
	switch {
	case err != nil:
		return fmt.Errorf("the address cannot be read: %w", errors.Unwrap(err))
	case parsed.User != nil:
		return errors.New("the address holds a user name or password, which would be stored with the records")
	case parsed.Scheme != "http" && parsed.Scheme != "https":
		return fmt.Errorf("the address %q does not start with http:// or https://", address)
	case parsed.Hostname() == "":
		return fmt.Errorf("the address %q has no host", address)
	}
	return nil
}

var notInName = regexp.MustCompile(`[^\pL\pN.]+`)

// NameFor is the name of the site at a bare address: its host and path, and a short hash of all of it.
func NameFor(address string) string {
	const longest = 48
	parsed, err := url.Parse(address)
	if err != nil {
		parsed = &url.URL{}
	}
	name := []rune(notInName.ReplaceAllString(strings.ToLower(strings.TrimPrefix(parsed.Hostname(), "www.")+parsed.Path), "-"))
	return fmt.Sprintf("%s-%.3x", strings.Trim(string(name[:min(len(name), longest)]), "-."), sha256.Sum256([]byte(address)))
}
