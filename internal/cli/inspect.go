package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/net/fetch"
	"github.com/pagedrain/pagedrain/internal/net/pace"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
	"github.com/pagedrain/pagedrain/internal/system/term"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

func (a *app) inspectCommand() *cobra.Command {
	var f visitFlags
	var base string
	var asJSON bool
	command := &cobra.Command{
		Use:   "inspect URL|PROFILE|FILE.html",
		Short: "Show what would be taken from a page, and store nothing",
		Long:  "Show the card, its fields, the first rows and the way to the next batch. A saved page needs no network and no Chrome.",
		Example: `  pagedrain inspect https://shop.example/catalog
  pagedrain inspect saved.html --base-url https://shop.example/catalog --json`,
		Args:              needs(1, 1, "one address, profile or saved page"),
		ValidArgsFunction: filesEndingIn("yaml", "yml", "html", "htm"),
		RunE: func(command *cobra.Command, args []string) error {
			var sample discover.Sample
			var err error
			if isSavedPage(args[0]) {
				sample, err = inspectFile(args[0], base)
			} else {
				err = a.looking(command, &f, args[0], lookingAtPage, func(ctx context.Context, finder *discover.Finder, _ profile.Profile) (err error) {
					sample, err = finder.Inspect(ctx)
					return err
				})
			}
			if _, noList := errors.AsType[*source.NoListError](err); asJSON && (err == nil || noList) {
				return cmp.Or(writeJSON(a.stdout, inspectionOf(sample)), err)
			} else if err == nil {
				a.showSample(sample)
			}
			return err
		},
	}
	f.register(command.Flags())
	f.registerMode(command.Flags())
	command.Flags().StringVar(&base, "base-url", "", "the `address` that a saved page came from")
	command.Flags().BoolVar(&asJSON, "json", false, "write one JSON object")
	return command
}

// looking gives look a finder for the first list of a site, with no database behind it.
func (a *app) looking(command *cobra.Command, f *visitFlags, argument, doing string, look func(context.Context, *discover.Finder, profile.Profile) error) error {
	site, err := profile.Load(argument)
	if err != nil {
		return usage(err)
	}
	job, err := f.job(command.Flags(), site)
	if err != nil {
		return err
	}
	chrome := &source.Chrome{Options: f.Options}
	defer chrome.Close()
	visitor, err := engine.NewVisitor(job, pace.New(nil), chrome)
	if err != nil {
		return err
	}
	defer visitor.Close()
	finder, err := visitor.Finder(0)
	if err != nil {
		return err
	}
	defer finder.Visit.Close()
	display := a.display(site.Name, doing)
	defer display.stop()
	finder.Note = func(note string) { display.note(finder.Visit.Address, note) }
	return look(command.Context(), &finder, job.Site)
}

func isSavedPage(argument string) bool {
	extension := strings.ToLower(filepath.Ext(argument))
	return !strings.Contains(argument, "://") && (strings.Contains(extension, "htm") || extension == ".pdf")
}

func inspectFile(path, base string) (discover.Sample, error) {
	if base != "" {
		if err := profile.CheckAddress(base); err != nil {
			return discover.Sample{}, usage(fmt.Errorf("--base-url: %w", err))
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return discover.Sample{}, usage(hint.Wrap(err, "name a page that you have saved from the browser"))
	}
	defer func() { _ = file.Close() }()
	body, err := io.ReadAll(io.LimitReader(file, fetch.MaxBody+1))
	if err != nil {
		return discover.Sample{}, err
	}
	if len(body) > fetch.MaxBody {
		return discover.Sample{}, fmt.Errorf("%s is larger than %d MiB, the limit for a page", path, fetch.MaxBody>>20)
	}
	mediaType := "text/html"
	if sniffed := http.DetectContentType(body); strings.HasPrefix(sniffed, "image/") || sniffed == "application/pdf" || strings.HasSuffix(sniffed, "zip") {
		mediaType = sniffed
	}
	return discover.InspectSaved(path, message.Response{URL: base, Status: http.StatusOK, Header: http.Header{"Content-Type": {mediaType}}, Body: body})
}

type inspection struct {
	Mode    source.Mode       `json:"mode"`
	Why     string            `json:"why"`
	Card    *string           `json:"card"`
	Fields  []string          `json:"fields"`
	Key     []string          `json:"key"`
	Records []json.RawMessage `json:"records"`
	Next    *string           `json:"next"`
	Total   *int              `json:"total"`
}

func inspectionOf(sample discover.Sample) inspection {
	out := inspection{
		Mode: sample.Plan.Mode, Why: sample.Plan.Why, Card: orNull(sample.Card), Next: orNull(sample.Next), Total: orNull(sample.Total),
		Fields: append([]string{}, fieldsOf(rowsOf(sample))...), Key: append([]string{}, sample.Plan.Scheme.Names()...), Records: []json.RawMessage{},
	}
	for _, fields := range rowsOf(sample) {
		out.Records = append(out.Records, json.RawMessage(fields))
	}
	return out
}

func rowsOf(sample discover.Sample) (rows []string) {
	for _, r := range sample.Records {
		rows = append(rows, r.Fields)
	}
	return rows
}

func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func (a *app) showSample(sample discover.Sample) {
	rows := rowsOf(sample)
	key := strings.Join(sample.Plan.Scheme.Names(), ", ")
	if sample.Plan.Scheme.Hashed {
		key = "a hash of " + key
	}
	next := "none"
	if sample.Plan.Mode != source.HTTP {
		next = "by the plan above"
	}
	records := term.Number(len(sample.Records)) + " in the first batch"
	if sample.Total > 0 {
		records += ", of " + term.Number(sample.Total)
	}
	for _, line := range [][2]string{
		{"mode", string(sample.Plan.Mode) + ": " + sample.Plan.Why}, {"card", cmp.Or(sample.Card, "none; the records are JSON")},
		{"fields", strings.Join(fieldsOf(rows), ", ")}, {"key", key}, {"records", records}, {"next", cmp.Or(sample.Next, next)},
	} {
		a.stdout.Print(a.stdout.Paint(term.Bold, fmt.Sprintf("%-9s", line[0])) + term.Clean(line[1]) + "\n")
	}
	const few = 5
	a.showRows(fieldsOf(rows), rows[:min(len(rows), few)], len(rows))
	told := map[string]bool{}
	for _, r := range sample.Records {
		for _, flaw := range r.Flaws {
			if !told[flaw.Kind()] {
				told[flaw.Kind()] = true
				a.warn(flaw.String())
			}
		}
	}
}
