package detailpage

import (
	"sync"

	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// fieldOrigins learns from page to page which fields the server sends, and whether any needs a script.
type fieldOrigins struct {
	mu             sync.Mutex
	served         map[string]bool // fields that some page's HTML has had
	needsScript    bool            // Chrome has shown a field that no HTML has had
	uselessRenders int             // pages to which Chrome has added nothing
}

// maxUselessRenders is how many pages are opened in Chrome for a field that shows neither there nor in the HTML.
// After that, the field is taken for one that few records have.
const maxUselessRenders = 3

// needsChrome reports whether some field is known to be missing over plain HTTP.
func (o *fieldOrigins) needsChrome() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.needsScript
}

func (o *fieldOrigins) noteServed(seen page) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.served == nil {
		o.served = map[string]bool{}
	}
	for field := range seen.found {
		o.served[field] = true
	}
}

// noteRendered records a page from Chrome. If it is the first to show that a field needs a script, it returns the field.
func (o *fieldOrigins) noteRendered(seen page) (scriptedField string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.needsScript {
		return ""
	}
	for field := range seen.found {
		if !o.served[field] {
			o.needsScript = true
			return field
		}
	}
	o.uselessRenders++
	return ""
}

// pendingFields returns the fields that a page lacks and that a script may yet add. A field that the server sends for
// other records is taken to be one that this record does not have.
func (o *fieldOrigins) pendingFields(fields []transform.Field, seen page) (names []string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	gaveUp := o.uselessRenders >= maxUselessRenders
	mayBeShell := len(seen.found) == 0 && !gaveUp // a script may build the whole page
	for _, field := range fields {
		mayBeAbsent := o.served[field.Name] || gaveUp && !o.needsScript
		isExpected := !mayBeAbsent || field.Required || mayBeShell
		if isExpected && !seen.has(field.Name) {
			names = append(names, field.Name)
		}
	}
	return names
}
