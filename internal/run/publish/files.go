package publish

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/queue"
)

// A field of the type file is read as an address, and stored as two columns: the path under the field's name, and the
// address under [transform.SourceColumn]. Only the address is the site's, so only the address can change a record.
// The stored address also lets a run fetch a deleted file again without reading the detail page that named the file.

// FileList is the number of the queue's list that holds the downloads of all the site's lists. Each of its steps has
// a batch whose mark is the file's address. The batch has an empty record if the file was saved, the record of
// [UnavailableFile] if the file is not to be had, and no record if the download failed in a way that may pass.
const FileList = -2

// UnavailableFile returns the record to stage for a file that another run would not get either.
func UnavailableFile(why error) record.Record {
	return record.Record{Fields: `{"unavailable":` + jsonpath.Quote(why.Error()) + `}`}
}

// downloads is what a run's steps tell of its files.
type downloads struct {
	saved       int
	unavailable map[string]string // the reason, by address
}

func readDownloads(ctx context.Context, staged queue.Staged) (downloads, error) {
	d := downloads{unavailable: map[string]string{}}
	for batch, err := range drain.DecodeBatches(staged.Batches(ctx, FileList)) {
		if err != nil {
			return d, err
		}
		for _, r := range batch.Records {
			if why := gjson.Get(r.Fields, "unavailable"); why.Exists() {
				d.unavailable[batch.Mark] = why.Str
			} else {
				d.saved++
			}
		}
	}
	return d, nil
}

// DueFiles returns the addresses of the files that the folder lacks, for each list, and how many files the run has
// dealt with already. An address that several records have is listed once.
func (run *Run) DueFiles(ctx context.Context, db *sql.DB, staged queue.Staged) (due [][]string, done int, _ error) {
	rows, err := run.rowsForCrawl(ctx, db, staged)
	if err != nil {
		return nil, 0, err
	}
	earlier, err := readDownloads(ctx, staged)
	if err != nil {
		return nil, 0, err
	}
	due = make([][]string, len(run.Lists))
	listed := map[string]bool{}
	err = rows.visitLinkingRows(ctx, run, func(number int, r row) {
		for _, address := range r.missingFiles {
			if !listed[address] && earlier.unavailable[address] == "" {
				listed[address] = true
				due[number] = append(due[number], address)
			}
		}
	})
	if err != nil {
		return nil, 0, err
	}
	return due, earlier.saved + len(earlier.unavailable), nil
}

// withPaths returns a row as it is stored, given the row as it was read, and the addresses of its missing files.
// A missing file has null for its path. A run with no folder downloads nothing and misses nothing: a file keeps
// the path that the stored row has for it, or else its address.
func (run *Run) withPaths(fields, stored string) (_ string, missing []string) {
	fileFields := run.Rules.FileFields()
	var row jsonpath.Object
	for name, value := range gjson.Parse(fields).ForEach {
		if !slices.Contains(fileFields, name.Str) {
			row.Add(name.Str, value.Raw)
			continue
		}
		row.Add(name.Str, mapTexts(value, func(link string) string {
			if run.Folder == nil {
				return cmp.Or(storedPath(stored, name.Str, link), link)
			}
			address, _, _ := strings.Cut(link, "#") // guide.pdf#page=2 is the same file as guide.pdf
			path := run.Folder.Path(address)
			if path == "" {
				missing = append(missing, strings.Clone(address)) // or the address keeps its whole batch in memory
			}
			return path
		}))
		row.Add(transform.SourceColumn(name.Str), value.Raw)
	}
	return row.String(), missing
}

// mapTexts converts a JSON string, or each string of an array. An empty result becomes null.
func mapTexts(value gjson.Result, convert func(string) string) string {
	if value.IsArray() {
		var elements []string
		for _, element := range value.Array() {
			elements = append(elements, mapTexts(element, convert))
		}
		return "[" + strings.Join(elements, ",") + "]"
	}
	if value.Str != "" {
		if converted := convert(value.Str); converted != "" {
			return jsonpath.Quote(converted)
		}
	}
	return "null"
}

// storedPath returns the path that a field of a stored row has for an address, or "".
func storedPath(stored, field, address string) string {
	paths := gjson.Get(stored, gjson.Escape(field)).Array()
	for i, source := range gjson.Get(stored, gjson.Escape(transform.SourceColumn(field))).Array() {
		if source.Str == address && i < len(paths) {
			return paths[i].Str
		}
	}
	return ""
}

// withAddresses undoes [Run.withPaths], so that a stored row can be merged with one that has just been read.
// A field that had another type when the row was stored has no address, and is left out.
func (run *Run) withAddresses(stored string) string {
	fileFields := run.Rules.FileFields()
	if len(fileFields) == 0 {
		return stored
	}
	var row jsonpath.Object
	for name, value := range gjson.Parse(stored).ForEach {
		if at := slices.IndexFunc(fileFields, func(field string) bool { return transform.SourceColumn(field) == name.Str }); at >= 0 {
			row.Add(fileFields[at], value.Raw)
		} else if !slices.Contains(fileFields, name.Str) {
			row.Add(name.Str, value.Raw)
		}
	}
	return row.String()
}

// addSourceColumns makes a publication store and track the address of each file, and ignore changes of its path.
func (run *Run) addSourceColumns(options *dataset.PublishOptions) {
	options.Untracked = run.Rules.FileFields()
	for _, field := range options.Untracked {
		source := transform.SourceColumn(field)
		if slices.Contains(options.Track, field) {
			options.Track = append(slices.Clip(options.Track), source)
		}
		if at := slices.IndexFunc(options.Columns, func(c dataset.Column) bool { return c.Name == field }); at >= 0 {
			options.Columns = slices.Insert(options.Columns, at+1, dataset.Column{Name: source, Type: string(transform.URL), Array: options.Columns[at].Array})
		}
	}
}

// reportFiles adds to a report how the downloads went, or why there were none.
func (run *Run) reportFiles(r *report.Report, audited *audit) {
	fileFields := run.Rules.FileFields()
	switch {
	case len(fileFields) == 0 && run.Profile.Files != "":
		r.Warnings = append(r.Warnings, "no file was downloaded, because no field has the type file")
	case len(fileFields) == 0:
	case run.DryRun:
		r.Warnings = append(r.Warnings, "a dry run downloads no files")
	case run.Folder == nil:
		r.Warnings = append(r.Warnings, "no file was downloaded for "+strings.Join(fileFields, ", ")+": name a folder with "+hint.Files+", or with files in the profile")
	default:
		unavailable := audited.unavailableFiles()
		r.Files = &report.Files{Downloaded: audited.downloads.saved, Missing: len(audited.missingFiles)}
		r.Outcome = run.Files.worsen(r.Outcome, r.Files.Missing-len(unavailable), "files")
		r.Resumable = r.Resumable || run.Files.Resumable
		for _, failure := range run.Files.Failures {
			r.Warnings = appendUnique(r.Warnings, "a file is missing: "+failure.Error())
		}
		for _, why := range unavailable[:min(len(unavailable), maxFailures)] {
			r.Warnings = appendUnique(r.Warnings, "a file is not to be had: "+why)
		}
	}
}

// unavailableFiles returns the reason for each missing file that is not to be had, in a fixed order.
func (a *audit) unavailableFiles() (reasons []string) {
	for address, why := range a.downloads.unavailable {
		if a.missingFiles[address] {
			reasons = append(reasons, why)
		}
	}
	slices.Sort(reasons)
	return reasons
}
