package web

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

const (
	defaultPageSize = 100
	maxPageSize     = 1000
	maxRunID        = 1 << 62 // above every real id
)

func runID(r *http.Request) (int64, error) {
	id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%w run %s", daemon.ErrNotFound, r.PathValue("id"))
	}
	return id, nil
}

// positiveParam returns a query parameter that must be a positive integer, or fallback if it is absent. A value above
// ceiling is lowered to it.
func positiveParam(r *http.Request, name string, fallback, ceiling int64) (int64, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return fallback, nil
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 1 {
		return 0, badParameter(name, fmt.Errorf("%q is not a whole number from 1 up", text))
	}
	return min(n, ceiling), nil
}

func limitParam(r *http.Request) (int, error) {
	limit, err := positiveParam(r, "limit", defaultPageSize, maxPageSize)
	return int(limit), err
}

// listParam returns the items of a query parameter that may be repeated, comma-separated, or both.
func listParam(r *http.Request, name string) []string {
	return strings.FieldsFunc(strings.Join(r.URL.Query()[name], ","), func(c rune) bool { return c == ',' })
}

// changeQuery builds a query from the parameters only, since and status.
func changeQuery(r *http.Request) (query dataset.Query, err error) {
	if since := r.URL.Query().Get("since"); since != "" {
		if query.Since, err = dataset.ParseSince(since); err != nil {
			return query, badParameter("since", err)
		}
	}
	for _, change := range listParam(r, "only") {
		if !slices.Contains(dataset.Changes, dataset.Change(change)) {
			return query, badParameter("only", fmt.Errorf("%q is none of %s", change, dataset.Changes))
		}
		query.Only = append(query.Only, dataset.Change(change))
	}
	query.Status, err = statusParam(r)
	if asksForChanges := len(query.Only) > 0 || !query.Since.IsZero(); asksForChanges && query.Status != dataset.Listed {
		return query, badParameter("status", errors.New("it cannot be given with only or since, which choose the records themselves"))
	}
	return query, err
}
