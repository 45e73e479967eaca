package cli

import (
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/run/report"
)

func TestTheReferenceHasEveryCommandFlagAndReportField(t *testing.T) {
	paths, _ := filepath.Glob(top + "docs/reference/*.md")
	var pages string
	for _, path := range paths {
		pages += read(t, path)
	}
	var documented []string // the words that stand in `code`
	for _, code := range regexp.MustCompile("`[^`\n]+`").FindAllString(pages, -1) {
		documented = append(documented, regexp.MustCompile(`[\w-]+`).FindAllString(code, -1)...)
	}
	for _, line := range slices.Concat(
		commandsOf(newApp().pagedrainCommand()), commandsOf(newApp().netcaptureCommand(nil)),
		fieldsIn("report ", reflect.TypeFor[report.Report]()),
	) {
		name := line[strings.LastIndexAny(line, " .")+1:] // "--delay" of "command pagedrain run --delay"
		if !slices.Contains(documented, name) {
			t.Errorf("the reference lacks the %s", line)
		}
	}
}
