package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/spf13/viper"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

// commonFlags are those of every command.
type commonFlags struct {
	verbose, quiet    bool
	logFormat, config string
}

func (c *commonFlags) register(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.BoolVarP(&c.verbose, "verbose", "v", false, "log each batch")
	flags.BoolVarP(&c.quiet, "quiet", "q", false, "say nothing unless something goes wrong")
	flags.Var(oneOf(&c.logFormat, "text", "json"), "log-format", "text or json")
	flags.StringVar(&c.config, "config", "", "read settings from this YAML, TOML or JSON `file`")
}

// applySettings gives each flag that was not set its value from the environment, else from the settings file.
// It goes through the flag's own parser, as viper takes "abc" for 0. The flag is not marked as changed,
// so that a profile can still outrank it.
func (c *commonFlags) applySettings(command *cobra.Command) error {
	settings := viper.New()
	settings.SetEnvPrefix("PAGEDRAIN")
	settings.SetEnvKeyReplacer(strings.NewReplacer("-", "_"))
	settings.AutomaticEnv()
	if c.config == "" {
		c.config = settings.GetString("config")
	}
	var problems []error
	if c.config != "" {
		if err := readSettings(settings, c.config); err != nil {
			return hint.Wrap(fmt.Errorf("reading the settings in %s: %w", c.config, err), "--config takes a .yaml, .toml or .json file")
		}
		for _, key := range settings.AllKeys() {
			if !hasFlag(command.Root(), key) {
				problems = append(problems, fmt.Errorf("%s: there is no setting %s", c.config, key))
			}
		}
	}
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed || !settings.IsSet(flag.Name) || flag.Name == "help" || flag.Name == "version" {
			return
		}
		values := []string{settings.GetString(flag.Name)}
		if _, isList := settings.Get(flag.Name).([]any); isList {
			values = settings.GetStringSlice(flag.Name)
		}
		for _, value := range values {
			if err := flag.Value.Set(value); err != nil {
				problems = append(problems, fmt.Errorf("the setting %s: %w", flag.Name, err))
			}
		}
	})
	return hint.Wrap(errors.Join(problems...), "a setting is named as its flag is: max-pages in the file, PAGEDRAIN_MAX_PAGES in the environment")
}

// maxSettingsBytes is far more than all the flags need. The limit is for a wrong file, such as a database.
const maxSettingsBytes = 1 << 20

func readSettings(settings *viper.Viper, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, maxSettingsBytes+1))
	if err != nil {
		return err
	}
	if len(text) > maxSettingsBytes {
		return fmt.Errorf("the file is larger than %d MiB, the limit for settings", maxSettingsBytes>>20)
	}
	settings.SetConfigType(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	return settings.ReadConfig(bytes.NewReader(text))
}

func hasFlag(command *cobra.Command, name string) bool {
	return command.Flag(name) != nil || slices.ContainsFunc(command.Commands(), func(sub *cobra.Command) bool { return hasFlag(sub, name) })
}
