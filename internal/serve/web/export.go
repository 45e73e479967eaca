package web

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/export"
	"github.com/pagedrain/pagedrain/internal/system/process"
)

var mediaTypes = map[export.Format]string{
	export.JSONLines: "application/x-ndjson", export.JSON: "application/json", export.CSV: "text/csv; charset=utf-8",
	export.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

var views = map[string]dataset.View{"records": dataset.Records, "history": dataset.History, "rejects": dataset.Rejects}

func (s *server) export(w http.ResponseWriter, r *http.Request) error {
	format := export.Format(cmp.Or(r.URL.Query().Get("format"), "jsonl"))
	view := cmp.Or(r.URL.Query().Get("view"), "records")
	query, err := queryOf(r)
	var isView bool
	query.View, isView = views[view]
	switch {
	case err != nil:
		return err
	case !isView:
		return badParameter("view", fmt.Errorf("%q is none of records, history and rejects", view))
	case mediaTypes[format] == "":
		return badParameter("format", fmt.Errorf("%q is none of %s", format, export.Formats))
	}
	select {
	case s.exports <- struct{}{}:
		defer func() { <-s.exports }()
	case <-time.After(requestTimeout / 2):
		w.Header().Set("Retry-After", "30")
		return problem{http.StatusServiceUnavailable, fmt.Sprintf("%d exports are under way, and no more run at once; ask again later", mostExports)}
	case <-r.Context().Done():
		return r.Context().Err()
	}
	table, err := s.daemon.Table(r.Context(), r.PathValue("site"), 0, query)
	if err == nil {
		table, err = table.Select(listed(r, "fields"))
	}
	if errors.Is(err, export.ErrNoColumn) {
		return badParameter("fields", err)
	} else if err != nil {
		return err
	}
	out := &stream{w: w, mediaType: mediaTypes[format], name: strings.TrimSuffix(table.Name+"-"+view, "-records") + "." + string(format)}
	if r.ProtoAtLeast(1, 1) {
		_, err = export.Write(out, format, table)
	} else {
		err = out.withLength(format, table)
	}
	if err == nil {
		_, err = out.Write(nil) // an empty file has its headers too
	}
	if err != nil && out.begun {
		s.daemon.Log.Warn("an export was cut short", "site", table.Name, "error", err)
		panic(http.ErrAbortHandler) // the only way to tell the client that it has not got all
	}
	return err
}

// A stream is a download that may go on for as long as the client keeps reading.
type stream struct {
	w               http.ResponseWriter
	mediaType, name string
	begun           bool
}

func (s *stream) Write(p []byte) (int, error) {
	if !s.begun {
		s.begun = true
		asDownload(s.w, s.mediaType, s.name)
	}
	if err := http.NewResponseController(s.w).SetWriteDeadline(time.Now().Add(requestTimeout)); err != nil {
		return 0, err
	}
	return s.w.Write(p)
}

// withLength writes the whole file before it sends any. HTTP/1.0, which proxies speak, has no chunks:
// only by its length can a client tell a cut connection from the end.
func (s *stream) withLength(format export.Format, table export.Table) error {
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
	s.w.Header().Set("Content-Length", strconv.FormatInt(length, 10))
	_, err = io.Copy(s, io.NewSectionReader(file, 0, length))
	return err
}
