package pagedrain_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

const module = "github.com/pagedrain/pagedrain"

// dependencies returns the import paths of this package and of all that it imports.
func dependencies(t *testing.T) []string {
	t.Helper()
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	paths := strings.Fields(string(listed))
	if !slices.Contains(paths, module+"/queue") {
		t.Fatalf("go list gave %q", paths)
	}
	return paths
}

func TestImportingThePackagePullsInNoDaemonAndNoCommandLine(t *testing.T) {
	unwanted := []string{
		module + "/internal/cli", module + "/internal/serve", "go.temporal.io", "github.com/spf13/cobra", "github.com/spf13/pflag",
		"github.com/spf13/viper", "github.com/prometheus", "github.com/modelcontextprotocol",
	}
	for _, path := range dependencies(t) {
		if slices.ContainsFunc(unwanted, func(prefix string) bool { return strings.HasPrefix(path, prefix) }) {
			t.Errorf("the package imports %s", path)
		}
	}
}

// Any text in these packages may reach a caller. Package hint tests that each of its phrases has a wording for Go.
func TestNoTextThatCanReachACallerNamesAFlag(t *testing.T) {
	exempt := []string{
		"internal/explain/hint/phrases.go",
		"internal/system/process/chrome_linux.go", // Chrome's own flags
		"internal/profile/guard_secrets.go",       // only the daemon has a guard
	}
	for _, path := range dependencies(t) {
		folder, isOurs := strings.CutPrefix(path, module)
		if !isOurs {
			continue
		}
		files, _ := filepath.Glob("." + folder + "/*.go")
		for _, name := range files {
			if !strings.HasSuffix(name, "_test.go") && !slices.Contains(exempt, filepath.ToSlash(name)) {
				reportFlagsIn(t, name)
			}
		}
	}
}

func reportFlagsIn(t *testing.T, name string) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	for node := range ast.Preorder(file) {
		if literal, is := node.(*ast.BasicLit); is && literal.Kind == token.STRING {
			if text, _ := strconv.Unquote(literal.Value); hint.NamesFlag(text) {
				t.Errorf("%s: %s names a flag; take it from the phrases of package hint", positions.Position(literal.Pos()), literal.Value)
			}
		}
	}
}
