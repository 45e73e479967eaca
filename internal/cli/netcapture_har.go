package cli

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/system/term"
	"github.com/pagedrain/pagedrain/netcapture"
)

// readHAR returns the calls in a file, and warns of what the browser has left out of it.
func (a *app) readHAR(path string) ([]netcapture.Call, error) {
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, usage(hint.Wrap(fmt.Errorf("%s is neither a file nor an address", path), "an address starts with https:// or http://"))
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content := bufio.NewReader(file)
	start, _ := content.Peek(content.Size()) // ReadHAR meets any error again
	isChromes := bytes.Contains(start, []byte(chromeAsCreator))
	calls, err := netcapture.ReadHAR(content)
	if err != nil {
		return nil, hint.Wrap(fmt.Errorf("%s: %w", path, err), "in the browser's network panel, filter for the calls that you need, and export them as HAR")
	}
	if isChromes && !slices.ContainsFunc(calls, hasCredentials) {
		a.warn(path + " has no cookies and no Authorization header, which Chrome leaves out by default, so the recipe is a guest's; " +
			`if the list needs a login, turn on "Allow to generate HAR with sensitive data" in the settings of DevTools, and export with sensitive data`)
	}
	cut := slices.DeleteFunc(slices.Clone(calls), func(call netcapture.Call) bool { return !isCutShort(call) })
	if len(cut) > 0 {
		a.warn(fmt.Sprintf("%s has only the first 1 MiB of %s, as Firefox saves no more, and the list may be in what is missing; "+
			"set devtools.netmonitor.responseBodyLimit to 0 in about:config, and record again", path, term.Count(len(cut), "answer")))
	}
	return calls, nil
}

// chromeAsCreator is how Chrome and Edge name themselves at the top of a HAR file.
const chromeAsCreator = `"WebInspector"`

func hasCredentials(call netcapture.Call) bool {
	return call.RequestHeader.Get("Cookie")+call.RequestHeader.Get("Authorization")+call.Header.Get("Set-Cookie") != ""
}

// isCutShort reports whether a call that may feed a list has only the start of its answer.
func isCutShort(call netcapture.Call) bool {
	return call.Kind != netcapture.Other && strings.Contains(call.Failure, "first 1 MiB")
}
