package snippet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// This file writes a request as Python expressions: its own bytes, with code where its leaves change.
// The only encoding that it knows is base64. To learn where a leaf is and how it is escaped, it lets package leaf
// write a marker there, and looks at the result.

// A hole is a leaf whose value the script works out.
type hole struct {
	address string
	code    string // a Python expression that gives a str
	digits  bool   // the value is a number, and needs no escaping
}

// requestCode returns the body of the script's function request_for.
func requestCode(r recipe.Recipe) (string, error) {
	var session, position []hole
	for _, address := range r.Session {
		session = append(session, hole{address: address, code: "SESSION[" + literal(address) + "]"})
	}
	for i, carry := range r.Carried {
		position = append(position, hole{address: carry.At, code: fmt.Sprintf("carried[%d]", i)})
	}
	for _, counter := range r.Counters {
		position = append(position, hole{counter.At, counterCode(counter), true})
	}
	notFirst := r.Clone()
	notFirst.First = nil
	for i := range notFirst.Carried {
		notFirst.Carried[i].First = ""
	}
	later, err := returnCode(notFirst, slices.Concat(position, session), 1)
	if err != nil || len(r.Carried)+len(r.First) == 0 {
		return "    " + later, err
	}
	first, err := returnCode(r, session, 2)
	return "    if batch == 0:\n        " + first + "\n    " + later, err
}

func counterCode(c recipe.Counter) string {
	sum := "batch"
	switch {
	case c.By == recipe.ByOffset:
		sum = "offset"
	case c.By == recipe.ByEnd:
		sum = "offset + SIZE"
	case c.Step != 0 && c.Step != 1:
		sum = fmt.Sprintf("%d * batch", c.Step)
	}
	if c.Start != 0 {
		sum = fmt.Sprintf("%d + %s", c.Start, sum)
	}
	if c.Width > 0 {
		return fmt.Sprintf("str(%s).zfill(%d)", sum, c.Width)
	}
	return "str(" + sum + ")"
}

// returnCode returns a statement that returns the recipe's first request, with the holes filled.
func returnCode(r recipe.Recipe, holes []hole, depth int) (string, error) {
	request, err := r.Ask(recipe.Position{}, nil)
	if err != nil {
		return "", err
	}
	var address string
	if at := slices.IndexFunc(holes, func(h hole) bool { return h.address == leaf.URL }); at >= 0 {
		address = holes[at].code // the server sends the whole address, so no leaf in it needs code
		holes = slices.DeleteFunc(holes, func(h hole) bool { return leaf.Within(h.address, leaf.URL) })
	}
	if holes, err = outsideBase64(request, holes); err != nil {
		return "", err
	}
	marked, err := mark(request, holes)
	if err != nil {
		return "", err
	}
	address = cmp.Or(address, marked.code(func(r message.Request) string { return r.URL }))
	body := marked.code(func(r message.Request) string { return r.Body })
	var headers []string
	for _, name := range slices.Sorted(maps.Keys(marked.withMarkers.Headers)) {
		headers = append(headers, literal(name)+": "+marked.code(func(r message.Request) string { return r.Headers[name] }))
	}
	return "return " + block("()", depth, []string{address, block("{}", depth+1, headers), body}), marked.unplaced()
}

// outsideBase64 replaces the holes inside each base64 text with one hole for that text, from the inside out.
func outsideBase64(request message.Request, holes []hole) ([]hole, error) {
	leaves := leaf.Flat(leaf.Of(request))
	for _, packed := range slices.Backward(leaves) {
		decoded := packed.Address + ".base64"
		if len(packed.Inside) != 1 || packed.Inside[0].Address != decoded || !packed.Inside[0].Piece {
			continue
		}
		isInside := func(h hole) bool { return leaf.Within(h.address, decoded) }
		inside := slices.DeleteFunc(slices.Clone(holes), func(h hole) bool { return !isInside(h) })
		if len(inside) == 0 {
			continue
		}
		marked, err := mark(request, inside)
		if err != nil {
			return nil, err
		}
		text := marked.code(func(r message.Request) string { return leaf.Index(leaf.Of(r))[decoded].Value })
		if err := marked.unplaced(); err != nil {
			return nil, err
		}
		encode := "b64encode"
		if strings.ContainsAny(packed.Value, "-_") {
			encode = "urlsafe_b64encode"
		}
		code := fmt.Sprintf("base64.%s(to_bytes(%s)).decode()", encode, text)
		if len(packed.Value)%4 != 0 {
			code += `.rstrip("=")`
		}
		holes = append(slices.DeleteFunc(holes, isInside), hole{address: packed.Address, code: code})
	}
	return holes, nil
}

// A markedRequest is a request with a marker in each of its holes.
type markedRequest struct {
	request, withMarkers message.Request
	holes                []hole
	placed               map[int]bool
}

// marker returns the stand-in for a hole. It is an unlikely number, because no encoding changes digits and
// a JSON value keeps its type.
func marker(i int) string { return strconv.Itoa(7310958264105 + i*11) }

func mark(request message.Request, holes []hole) (f markedRequest, err error) {
	f = markedRequest{request, request, holes, map[int]bool{}}
	for i, h := range holes {
		if f.withMarkers, err = leaf.Set(f.withMarkers, h.address, marker(i)); err != nil {
			return f, err
		}
	}
	return f, nil
}

func (f markedRequest) unplaced() error {
	for i, h := range f.holes {
		if !f.placed[i] {
			return fmt.Errorf("the script cannot write a value into %s", h.address)
		}
	}
	return nil
}

// code returns the expression for one text of the request.
func (f markedRequest) code(textOf func(message.Request) string) string {
	var terms []string
	for rest := textOf(f.withMarkers); ; {
		next, at := -1, len(rest)
		for i := range f.holes {
			if found := strings.Index(rest, marker(i)); found >= 0 && found < at {
				next, at = i, found
			}
		}
		if at > 0 || next < 0 && terms == nil {
			terms = append(terms, literal(rest[:at]))
		}
		if next < 0 {
			return strings.Join(terms, " + ")
		}
		code, ok := f.escaped(next, textOf)
		f.placed[next] = ok
		terms = append(terms, code)
		rest = rest[at+len(marker(next)):]
	}
}

// maxEscapeLayers is as deep as discovery looks into a request.
const maxEscapeLayers = 16

// escaped wraps a hole's code in a call for each layer of encoding around the hole, such as quote(in_json(code)).
// It learns the layers by writing a quotation mark into the hole and undoing its escapes one by one.
// It reports false if it meets an escape that it does not know.
func (f markedRequest) escaped(i int, textOf func(message.Request) string) (string, bool) {
	h, m := f.holes[i], marker(i)
	if h.digits {
		return h.code, true
	}
	probe := func(text string) (before, became string) {
		request, _ := leaf.Set(f.request, h.address, text) // mark has set this leaf
		before, after, _ := strings.Cut(textOf(request), m)
		became, _, _ = strings.Cut(after, m)
		return before, became
	}
	code := h.code
	beforeNumber, _ := probe(m)
	beforeText, quote := probe(m + `"` + m)
	if added := strings.TrimPrefix(beforeText, beforeNumber); added != "" { // the hole is a bare JSON value, which gains quotes if it is text
		code, quote = "json_value("+code+")", added
	}
	const punctuation = "=/:,;@$!*'()[]{}|"
	_, written := probe(m + punctuation + m)
	spared := "" // the punctuation that the site sends unescaped
	for _, r := range written {
		if strings.ContainsRune(punctuation, r) {
			spared += string(r)
		}
	}

	var wrappers []string // from the outside in
	for quote != `"` {
		switch {
		case strings.HasPrefix(quote, "%"):
			quote = strings.NewReplacer("%25", "%", "%22", `"`, "%5C", `\`).Replace(quote)
			wrappers = append(wrappers, "quote(%s, safe="+literal(spared)+")")
		case strings.HasPrefix(quote, `\`):
			quote = strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(quote)
			wrappers = append(wrappers, "in_json(%s)")
		default:
			return code, false
		}
		if len(wrappers) > maxEscapeLayers { // neither replacer undoes this escape
			return code, false
		}
	}
	for _, wrapper := range slices.Backward(wrappers) {
		code = fmt.Sprintf(wrapper, code)
	}
	return code, true
}
