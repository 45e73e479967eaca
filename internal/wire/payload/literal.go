package payload

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"
	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

// An evaluator gives the value of a script's expression that only spells out data. Any other expression is unknown,
// which is nil. An object may lack its unknown members, as settings have callbacks beside their data. Inside an array
// nothing may be unknown, or a list would lose records or fields unnoticed.
type evaluator struct {
	promised  promises
	variables map[string]*datum // of the function that is being run
	arrays    int               // how many lie around the expression
	depth     int
	work      int // that the uses of variables have cost, in bytes
}

// maxLiteralDepth is far beyond real data. It bounds the work on calls inside calls, each of which is tried in turn.
const maxLiteralDepth = 100

func (e *evaluator) evaluate(expression js.IExpr) *datum {
	if e.depth >= maxLiteralDepth {
		return nil
	}
	e.depth++
	defer func() { e.depth-- }()
	switch x := expression.(type) {
	case *js.GroupExpr:
		return e.evaluate(x.X)
	case *js.LiteralExpr:
		return literalValue(*x)
	case *js.TemplateExpr:
		if x.Tag == nil && len(x.List) == 0 {
			return newText(unquote(string(x.Tail)))
		}
	case *js.Var:
		if name := string(x.Data); name != "undefined" && name != "NaN" && name != "Infinity" {
			return e.use(name)
		}
		return newNull()
	case *js.UnaryExpr:
		return unary(x.Op, e.evaluate(x.X))
	case *js.ArrayExpr:
		return e.array(x)
	case *js.ObjectExpr:
		return e.object(x)
	case *js.NewExpr:
		if x.Args == nil {
			return construct(lastName(x.X), nil)
		}
		return construct(lastName(x.X), e.evaluateAll(*x.Args))
	case *js.CallExpr:
		return e.call(x)
	}
	return nil
}

// use returns a variable's value, or nil once too much work is done. A short script can have a large value copied
// any number of times, as in [new Map(a), new Map(a), …].
func (e *evaluator) use(name string) *datum {
	value := e.variables[name]
	if value == nil {
		return nil
	}
	if e.work += len(value.raw) + referenceCost*len(value.members); e.work > maxExpansion {
		return nil
	}
	return value
}

func (e *evaluator) evaluateAll(arguments js.Args) []*datum {
	values := make([]*datum, len(arguments.List))
	for i, argument := range arguments.List {
		if !argument.Rest {
			values[i] = e.evaluate(argument.Value)
		}
	}
	return values
}

func literalValue(literal js.LiteralExpr) *datum {
	text := string(literal.Data)
	switch {
	case literal.TokenType == js.StringToken:
		return newText(unquote(text))
	case jsonpath.Valid(text): // true, false, null and most numbers
		return newScalar(text)
	case js.IsNumeric(literal.TokenType) && strings.HasSuffix(text, "n"): // a BigInt
		return newText(strings.TrimSuffix(text, "n"))
	case literal.TokenType == js.DecimalToken: // such as .5
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return newNumber(number)
		}
	}
	return nil
}

// unary knows negative numbers, and what minifiers write for true, false and undefined: !0, !1 and void 0.
func unary(operator js.TokenType, operand *datum) *datum {
	switch {
	case operand == nil:
	case operator == js.VoidToken:
		return newNull()
	case operator == js.NotToken && (operand.raw == "0" || operand.raw == "1"):
		return newScalar(strconv.FormatBool(operand.raw == "0"))
	case operator == js.NegToken && gjson.Valid("-"+operand.raw):
		return newScalar("-" + operand.raw)
	}
	return nil
}

func (e *evaluator) array(x *js.ArrayExpr) *datum {
	e.arrays++
	defer func() { e.arrays-- }()
	result := newArray()
	for _, element := range x.List {
		value := newNull() // for a hole, as in [,1]
		if element.Value != nil {
			value = e.evaluate(element.Value)
		}
		if value == nil || element.Spread {
			return nil
		}
		result.members = append(result.members, value)
	}
	return result
}

func (e *evaluator) object(x *js.ObjectExpr) *datum {
	result := newObject()
	for _, property := range x.List {
		var value *datum
		if property.Name != nil && !property.Name.IsComputed() {
			value = e.evaluate(property.Value)
		}
		switch {
		case value == nil && e.arrays > 0:
			return nil
		case value == nil && property.Name != nil && mayBeList(property.Value):
			// A list that is merely missing would pass for an empty one.
			result.add(nameOf(property.Name.Literal), newObject(newText("error"), newText("it takes a script to compute")))
		case value != nil && !property.Name.IsIdent([]byte("__proto__")):
			result.add(nameOf(property.Name.Literal), value)
		}
	}
	return result
}

func mayBeList(expression js.IExpr) bool {
	switch ungrouped(expression).(type) {
	case *js.ArrayExpr, *js.CallExpr:
		return true
	}
	return false
}

// construct gives the value of new Date(…) and the like.
func construct(class string, arguments []*datum) *datum {
	if len(arguments) != 1 || arguments[0] == nil {
		return nil
	}
	switch argument := arguments[0]; {
	case class == "Map":
		return newMap(argument)
	case class == "Date" && argument.kind == scalar && !strings.HasPrefix(argument.raw, `"`):
		return newDateFromMillis(argument.raw)
	case class == "Date", class == "Set", class == "URL":
		return argument
	}
	return nil
}

func (e *evaluator) call(x *js.CallExpr) *datum {
	arguments := e.evaluateAll(x.Args)
	if slices.Contains(arguments, nil) {
		return nil
	}
	switch function := ungrouped(x.X).(type) {
	case *js.FuncDecl:
		return e.run(function.Params, function.Body, arguments)
	case *js.ArrowFunc:
		return e.run(function.Params, function.Body, arguments)
	}
	if len(arguments) == 0 {
		return nil
	}
	switch receiver, method := splitMember(x.X); {
	case receiver == "JSON" && method == "parse":
		if text := arguments[0].text(); jsonpath.Valid(text) {
			return newAlias(newScalar(text))
		}
	case receiver == "Object" && method == "create":
		return newObject()
	case receiver == "" && method == "Array" && len(arguments) == 1 && gjson.Parse(arguments[0].raw).Type == gjson.Number:
		return newArray() // the assignments that follow give it its length
	case isSvelteKitGlobal(receiver) && method == "defer":
		return newAlias(e.promised.byID(arguments[0].raw))
	}
	return nil
}

// run evaluates a function that is called where it is written. That is how devalue and Nuxt 2 spell a value that occurs
// more than once: (function(a){a.name="Tea";return [{kind:a},{kind:a}]}({})).
func (e *evaluator) run(parameters js.Params, body js.BlockStmt, arguments []*datum) *datum {
	outer := e.variables
	defer func() { e.variables = outer }()
	e.variables = map[string]*datum{}
	for i, parameter := range parameters.List[:min(len(parameters.List), len(arguments))] {
		e.bind(parameter, arguments[i])
	}
	for _, statement := range body.List {
		switch statement := statement.(type) {
		case *js.ReturnStmt:
			if value := e.evaluate(statement.Value); e.work <= maxExpansion { // or else the value may lack members
				return value
			}
		case *js.VarDecl:
			for _, declared := range statement.List {
				e.bind(declared, e.evaluate(declared.Default))
			}
			continue
		case *js.ExprStmt:
			if e.assign(statement.Value) {
				continue
			}
		}
		return nil
	}
	return nil
}

func (e *evaluator) bind(declared js.BindingElement, value *datum) {
	if variable, ok := declared.Binding.(*js.Var); ok {
		e.variables[string(variable.Data)] = value
	}
}

// assign carries out a.key=value or a[index]=value on a variable, and reports whether the expression was that.
func (e *evaluator) assign(expression js.IExpr) bool {
	assignment, ok := expression.(*js.BinaryExpr)
	if !ok || assignment.Op != js.EqToken {
		return false
	}
	receiver, key := splitMember(assignment.X)
	target, value := e.variables[receiver], e.evaluate(assignment.Y)
	switch {
	case target == nil || value == nil || key == "":
		return false
	case target.kind == object:
		target.add(key, value)
	case target.kind == array && key == strconv.Itoa(len(target.members)):
		target.members = append(target.members, value)
	default:
		return false
	}
	return true
}
