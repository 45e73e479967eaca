package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/snippet"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/scrape/capture"
	"github.com/pagedrain/pagedrain/internal/system/term"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
	"github.com/pagedrain/pagedrain/netcapture"
)

// writeCapture writes all that the flags ask for. One output that cannot be made does not hold back the others.
func (a *app) writeCapture(f *captureFlags, c *capture.Capture) error {
	c.DropRunChecks()
	// Apply --match before redacting, so that it sees the real addresses. Drop the other calls only after redacting,
	// because a dropped call may reveal that a value in a kept call is a token.
	wanted := map[int]bool{}
	for _, call := range c.Calls {
		wanted[call.Number] = f.wants(call)
	}
	if !f.secrets {
		c.Redact(f.har != "")
	}
	calls := slices.DeleteFunc(slices.Clone(c.Calls), func(call netcapture.Call) bool { return !wanted[call.Number] })

	var printErr, harErr, profileErr error
	switch {
	case f.json:
		printErr = writeJSON(a.stdout, c.JSON(calls))
	case f.curl:
		printErr = a.writeSnippet(f, c, snippet.Curl)
	case f.python:
		printErr = a.writeSnippet(f, c, snippet.Python)
	case len(f.stdoutFlags()) == 0:
		a.showCapture(f, c, calls)
	}
	if f.har != "" {
		harErr = a.saveHAR(f.har, calls)
	}
	if f.profile != "" {
		profileErr = a.saveProfile(f.profile, c)
	}
	if len(c.Rivals) > 0 {
		a.warn(fmt.Sprintf("the longest list was taken, from %s, and there are others: %s; choose with --match",
			message.Public(c.Recipe.URL), strings.Join(c.Rivals, ", ")))
	}
	return errors.Join(printErr, harErr, profileErr)
}

func (a *app) writeSnippet(f *captureFlags, c *capture.Capture, write func(snippet.List) (string, error)) error {
	advice := "run netcapture without --curl or --python to see the calls"
	if c.HasList {
		advice = "pagedrain run, given the address of the page, can still read the list"
	}
	if c.Recipe == nil {
		return hint.Wrap(fmt.Errorf("there is no call to replay: %s", c.Why), advice)
	}
	list := c.SnippetList(f.UserAgent, f.delay)
	text, err := write(list)
	if err != nil {
		return hint.Wrap(err, advice)
	}
	if _, err := io.WriteString(a.stdout, text); err != nil {
		return err
	}
	if !c.Proved {
		a.remark("the recipe is not proved: " + c.Why)
	}
	if shortfall := snippet.Shortfall(list); f.python && shortfall != "" {
		a.warn(shortfall)
	}
	if c.Gap != "" {
		a.warn("records may be missing: " + c.Gap)
	}
	if len(c.Session) > 0 && !f.secrets {
		a.warn(fmt.Sprintf("%s stands for %s; fill that in, or add --secrets", secret.Placeholder, strings.Join(c.Recipe.Session, ", ")))
	}
	return nil
}

// JSON need not escape these control characters, but a terminal would act on them.
var highControl = regexp.MustCompile(`[\x7f-\x{9f}]`)

func (a *app) saveHAR(path string, calls []netcapture.Call) error {
	var text bytes.Buffer
	if err := netcapture.WriteHAR(&text, calls); err != nil {
		return err
	}
	escaped := highControl.ReplaceAllFunc(text.Bytes(), func(control []byte) []byte { return bytes.Trim([]byte(jsonpath.Quote(string(control))), `"`) })
	return a.save(path, escaped, term.Count(len(calls), "call")+" saved to "+path)
}

// saveProfile writes the recipe into the profile only if it alone reads the whole list. A profile with no recipe
// leaves discovery to each run.
func (a *app) saveProfile(path string, c *capture.Capture) error {
	if !c.HasList {
		return hint.Wrap(fmt.Errorf("there is no profile to write: %s", c.Why), "see the calls by running netcapture without --write-profile")
	}
	site, whyNoAPI := profile.Profile{Card: c.Card, Alike: c.Card != ""}, cmp.Or(c.Gap, c.Why)
	if c.Recipe != nil && c.Gap == "" {
		site.API, whyNoAPI = c.PublicRecipe(), ""
	}
	switch {
	case c.Address != "":
		site.URL = profile.Strings{capture.PublicAddress(c.Address)}
	case site.API != nil && len(site.API.Session) == 0:
		site.URL = profile.Strings{site.API.URL}
	default:
		return hint.Wrap(errors.New("there is no profile to write: the calls do not tell which page made them"), "record the loading of the page too")
	}
	site.Name = profile.NameFor(site.URL[0])
	text, err := profile.Write(site)
	if err != nil && site.API != nil {
		site.API, whyNoAPI = nil, err.Error()
		text, err = profile.Write(site)
	}
	if err != nil {
		return fmt.Errorf("writing the profile: %w", err)
	}
	if whyNoAPI != "" {
		a.remark("the profile has no api section, and leaves discovery to pagedrain: " + whyNoAPI)
	} else if !c.Proved {
		text = append([]byte("# The api section is not proved: it was read off recorded calls.\n"), text...)
	}
	if strings.Contains(site.URL[0], secret.Placeholder) {
		a.warn("the profile's url had a secret; write ${A_VARIABLE} in place of " + secret.Placeholder)
	}
	return a.save(path, text, "to read the list: pagedrain run "+path)
}
