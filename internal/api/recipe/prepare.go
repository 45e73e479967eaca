package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/andybalholm/cascadia"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
)

// A Mistake is what is wrong with one value of a recipe. Its error quotes no other value, which might be a secret.
type Mistake struct {
	Path []string // the YAML keys and indexes that lead to the value, or to where it is missing
	Err  error
}

// Mistakes is the error of [Recipe.Prepare].
type Mistakes []Mistake

func (m Mistakes) Error() string {
	var lines []string
	for _, mistake := range m {
		lines = append(lines, mistake.Err.Error())
	}
	return strings.Join(lines, "\n")
}

// ErrNoLeaf is wrapped by the error for an address that leads to no leaf of the request.
var ErrNoLeaf = errors.New("a leaf's address starts with url, path, query, body or header")

type yamlPath []string

func (p yamlPath) key(key string) yamlPath { return append(slices.Clip(p), key) }

func entry(list string, i int) yamlPath { return yamlPath{list, strconv.Itoa(i)} }

func (m *Mistakes) add(at yamlPath, format string, args ...any) {
	*m = append(*m, Mistake{at, fmt.Errorf(format, args...)})
}

// Prepare fills in the defaults of a recipe that a person wrote, and returns all that is wrong with it as [Mistakes].
func (r *Recipe) Prepare() error {
	var m Mistakes
	r.prepareRequest(&m)
	r.checkReading(&m)
	r.checkPaging(&m)
	writtenSession := r.Session
	for _, token := range r.Refreshed {
		if !slices.Contains(r.Session, token.At) {
			r.Session = append(r.Session, token.At)
		}
	}
	r.checkLeaves(&m, writtenSession)
	if len(m) == 0 {
		return nil
	}
	return m
}

func (r *Recipe) prepareRequest(m *Mistakes) {
	headers := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
		canonical := http.CanonicalHeaderKey(name)
		if _, twice := headers[canonical]; twice {
			m.add(yamlPath{"headers", name}, "the header %s is given twice; keep one", canonical)
		}
		headers[canonical] = r.Headers[name]
	}
	r.Headers = headers
	r.Method = strings.ToUpper(r.Method)
	if r.Body != "" {
		r.Method = cmp.Or(r.Method, http.MethodPost)
		contentType := "application/x-www-form-urlencoded"
		if jsonpath.Valid(r.Body) {
			contentType = "application/json"
		}
		headers["Content-Type"] = cmp.Or(headers["Content-Type"], contentType)
	}
	if r.Method != "" && r.Method != http.MethodGet && r.Method != http.MethodPost {
		m.add(yamlPath{"method"}, "the method %s may change something on the site; only GET and POST are sent", r.Method)
	}
}

func (r *Recipe) checkReading(m *Mistakes) {
	switch {
	case r.Cards == nil && r.Records == "":
		m.add(yamlPath{"records"}, "say where the records are, such as records: $.items")
	case r.Cards != nil && r.Cards.Card == "":
		m.add(yamlPath{"cards", "card"}, "say what a card is, such as card: li.product")
	case r.Cards != nil:
		m.checkSelector(yamlPath{"cards", "card"}, r.Cards.Card)
		if r.Cards.Group != "" {
			m.checkSelector(yamlPath{"cards", "group"}, r.Cards.Group)
		}
	}
	m.checkPath(yamlPath{"records"}, r.Records)
	m.checkPath(yamlPath{"order"}, r.Order)
	m.checkPath(yamlPath{"except"}, r.Except)
	m.checkPath(yamlPath{"unwrap"}, r.Unwrap)
	m.checkSource(yamlPath{"more"}, r.More)
	m.checkSource(yamlPath{"done"}, r.Done)
	m.checkSource(yamlPath{"total"}, r.Total)
	m.checkSource(yamlPath{"pages"}, r.Pages)
}

func (r *Recipe) checkPaging(m *Mistakes) {
	const maxWidth = 20 // room for any 64-bit number
	for i, c := range r.Counters {
		if c.By != ByPage && c.By != ByOffset && c.By != ByEnd {
			m.add(entry("count", i).key("by"), "count by page, offset or end, such as by: page")
		}
		if c.By == ByEnd && r.Size == (Size{}) {
			m.add(entry("count", i).key("by"), "counting by end needs size, such as size: {value: 20}")
		}
		if c.Width < 0 || c.Width > maxWidth {
			m.add(entry("count", i).key("width"), "width is a number of digits, up to %d", maxWidth)
		}
	}
	for i, c := range r.Carried {
		m.checkCarry(entry("carry", i), c)
	}
	for i, c := range r.Refreshed {
		m.checkCarry(entry("refresh", i), c)
	}
	if r.Size.Value < 0 || r.Size.At != "" && r.Size.Value == 0 {
		m.add(yamlPath{"size", "value"}, "size needs a value above 0")
	}
}

const sourceAdvice = "write $.path, last.path, header.Name, link.next or html.next"

func (m *Mistakes) checkCarry(at yamlPath, c Carry) {
	m.checkSource(at.key("from"), c.From)
	if c.From == "" {
		m.add(at.key("from"), "from is missing, so there is no place in the answer to take the value from; %s", sourceAdvice)
	}
	if !slices.Contains(Conversions, c.As) {
		m.add(at.key("as"), "as: %s is none of %s", c.As, Conversions[1:])
	}
	if c.First != "" && c.First != Omit && c.First != Null {
		m.add(at.key("first"), "first: %s is neither %s nor %s", c.First, Omit, Null)
	}
}

func (m *Mistakes) checkSource(at yamlPath, source Source) {
	kind, name, _ := strings.Cut(string(source), ".")
	switch {
	case source.InLastRecord() || strings.HasPrefix(kind, "$"):
		m.checkPath(at, source.path())
	case kind == "href":
		m.checkSelector(at, name)
	case source != "" && (name == "" || !slices.Contains([]string{"header", "link", "html"}, kind)):
		m.add(at, "%s is no place in an answer; %s", source, sourceAdvice)
	}
}

// checkSelector refuses an invalid selector. It would find no next link, which would look like the end of the list.
func (m *Mistakes) checkSelector(at yamlPath, selector string) {
	if _, err := cascadia.Compile(selector); err != nil {
		m.add(at, "the selector %q cannot be read: %w", selector, err)
	}
}

func (m *Mistakes) checkPath(at yamlPath, path jsonpath.Path) {
	if _, err := path.Compile(); path != "" && err != nil {
		m.add(at, "%w; write it as in $.data.items[0]", err)
	}
}

// checkLeaves builds the first request and a later one, and if either fails, looks for the address that is to blame.
// writtenSession is the session as the person wrote it, without the leaves that Prepare adds.
func (r *Recipe) checkLeaves(m *Mistakes, writtenSession []string) {
	session, later := Session{}, Position{Batch: 1}
	for _, address := range r.Session {
		session[address] = ""
	}
	for range r.Carried {
		later.Carried = append(later.Carried, r.URL)
	}
	_, firstErr := r.Ask(Position{}, session)
	_, laterErr := r.Ask(later, nil)
	if firstErr == nil && laterErr == nil {
		return
	}
	before := len(*m)
	try := func(at yamlPath, address string) {
		if address == "" {
			m.add(at, "say which leaf of the request is meant, such as at: query.page")
		} else if _, err := leaf.Set(r.Request, address, "1"); err != nil {
			m.add(at, "%w; %w", err, ErrNoLeaf)
		}
	}
	for i, c := range r.Counters {
		try(entry("count", i).key("at"), c.At)
	}
	for i, c := range r.Carried {
		try(entry("carry", i).key("at"), c.At)
	}
	for i, c := range r.Refreshed {
		try(entry("refresh", i).key("at"), c.At)
	}
	for i, address := range writtenSession {
		try(entry("session", i), address)
	}
	for _, address := range slices.Sorted(maps.Keys(r.First)) {
		try(yamlPath{"first", address}, address)
	}
	if r.Size.At != "" {
		try(yamlPath{"size", "at"}, r.Size.At)
	}
	if len(*m) == before {
		m.add(nil, "the leaves do not fit one request, as one replaces what holds another; %w", ErrNoLeaf)
	}
}
