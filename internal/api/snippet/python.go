package snippet

import (
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

//go:embed python/*.py
var parts embed.FS

// Python returns a script that prints the list's records as JSON Lines. It needs Python 3.8 and requests.
// For a recipe that the script could not follow, the error says what is in the way.
func Python(list List) (string, error) {
	r, err := list.sendable()
	if err == nil {
		err = cmp.Or(checkKnown(r), checkReadable(r, list.Sample))
	}
	if err == nil && payload.IsPartial(list.Sample) {
		err = errors.New("the script cannot take the HTML out of a partial response")
	}
	if err != nil {
		return "", err
	}
	s := &script{list: list, recipe: r}
	if r.Cards != nil {
		s.cards = planCards(list)
	}
	s.add("head")
	s.line("\nSHORTFALL = %s  # what this script leaves out", literal(s.cards.shortfall()))
	if err := s.settings(); err != nil {
		return "", err
	}
	request, err := requestCode(r)
	if err != nil {
		return "", err
	}
	s.line("\n\ndef request_for(batch, offset, carried):")
	s.line(`    """The address, headers and body that ask for a batch. Batches and offsets count from 0."""`)
	s.line("%s", request)
	for _, name := range s.partsNeeded() {
		s.line("\n")
		s.add(name)
	}
	s.line("\n\nif __name__ == \"__main__\":\n    main()")
	return s.text.String(), nil
}

// knownKeys are the keys of a recipe that the script implements. A recipe with any other key is refused.
var knownKeys = strings.Fields(`method url headers body session refreshed counters carried first size records keyed order except
	unwrap columns cards base more done total pages`)

func checkKnown(r recipe.Recipe) error {
	var keys map[string]json.RawMessage
	text, _ := json.Marshal(r) // a recipe is plain data
	if err := json.Unmarshal(text, &keys); err != nil {
		return err
	}
	for key := range keys {
		if !slices.Contains(knownKeys, key) {
			return fmt.Errorf("the script cannot follow the recipe's %s", key)
		}
	}
	for _, c := range slices.Concat(r.Carried, r.Refreshed) {
		if !slices.Contains([]recipe.Conversion{"", "unix", "unix_ms", "minus_one", "plus_one"}, c.As) {
			return fmt.Errorf("the script cannot convert %s as %s", c.From, c.As)
		}
		if strings.HasPrefix(string(c.From), "series.") {
			return fmt.Errorf("the script cannot choose the link %s", c.From)
		}
		if selector, isLink := strings.CutPrefix(string(c.From), "href."); isLink && !scriptKnows(selector) {
			return fmt.Errorf("the script cannot follow the selector %s", selector)
		}
	}
	if r.Cards != nil && !scriptKnows(r.Cards.Card) {
		return fmt.Errorf("the script cannot follow the selector %s", r.Cards.Card)
	}
	if r.Cards != nil && (r.Cards.ReadsSiblings() || r.Cards.Group != "") {
		return errors.New("the script cannot read the parts of a record that stand outside its card")
	}
	return nil
}

func checkReadable(r recipe.Recipe, sample message.Response) error {
	if r.Records.HasAnyKey() {
		return fmt.Errorf("the script cannot follow the varying key in %s", r.Records)
	}
	if encoding := payload.EncodingAt(r.Records, sample); r.Records != "" && encoding != "" {
		return fmt.Errorf("the script cannot read records that are sent in %s", encoding)
	}
	return nil
}

// A script is a Python program that is being written.
type script struct {
	list   List
	recipe recipe.Recipe
	cards  cardPlan // zero unless the records are cards
	text   strings.Builder
}

func (s *script) line(format string, args ...any) { fmt.Fprintf(&s.text, format+"\n", args...) }

func (s *script) add(part string) {
	text, _ := parts.ReadFile("python/" + part + ".py") // it is embedded
	s.text.Write(text)
}

func (s *script) settings() error {
	r := s.recipe
	var session []string
	for _, address := range slices.Sorted(slices.Values(r.Session)) {
		value, known := s.list.Session[address]
		if !known {
			value = secret.Placeholder
		}
		session = append(session, literal(address)+": "+literal(value))
	}
	s.line("\n# The cookies and tokens that the site wants. Fill in each %s, or run netcapture with --secrets.", secret.Placeholder)
	s.line("SESSION = %s", block("{}", 0, session))
	s.line("PLACEHOLDER = %s", literal(secret.Placeholder))
	s.line("DELAY = %g  # seconds between two requests", s.list.Delay.Seconds())
	s.line("PROVED = %s  # whether a replay brought the records that the browser got", boolean(s.list.Proved))
	s.line("GAP = %s  # why records may be missing", literal(s.list.Gap))

	s.line("\nMETHOD = %s", literal(r.Method))
	s.line("PAGED = %s", boolean(r.Paged()))
	s.line("COUNTED = %s  # whether a number in the request says where in the list it is", boolean(len(r.Counters) > 0))
	s.line("SIZE = %d  # records in a batch", r.Size.Value)
	s.line("CARRIED = %s  # from each answer into the next request", carriesCode(r.Carried))
	s.line("REFRESHED = %s  # from each answer into the session", carriesCode(r.Refreshed))
	s.line("MORE, DONE = %s, %s  # where an answer says whether the list goes on", literal(r.More), literal(r.Done))
	s.line("TOTAL, PAGES = %s, %s  # where it says how long the list is", literal(r.Total), literal(r.Pages))
	if r.CarriesFrom(recipe.HTMLNext) {
		link, err := learnLink(r.Reading, s.list.Sample)
		if err != nil {
			return err
		}
		s.line("NEXT_LINK = %s", link.code())
	}
	stated := 0
	if batch, err := r.Read(recipe.Position{}, s.list.Sample); err == nil && r.Total == "" {
		stated = batch.Extent.Records
	}
	s.line("STATED = %d  # records, by the page's own words when this script was written", stated)
	s.readingSettings()
	return nil
}

func (s *script) readingSettings() {
	r := s.recipe
	s.line("\nRECORDS = %s  # where the records are", literal(r.Records))
	s.line("KEY = %s  # what tells them apart", literals(s.list.Key))
	s.line("BASE = %s  # the page that links in an answer start from", literal(r.Base))
	if r.Cards == nil {
		s.line("KEYED, ORDER = %s, %s  # records by id, and the order of those ids", boolean(r.Keyed), literal(r.Order))
		s.line("UNWRAP, EXCEPT = %s, %s  # the record inside an element; what marks an element as none", literal(r.Unwrap), literal(r.Except))
		s.line("COLUMNS = %s  # names for the cells of rows", literals(r.Columns))
		return
	}
	s.cardSettings()
}

func carriesCode(carries []recipe.Carry) string {
	var items []string
	for _, c := range carries {
		items = append(items, fmt.Sprintf("Carry(%s, %s, %s, %s)", literal(c.At), literal(c.From), literal(c.Part), literal(c.As)))
	}
	return block("[]", 0, items)
}

var reactRow = regexp.MustCompile(`^\s*[0-9a-f]{0,8}:`)

// partsNeeded returns the files that this recipe needs, so that the script has no code for other kinds of site.
func (s *script) partsNeeded() []string {
	r, sample := s.recipe, s.list.Sample.Text()
	isHTML := strings.HasPrefix(strings.TrimSpace(sample), "<")
	carries := slices.Concat(r.Carried, r.Refreshed)
	needed := map[string]bool{
		"cards": r.Cards != nil, "objects": r.Cards == nil,
		"data_html": isHTML, "data_react": reactRow.MatchString(sample), "data_json": !isHTML && !reactRow.MatchString(sample),
		"markup": isHTML || r.Cards != nil || r.Base != "" || slices.ContainsFunc(carries, func(c recipe.Carry) bool {
			return strings.HasPrefix(string(c.From), "html.") || strings.HasPrefix(string(c.From), "href.")
		}),
		"convert": slices.ContainsFunc(carries, func(c recipe.Carry) bool { return c.Part != "" || c.As != "" }),
	}
	maps.DeleteFunc(needed, func(_ string, isNeeded bool) bool { return !isNeeded })
	return append([]string{"loop", "client", "answer"}, slices.Sorted(maps.Keys(needed))...)
}
