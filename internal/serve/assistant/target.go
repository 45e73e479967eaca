package assistant

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/net/login"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// A target is all that a caller can say about what to read. The profile is built from these values, and never parsed
// from the caller's text. So there is no way to name a file, and ${NAME} is only text.
type target struct {
	URL     string      `json:"url" jsonschema:"The http or https address of the list's first page, or of a JSON API. Pagination is found and followed."`
	List    int         `json:"list,omitempty" jsonschema:"Take the list with this number among the lists that inspect shows. Leave it out for the likeliest."`
	Card    string      `json:"card,omitempty" jsonschema:"A CSS selector that matches each record, such as article.product. Only needed if inspect does not show the right list."`
	Fields  []field     `json:"fields,omitempty" jsonschema:"The columns to take, in place of those that are found. Only needed if those are wrong."`
	Details bool        `json:"details,omitempty" jsonschema:"Also read each record's own page, and add its fields. This takes one more request for each record."`
	Mode    source.Mode `json:"mode,omitempty" jsonschema:"Leave it out unless a hint names one."`
}

// A field lacks the default and the map of a profile's field, with which a caller could make up a link for details to follow.
type field struct {
	Name  string         `json:"name" jsonschema:"The column's name."`
	CSS   string         `json:"css,omitempty" jsonschema:"A CSS selector inside the card. Without css and json, the card itself is read."`
	Attr  string         `json:"attr,omitempty" jsonschema:"Read this attribute in place of the text."`
	JSON  jsonpath.Path  `json:"json,omitempty" jsonschema:"In place of css, a path in the API's object, such as $.price.amount."`
	Regex string         `json:"regex,omitempty" jsonschema:"Keep only what this regular expression matches, or its first group."`
	All   bool           `json:"all,omitempty" jsonschema:"Take every match, as an array."`
	Type  transform.Type `json:"type,omitempty" jsonschema:"What the text is read as; text by default."`
}

// siteSuffix ends the name of each site that a caller runs, and no name that is made for the operator. Without it, a
// caller could replace the records, the plan and the gate's memory of a site that the operator keeps in the same database.
const siteSuffix = "-mcp"

// job returns the job for a target, within the operator's options.
func (s *server) job(t target) (engine.Job, error) {
	site, err := t.profile()
	if err != nil {
		return engine.Job{}, err
	}
	settings := s.Settings
	settings.List, settings.Details = t.List, t.Details
	if t.Mode != "" {
		settings.Mode = t.Mode
	}
	if settings.Auth, err = loginFor(site, settings.Auth); err != nil {
		return engine.Job{}, err
	}
	job, err := settings.Job(site)
	if err != nil {
		return engine.Job{}, err
	}
	job.Site.Name += siteSuffix
	job.PublicOnly = !s.AllowPrivate
	job.PaceRobots = true // each call reads robots.txt anew
	return s.Limit(job), nil
}

func (t target) profile() (profile.Profile, error) {
	site, err := profile.LoadAddress(t.URL)
	if err != nil {
		return site, hint.Wrap(err, "give url as a browser shows it, such as https://shop.example/catalog")
	}
	if t.Card == "" && len(t.Fields) == 0 {
		return site, nil
	}
	if t.Card != "" && t.List > 0 {
		return site, hint.Wrap(errors.New("card and list each say which list to read"), "leave out one of them")
	}
	site.Card = t.Card
	for i, f := range t.Fields {
		if slices.ContainsFunc(t.Fields[:i], func(earlier field) bool { return earlier.Name == f.Name }) {
			return site, hint.Wrap(fmt.Errorf("two fields are called %q", f.Name), "give each field a name of its own")
		}
		site.Fields = append(site.Fields, transform.Field{Name: f.Name, CSS: f.CSS, Attr: f.Attr, JSON: f.JSON, Regex: f.Regex, All: f.All, Type: f.Type})
	}
	// Other selectors give other records, which must not replace those of the bare address.
	site.Name += fmt.Sprintf("-%.3x", sha256.Sum256([]byte(encode(target{List: t.List, Card: t.Card, Fields: t.Fields}))))
	return site, hint.Wrap(profile.Check(site), "correct card or fields, or leave them out")
}

// loginFor returns the path of the operator's login if that is for the site, and else "". Cookies go only to their own
// domain in any case, but a stranger's page in a browser that holds them could send requests in the operator's name.
func loginFor(site profile.Profile, path string) (string, error) {
	if path == "" {
		return "", nil
	}
	storage, err := login.Read(path)
	if err != nil { // its text would tell of the file
		return "", hint.Wrap(errors.New("the server's login can no longer be read"), "whoever started the server has to save the login again")
	}
	if slices.ContainsFunc(site.Lists(), func(address string) bool { return !login.IsFor(storage, address) }) {
		return "", nil
	}
	return path, nil
}
