package detailpage

import (
	"sync"

	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// fieldOrigins learns from page to page which fields the server sends, and whether any needs a script.
type fieldOrigins struct {
	mu           sync.Mutex
	served       map[string]bool // fields that some page's HTML has had
	scriptDraws  bool            // Chrome has shown a field that no HTML has had
	uselessDraws int             // pages to which Chrome has added nothing
}

// maxUselessDraws is how many pages are opened in Chrome for a field that shows neither there nor in the HTML.
// After that, the field is taken for one that few records have.
const maxUselessDraws = 3

// needChrome reports whether plain HTTP is known to be too little.
func (o *fieldOrigins) needChrome() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.scriptDraws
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

// noteDrawn takes in a page from Chrome. If that is the first to show that a field needs a script, it returns the field.
func (o *fieldOrigins) noteDrawn(seen page) (scriptedField string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.scriptDraws {
		return ""
	}
	for field := range seen.found {
		if !o.served[field] {
			o.scriptDraws = true
			return field
		}
	}
	o.uselessDraws++
	return ""
}

// awaited returns the fields that a page lacks and that a script may yet draw. A field that the server sends for
// other records is taken to be one that this record does not have.
func (o *fieldOrigins) awaited(fields []transform.Field, seen page) (names []string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	gaveUp := o.uselessDraws >= maxUselessDraws
	mayBeShell := len(seen.found) == 0 && !gaveUp
	for _, field := range fields {
		mayLack := o.served[field.Name] || gaveUp && !o.scriptDraws
		if !seen.has(field.Name) && (!mayLack || field.Required || mayBeShell) {
			names = append(names, field.Name)
		}
	}
	return names
}
