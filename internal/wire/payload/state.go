package payload

import (
	"encoding/base64"
	"regexp"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

const (
	nuxtScriptID = "__NUXT_DATA__"
	// maxScriptSize bounds the memory for a script's syntax tree, which is some fifty times that of its text.
	maxScriptSize = 4 << 20
)

// mayHoldData matches what stateIn can find records in. It spares parsing most scripts.
var mayHoldData = regexp.MustCompile(`\[\s*\{|JSON\.parse\(|__next_f|\.enqueue\(|__sveltekit|__NUXT__`)

// stateIn returns the data in a page's scripts that is not plain JSON, as one object. No script is run.
//
//	next          the props that Next.js hands to the page's components; see [propsIn]
//	nuxt          Nuxt's payload
//	reactRouter   the loaders' data of React Router or Remix
//	any other     a literal or a JSON.parse, by the variable that it is assigned to or the function that it is passed to
//
// A value that cannot be read whole is left out, and so is one that plainJSON has under the same name.
func stateIn(elements []inlineScript, plainJSON gjson.Result) string {
	finder := &stateFinder{evaluator: evaluator{promised: promises{}}}
	size, values := 0, 0
	for _, element := range elements {
		size += len(element.source)
		switch {
		case element.isJSON && element.id == nuxtScriptID:
			finder.note("nuxt", readDevalue(gjson.Parse(element.source), nil))
		case !element.isJSON && len(element.source) <= maxScriptSize && mayHoldData.MatchString(element.source):
			if values += countValues(element.source); values > maxValues {
				return "{}" // the data of the scripts so far may be only the start of a list
			}
			if tree, err := js.Parse(parse.NewInputString(element.source), js.Options{}); err == nil {
				js.Walk(finder, tree)
			}
		}
	}
	finder.note("next", propsIn(finder.flight.String()))
	if loaded, err := readTurbo2(finder.turboStream.String()); err == nil {
		finder.note("reactRouter", loaded)
	}
	var state namedValues
	o := &output{budget: size + maxExpansion} // one budget for all, as a page may have any number of values
	plain := plainJSON.Get("@ugly").Map()
	for _, found := range finder.found {
		o.out, o.err = o.out[:0], nil
		if found.value.writeTo(o); o.err == nil && string(o.out) != plain[found.name].Raw {
			state.add(found.name, string(o.out))
		}
	}
	return state.String()
}

// A stateFinder visits the syntax trees of a page's scripts.
type stateFinder struct {
	evaluator
	found []namedDatum
	level int // in the tree
	// These frameworks send one text in many pieces, each in a script of its own.
	flight, turboStream strings.Builder
}

// note keeps a value if it is an array or object with members, and reports whether it is.
func (f *stateFinder) note(name string, value *datum) bool {
	isData := name != "" && value != nil && len(value.members) > 0
	if isData {
		f.found = append(f.found, namedDatum{name, value})
	}
	return isData
}

// Enter implements [js.IVisitor].
func (f *stateFinder) Enter(node js.INode) js.IVisitor {
	isTaken := false
	switch node := node.(type) {
	case *js.BindingElement:
		if variable, ok := node.Binding.(*js.Var); ok {
			isTaken = f.note(string(variable.Data), f.evaluate(node.Default))
		}
	case *js.BinaryExpr:
		isTaken = node.Op == js.EqToken && f.note(lastName(node.X), f.evaluate(node.Y))
	case *js.CallExpr:
		isTaken = f.takeCall(node)
	}
	// The parser sets no limit to a chain such as a+b+c, each link of which is a level.
	if isTaken || f.level > jsonpath.MaxDepth {
		return nil
	}
	f.level++
	return f
}

// Exit implements [js.IVisitor].
func (f *stateFinder) Exit(js.INode) { f.level-- }

// takeCall takes the data among a call's arguments, and reports whether it was a framework's, which has nothing else.
func (f *stateFinder) takeCall(call *js.CallExpr) bool {
	receiver, method := splitMember(call.X)
	arguments := f.evaluateAll(call.Args)
	switch {
	case len(arguments) == 0:
		return false
	case receiver == "__next_f" && method == "push":
		f.flight.WriteString(flightPiece(arguments[0]))
	case receiver == "streamController" && method == "enqueue" && arguments[0] != nil:
		f.turboStream.WriteString(arguments[0].text())
	case isSvelteKitGlobal(receiver) && method == "resolve":
		f.settleSvelteKit(call, arguments[0])
	default:
		for _, argument := range arguments {
			f.note(method, argument)
		}
		return false
	}
	return true
}

// flightPiece returns the text in what Next.js pushes: [1, text], or [3, base64] for a piece that is not UTF-8.
func flightPiece(pushed *datum) string {
	if pushed == nil || len(pushed.members) != 2 {
		return ""
	}
	switch content := pushed.members[1].text(); pushed.members[0].raw {
	case "1":
		return content
	case "3":
		decoded, _ := base64.StdEncoding.DecodeString(content) // a damaged piece leaves a damaged row, which is refused
		return string(decoded)
	}
	return ""
}

func isSvelteKitGlobal(name string) bool { return strings.HasPrefix(name, "__sveltekit") }

// settleSvelteKit reads resolve(id, () => [value]), or resolve({id, data}) of older versions. A promise that has
// failed, or whose value cannot be read, becomes a rejection, so that the rest of the page's data can still be used.
func (f *stateFinder) settleSvelteKit(call *js.CallExpr, first *datum) {
	if first == nil {
		return
	}
	id, value := first.get("id"), first.get("data")
	if function, ok := call.Args.List[len(call.Args.List)-1].Value.(*js.ArrowFunc); ok {
		id = first
		if outcome := f.run(js.Params{}, function.Body, nil); outcome != nil && len(outcome.members) == 1 {
			value = outcome.members[0]
		}
	}
	if value == nil {
		value = newRejection()
	}
	if id != nil {
		*f.promised.byID(id.raw) = *newAlias(value)
	}
}
