package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/store/browse"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/system/process"
)

var mediaTypes = map[export.Format]string{
	export.JSONLines: "application/x-ndjson", export.JSON: "application/json", export.CSV: "text/csv; charset=utf-8",
	export.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", export.Parquet: "application/vnd.apache.parquet",
}

var views = map[string]dataset.View{"records": dataset.Records, "history": dataset.History, "rejects": dataset.Rejects}

func (s *server) export(w http.ResponseWriter, r *http.Request) error {
	format := export.Format(cmp.Or(r.URL.Query().Get("format"), "jsonl"))
	view := cmp.Or(r.URL.Query().Get("view"), "records")
	query, queryErr := changeQuery(r)
	run, runErr := positiveParam(r, "run", 0, maxRunID)
	selection, err := s.selectionOf(r)
	err = cmp.Or(err, queryErr, runErr)
	var isView bool
	query.View, isView = views[view]
	switch {
	case err != nil:
		return err
	case !isView:
		return badParameter("view", fmt.Errorf("%q is none of records, history and rejects", view))
	case run != 0 && query.View != dataset.History:
		return badParameter("run", errors.New("it says whose changes are wanted; give it with view=history"))
	case query.Status != dataset.Listed && query.View != dataset.Records:
		return badParameter("status", errors.New("only the view records has one"))
	case mediaTypes[format] == "":
		return badParameter("format", fmt.Errorf("%q is none of %s", format, export.Formats))
	}
	select {
	case s.exportSlots <- struct{}{}:
		defer func() { <-s.exportSlots }()
	case <-time.After(requestTimeout / 2):
		w.Header().Set("Retry-After", "30")
		return problem{http.StatusServiceUnavailable, fmt.Sprintf("%d exports are under way, and no more run at once; ask again later", maxExports)}
	case <-r.Context().Done():
		return r.Context().Err()
	}
	table, err := s.daemon.Table(r.Context(), r.PathValue("site"), run, query)
	if err == nil {
		table, err = s.narrow(r.Context(), table, selection, listParam(r, "fields"))
	}
	if err != nil {
		return err
	}
	fileName := strings.TrimSuffix(table.Name+"-"+view, "-records") + "." + string(format)
	out := &download{w: w, mediaType: mediaTypes[format], name: fileName}
	err = out.send(format, table)
	if err == nil {
		_, err = out.Write(nil) // sends the headers, even if the file is empty
	}
	if err != nil && out.started {
		s.daemon.Log.Warn("an export was cut short", "site", table.Name, "error", err)
		panic(http.ErrAbortHandler) // the status has been sent, so only a broken connection can signal the failure
	}
	return err
}

// narrow returns the selected rows of a table, with the named columns or, if there are no names, with all.
func (s *server) narrow(ctx context.Context, table export.Table, selection browse.Selection, names []string) (export.Table, error) {
	if err := checkSortColumn(table, selection.Sort); err != nil {
		return table, err
	}
	narrowed, err := s.daemon.SelectColumns(ctx, selection.All(table), names)
	if errors.Is(err, export.ErrNoColumn) && selection.Search != "" {
		// The rows that were found may happen to lack a column that others have.
		if _, err = table.Select(names); err == nil {
			return selection.All(table).Project(names), nil
		}
	}
	if errors.Is(err, export.ErrNoColumn) {
		return table, badParameter("fields", err)
	}
	return narrowed, err
}

// A download writes a file to the client. Each write extends the deadline, so it lasts as long as the client keeps
// reading.
type download struct {
	w               http.ResponseWriter
	mediaType, name string
	started         bool
}

func (d *download) Write(p []byte) (int, error) {
	if !d.started {
		d.started = true
		asDownload(d.w, d.mediaType, d.name)
	}
	if err := http.NewResponseController(d.w).SetWriteDeadline(time.Now().Add(requestTimeout)); err != nil {
		return 0, err
	}
	return d.w.Write(p)
}

// send writes the export to a temporary file first, so that the query ends however slowly the client reads. While a query
// is open, SQLite's write-ahead log grows with every commit, and PostgreSQL cannot vacuum. The file also gives the
// Content-Length, by which a client can tell a broken connection from the end.
func (d *download) send(format export.Format, table export.Table) error {
	folder, err := process.Folder()
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	file, err := os.Create(filepath.Join(folder, "export"))
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if _, err := export.Write(file, format, table); err != nil {
		return err
	}
	length, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	d.w.Header().Set("Content-Length", strconv.FormatInt(length, 10))
	_, err = io.Copy(d, io.NewSectionReader(file, 0, length))
	return err
}
