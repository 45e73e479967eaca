package export

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/xuri/excelize/v2"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

func writeXLSX(w io.Writer, t Table) (warnings []string, err error) {
	g, err := newGrid(t, checkSheetSize)
	if err != nil {
		return nil, err
	}
	defer g.discard()
	escapes, err := newEscapes()
	if err != nil {
		return nil, err
	}
	defer escapes.discard()
	folder, err := os.MkdirTemp("", "pagedrain-export-*")
	if err != nil {
		return nil, temporaryFileError(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	book := excelize.NewFile(excelize.Options{TmpDir: folder})
	defer func() { _ = book.Close() }()

	s, err := newSheet(book, sheetName(t.Name), g.columns, escapes)
	if err != nil {
		return nil, err
	}
	if err := s.fill(g, &scratchFolder{path: folder}); err != nil {
		return nil, err
	}
	if err := writeArchive(w, book, escapes); err != nil {
		return nil, err
	}
	return s.warnings(), nil
}

func checkSheetSize(rows, columns int) error {
	if 1+rows > excelize.TotalRows {
		return hint.Wrap(errors.New("too many rows for xlsx: a sheet holds 1,048,576, its header included"),
			"use CSV or JSON Lines, which have no such limit")
	}
	return checkColumnCount(columns)
}

// A sheet is a workbook's only sheet, while it is being written.
type sheet struct {
	stream    *excelize.StreamWriter
	columns   []Column
	styles    styles
	escapes   *escapes
	rows      int   // written so far
	truncated []int // for each column, how many cells were too long
}

func newSheet(book *excelize.File, name string, columns []Column, escapes *escapes) (*sheet, error) {
	styles, err := newStyles(book)
	// By default, excelize names its own author as the document's creator.
	err = errors.Join(err, book.SetDocProps(&excelize.DocProperties{Creator: "pagedrain"}))
	if err := errors.Join(err, book.SetSheetName(book.GetSheetName(0), name)); err != nil {
		return nil, err
	}
	stream, err := book.NewStreamWriter(name)
	if err != nil {
		return nil, err
	}
	return &sheet{stream: stream, columns: columns, styles: styles, escapes: escapes, truncated: make([]int, len(columns))}, nil
}

const rowsPerUnlinkCheck = 1000 // each check reads a directory

func (s *sheet) fill(g *grid, scratch *scratchFolder) error {
	if err := setLayout(s.stream, g); err != nil {
		return err
	}
	cells := make([]any, len(s.columns))
	for i, column := range s.columns {
		cells[i] = excelize.Cell{StyleID: s.styles.header, Value: s.text(i, column.Name)}
	}
	if err := s.addRow(cells); err != nil {
		return err
	}
	for values, err := range g.rows() {
		if err != nil {
			return err
		}
		for i, value := range values {
			cells[i] = s.cell(i, value)
		}
		if err := s.addRow(cells); err != nil {
			return err
		}
		if s.rows%rowsPerUnlinkCheck == 0 {
			scratch.unlinkOnceUsed()
		}
	}
	err := temporaryFileError(s.stream.Flush())
	scratch.unlinkOnceUsed()
	return err
}

func (s *sheet) addRow(cells []any) error {
	s.rows++
	return temporaryFileError(s.stream.SetRow("A"+strconv.Itoa(s.rows), cells))
}

func (s *sheet) warnings() (warnings []string) {
	for i, count := range s.truncated {
		cells := "cells of column %.80q were"
		if count == 1 {
			cells = "cell of column %.80q was"
		}
		if count > 0 {
			warnings = append(warnings,
				fmt.Sprintf("%d "+cells+" cut to 32,767 characters, the most that xlsx holds", count, s.columns[i].Name))
		}
	}
	return warnings
}

// A scratchFolder is where excelize opens one temporary file, once the sheet has outgrown its buffer.
type scratchFolder struct {
	path string
	used bool
}

// unlinkOnceUsed unlinks excelize's temporary file as soon as it exists, so that a killed process leaves no rows on
// disk. Where the system cannot unlink an open file, it does nothing.
func (f *scratchFolder) unlinkOnceUsed() {
	if f.used {
		return
	}
	if files, _ := os.ReadDir(f.path); len(files) > 0 {
		f.used = true
		_ = os.RemoveAll(f.path)
	}
}
