package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/store/export"
)

func databaseFlag(command *cobra.Command, path *string) {
	command.Flags().StringVar(path, "db", "pagedrain.db", "a SQLite `file`, a postgres:// address, or :memory:")
}

func reportFlag(command *cobra.Command, path *string) {
	command.Flags().StringVar(path, "report", "", "write a report to this `file`, one JSON object for each site")
}

func checkReport(path string) error {
	if path == "" || path == "-" {
		return nil
	}
	return usage(hint.Wrap(export.CheckWritable(path), "give --report a file in a folder that you can write to"))
}

// refuseOverwrite returns a usage error if an output would replace an input, such as the database or a profile.
func refuseOverwrite(inputs []string, outputs ...string) error {
	for _, output := range outputs {
		for _, path := range inputs {
			if output != "" && isSameFile(output, path) {
				return usage(hint.Wrap(fmt.Errorf("writing to %s would destroy %s, which this command reads", output, path), "write to another file"))
			}
		}
	}
	return nil
}

// refuseSameOutput returns a usage error if the records and the report would replace each other.
func refuseSameOutput(output, report string) error {
	if output == "" || output == "-" || !isSameFile(output, report) {
		return nil
	}
	if info, err := os.Stat(output); err == nil && !info.Mode().IsRegular() {
		return nil // such as /dev/null
	}
	return usage(hint.Wrap(fmt.Errorf("the records and the report would both be written to %s", output), "give --report another file, such as report.json"))
}

// isSameFile reports whether two paths name one file, which need not exist yet.
func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}
	folderA, errA := os.Stat(filepath.Dir(a))
	folderB, errB := os.Stat(filepath.Dir(b))
	return filepath.Base(a) == filepath.Base(b) && errA == nil && errB == nil && os.SameFile(folderA, folderB)
}

func forceFlag(command *cobra.Command, force *bool) {
	command.Flags().BoolVar(force, "force", false, "publish this once, whatever the gate says")
}

// argCount checks the number of a command's arguments. maxArgs is -1 for any number, and what describes them in the error.
func argCount(minArgs, maxArgs int, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < minArgs || maxArgs >= 0 && len(args) > maxArgs {
			return fmt.Errorf("%s takes %s", command.Name(), what)
		}
		return nil
	}
}
