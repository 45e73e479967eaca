package engine

import (
	"fmt"
	"maps"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// Evidence is taken of this many failed parts. That of further ones would only say the same again.
const maxPartsWithEvidence = 5

// files holds the contents of files by name.
type files = map[string][]byte

// evidence keeps what a run last saw where it went wrong, for pagedrain status --dump.
type evidence struct {
	scrubber *secret.Scrubber
	lists    int // how many the site has

	ofLogin     files
	ofParts     sync.Map // files, by the part's number in the queue
	failedParts atomic.Int32
}

// collect calls take for a part that has failed, unless there is enough evidence already.
func (e *evidence) collect(part int, take func() files) {
	if e.failedParts.Add(1) <= maxPartsWithEvidence {
		e.ofParts.Store(part, take())
	}
}

// ofList returns the files to store for a list: those of the first of its parts that has any.
func (e *evidence) ofList(list int, parts []int) files {
	prefix := ""
	if e.lists > 1 {
		prefix = fmt.Sprintf("list-%d-", list+1)
	}
	for _, part := range parts {
		if taken, ok := e.ofParts.Load(part); ok && len(taken.(files)) > 0 {
			return e.scrubbed(taken.(files), prefix)
		}
	}
	return nil
}

// all returns the files to store for the whole run.
func (e *evidence) all(lists []publish.List) files {
	all := e.scrubbed(e.ofLogin, "")
	for number, list := range lists {
		maps.Copy(all, e.ofList(number, list.Parts))
	}
	return all
}

// scrubbed returns the files without the profile's secrets, and with a prefix to their names.
func (e *evidence) scrubbed(taken files, prefix string) files {
	clean := files{}
	for name, content := range taken {
		if !strings.HasSuffix(name, ".png") {
			content = []byte(e.scrubber.Scrub(string(content)))
		}
		clean[prefix+name] = content
	}
	return clean
}
