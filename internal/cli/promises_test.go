package cli

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/run/notify"
	"github.com/pagedrain/pagedrain/internal/run/preview"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/scrape/capture"
	"github.com/pagedrain/pagedrain/internal/serve/assistant"
)

var promise = flag.Bool("promise", false, "add what is new to testdata/promised.txt, for good")

const top = "../../"

func TestAllThatWasPromisedIsStillThere(t *testing.T) {
	const listing = top + "testdata/promised.txt"
	promised := strings.FieldsFunc(read(t, listing), func(r rune) bool { return r == '\n' || r == '\r' })
	schema := gjson.Parse(read(t, top+"configs/profile.schema.json"))
	offered := slices.Concat(
		exportsOf(t, "."), exportsOf(t, "browser"), exportsOf(t, "netcapture"), exportsOf(t, "queue"),
		commandsOf(newApp().pagedrainCommand()), commandsOf(newApp().netcaptureCommand(nil)),
		keysOf("profile ", schema, schema), routes(t), migrations(t),
		fieldsIn("report ", reflect.TypeFor[report.Report]()), fieldsIn("status ", reflect.TypeFor[runStatus]()),
		fieldsIn("inspection ", reflect.TypeFor[preview.InspectionJSON]()), fieldsIn("capture ", reflect.TypeFor[capture.JSON]()),
		mcpTools(t),
		fieldsIn("alert ", reflect.TypeFor[notify.Alert]()),
	)
	if *promise { // it only ever adds
		promised = slices.Compact(slices.Sorted(slices.Values(append(promised, offered...))))
		if err := os.WriteFile(listing, []byte(strings.Join(promised, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, line := range promised {
		if !slices.Contains(offered, line) {
			t.Errorf("this was promised, and is gone or changed: %s", line)
		}
	}
	for _, line := range offered {
		if !slices.Contains(promised, line) {
			t.Errorf("this is new; if it is to stay for good, run the test with -promise: %s", line)
		}
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func exportsOf(t *testing.T, pkg string) (lines []string) {
	paths, _ := filepath.Glob(top + pkg + "/*.go")
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.FileExports(file)
		ast.Inspect(file, func(node ast.Node) bool {
			declared := declaredBy(node)
			for _, line := range declared {
				lines = append(lines, "go "+file.Name.Name+"."+line)
			}
			_, isFunction := node.(*ast.FuncDecl)
			return len(declared) == 0 && !isFunction
		})
	}
	return lines
}

func declaredBy(node ast.Node) (lines []string) {
	switch n := node.(type) {
	case *ast.FuncDecl:
		if n.Recv == nil {
			return []string{n.Name.Name + " " + typeOf(n.Type)}
		} else if receiver := typeOf(n.Recv.List[0].Type); ast.IsExported(strings.TrimPrefix(receiver, "*")) {
			return []string{"(" + receiver + ")." + n.Name.Name + " " + typeOf(n.Type)}
		}
	case *ast.ValueSpec:
		for _, name := range n.Names {
			lines = append(lines, name.Name)
		}
	case *ast.TypeSpec:
		if _, isOpaque := n.Type.(*ast.SelectorExpr); isOpaque && !n.Assign.IsValid() { // such as an internal type, with other methods
			return []string{n.Name.Name + " struct"}
		}
		structure, is := n.Type.(*ast.StructType)
		if !is {
			return []string{n.Name.Name + " " + typeOf(n.Type)}
		}
		lines = []string{n.Name.Name + " struct"}
		for _, field := range structure.Fields.List {
			for _, name := range field.Names {
				lines = append(lines, n.Name.Name+"."+name.Name+" "+typeOf(field.Type))
			}
		}
	}
	return lines
}

// typeOf spells a type without the names of parameters, which no caller depends on.
func typeOf(expression ast.Expr) string {
	ast.Inspect(expression, func(node ast.Node) bool {
		if list, is := node.(*ast.FieldList); is {
			var unnamed []*ast.Field
			for _, field := range list.List {
				unnamed = append(unnamed, slices.Repeat([]*ast.Field{{Type: field.Type}}, max(len(field.Names), 1))...)
			}
			list.List = unnamed
		}
		return true
	})
	return types.ExprString(expression)
}

func commandsOf(command *cobra.Command) []string {
	name := "command " + command.CommandPath()
	lines := []string{name}
	command.InitDefaultVersionFlag()
	command.LocalFlags().VisitAll(func(f *pflag.Flag) {
		lines = append(lines, name+" --"+f.Name)
		if f.Shorthand != "" {
			lines = append(lines, name+" -"+f.Shorthand)
		}
		if w, has := f.Value.(completableFlag); has {
			for _, word := range w.words {
				lines = append(lines, name+" --"+f.Name+" "+word)
			}
		}
	})
	for _, sub := range command.Commands() {
		lines = append(lines, commandsOf(sub)...)
	}
	return lines
}

// keysOf goes by the profiles' schema, which a test of that package holds to the parser.
func keysOf(path string, form, schema gjson.Result) (lines []string) {
	if name, refers := strings.CutPrefix(form.Get("$ref").Str, "#/$defs/"); refers {
		lines = keysOf(path, schema.Get("$defs."+name), schema)
	}
	for _, word := range form.Get("enum").Array() {
		lines = append(lines, strings.TrimSuffix(path, ".")+": "+word.String())
	}
	for name, inner := range form.Get("properties").Map() {
		lines = append(append(lines, path+name), keysOf(path+name+".", inner, schema)...)
	}
	for _, other := range slices.Concat(form.Get("anyOf").Array(), form.Get("oneOf").Array(), form.Get("allOf").Array(), form.Get("items").Array()) {
		lines = append(lines, keysOf(path, other, schema)...)
	}
	if entry := form.Get("additionalProperties"); entry.IsObject() {
		lines = append(lines, keysOf(path+"*.", entry, schema)...)
	}
	return lines
}

func fieldsIn(path string, of reflect.Type) (lines []string) {
	for of.Kind() == reflect.Pointer || of.Kind() == reflect.Slice {
		of = of.Elem()
	}
	if of.Kind() != reflect.Struct {
		return nil
	}
	for field := range of.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case field.Tag.Get("yaml") == "-": // a part of a recipe that is stored, and never printed
		case name == "" && field.Anonymous:
			lines = append(lines, fieldsIn(path, field.Type)...)
		case name != "" && name != "-":
			lines = append(append(lines, path+name), fieldsIn(path+name+".", field.Type)...)
		}
	}
	return lines
}

// mcpTools lists each tool with the keys of its arguments and of its result.
func mcpTools(t *testing.T) (lines []string) {
	text, err := json.Marshal(assistant.Tools())
	if err != nil {
		t.Fatal(err)
	}
	for _, tool := range gjson.ParseBytes(text).Array() {
		name, input, output := "tool "+tool.Get("name").Str, tool.Get("inputSchema"), tool.Get("outputSchema")
		lines = slices.Concat(lines, []string{name}, keysOf(name+" takes ", input, input), keysOf(name+" gives ", output, output))
	}
	return lines
}

func routes(t *testing.T) (lines []string) {
	for path, methods := range gjson.Get(read(t, top+"internal/serve/web/openapi.json"), "paths").Map() {
		for method, operation := range methods.Map() {
			if operation.Get("responses").Exists() {
				lines = append(lines, "route "+strings.ToUpper(method)+" "+path)
			}
		}
	}
	return lines
}

// migrations are listed with their hashes, as a released one must never be edited.
func migrations(t *testing.T) (lines []string) {
	for _, owner := range []string{"queue", "internal/store/database"} {
		paths, _ := filepath.Glob(top + owner + "/migrations/*.sql")
		for _, path := range paths {
			text := strings.ReplaceAll(read(t, path), "\r\n", "\n")
			lines = append(lines, fmt.Sprintf("migration %s %.8x", filepath.Base(path), sha256.Sum256([]byte(text))))
		}
	}
	return lines
}

func TestEveryCommandHasAnExample(t *testing.T) {
	root := newApp().pagedrainCommand()
	for _, command := range append(root.Commands(), root, newApp().netcaptureCommand(nil)) {
		if !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("the help of %s has no example of it", command.CommandPath())
		}
	}
}
