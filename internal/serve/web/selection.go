package web

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/pagedrain/pagedrain/internal/store/browse"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/store/export"
)

// selectionOf reads the parameters q, sort and order, which mean the same to a site's page, its records and its exports.
func (s *server) selectionOf(r *http.Request) (selection browse.Selection, err error) {
	params := r.URL.Query()
	selection.Search, selection.Sort = strings.TrimSpace(params.Get("q")), params.Get("sort")
	switch order := params.Get("order"); {
	case order != "" && order != "asc" && order != "desc":
		return selection, badParameter("order", fmt.Errorf("%q is neither asc nor desc", order))
	case order != "" && selection.Sort == "":
		return selection, badParameter("order", errors.New("give it with sort, which names the column"))
	default:
		selection.Descending = order == "desc"
	}
	selection.Schema, err = s.daemon.Schema(r.Context(), r.PathValue("site"))
	return selection, err
}

var statuses = map[string]dataset.Status{"": dataset.Listed, "listed": dataset.Listed, "gone": dataset.Unlisted, "all": dataset.AnyStatus}

func statusParam(r *http.Request) (dataset.Status, error) {
	name := r.URL.Query().Get("status")
	status, isKnown := statuses[name]
	if !isKnown {
		return status, badParameter("status", fmt.Errorf("%q is none of listed, gone and all", name))
	}
	return status, nil
}

// checkSortColumn refuses a column that the rows do not have, so that a misspelt order is not silently ignored.
// A table with no rows is in every order.
func checkSortColumn(table export.Table, name string) error {
	if name == "" {
		return nil
	}
	err := table.CheckColumns([]string{name})
	if errors.Is(err, export.ErrNoColumn) {
		return badParameter("sort", err)
	}
	return err
}
