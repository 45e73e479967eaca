package web

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/store/export"
)

var errBadCursor = badParameter("after", errors.New("take it from the Link header of the page before"))

// listRecords pages by a cursor, so that a run between two requests shifts no record to another page. For the same reason,
// the link to the next page pins the run or the time whose changes were asked for.
func (s *server) listRecords(w http.ResponseWriter, r *http.Request) error {
	query, queryErr := changeQuery(r)
	limit, limitErr := limitParam(r)
	run, runErr := positiveParam(r, "run", 0, maxRunID)
	selection, selectionErr := s.selectionOf(r)
	site, err := s.daemon.Site(r.Context(), r.PathValue("site"), 1)
	if err = cmp.Or(err, queryErr, limitErr, runErr, selectionErr); err != nil {
		return err
	}
	after, err := base64.RawURLEncoding.DecodeString(r.URL.Query().Get("after"))
	if err != nil {
		return errBadCursor
	}
	rowsToRead := limit + 1 // the extra row shows whether there is a next page
	cursorOf := selection.Cursor
	if selection.IsEverything() { // then the database can find the page by itself
		query.After, query.Limit = string(after), rowsToRead
		cursorOf = func(row string) string { return gjson.Get(row, "_key").Str }
	}
	next := url.Values{}
	switch {
	case run != 0 && (len(query.Only) == 0 || !query.Since.IsZero()):
		return badParameter("run", errors.New("it says whose changes are wanted; give it with only, and without since"))
	case !query.Since.IsZero():
		next.Set("since", query.Since.UTC().Format(time.RFC3339Nano))
	case len(query.Only) > 0:
		run = cmp.Or(run, site.PublishedRun)
		next.Set("run", strconv.FormatInt(run, 10))
	}
	table, err := s.daemon.Table(r.Context(), site.Name, run, query)
	if err != nil {
		return err
	}
	if err := checkSortColumn(table, selection.Sort); err != nil {
		return err
	}
	if !selection.IsEverything() {
		if table, err = selection.After(table, string(after), rowsToRead); err != nil {
			return errBadCursor
		}
	}
	rows, more, err := pageOf(table, limit)
	if err != nil {
		return err
	} else if more {
		next.Set("after", base64.RawURLEncoding.EncodeToString([]byte(cursorOf(string(rows[len(rows)-1])))))
		linkToNext(w, r, next)
	}
	return sendJSON(w, http.StatusOK, rows)
}

// pageOf returns a table's first rows, and whether it has more.
func pageOf(table export.Table, limit int) (rows []json.RawMessage, more bool, _ error) {
	rows = []json.RawMessage{}
	size := 0
	for row, err := range table.Rows {
		if err != nil {
			return nil, false, err
		} else if len(rows) == limit || size >= daemon.MaxPageBytes {
			return rows, true, nil
		}
		rows = append(rows, json.RawMessage(row))
		size += len(row)
	}
	return rows, false, nil
}
