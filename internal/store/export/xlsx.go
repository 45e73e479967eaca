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
	escapes, links := &escapes{}, &links{}
	defer escapes.discard()
	defer links.discard()
	folder, err := os.MkdirTemp("", "pagedrain-export-*")
	if err != nil {
		return nil, temporaryFileError(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	book := excelize.NewFile(excelize.Options{TmpDir: folder})
	defer func() { _ = book.Close() }()

	s := &sheet{columns: g.columns, ownColumns: len(g.columns) - len(t.Trailing), escapes: escapes, links: links, truncated: make([]int, len(g.columns))}
	if err := s.open(book, sheetName(t.Name)); err != nil {
		return nil, err
	}
	if err := s.fill(g, &scratchFolder{path: folder}); err != nil {
		return nil, err
	}
	if err := writeArchive(w, book, escapes, links); err != nil {
		return nil, err
	}
	return s.warnings(), nil
}

func checkSheetSize(rows, columns int) error {
	if 1+rows > excelize.TotalRows {
		return hint.Wrap(errors.New("too many rows for xlsx: a sheet holds 1,048,576, its header included"),
			"use CSV or JSON Lines, which have no such limit")
	}
	return checkColumnCount(XLSX, columns, maxSheetColumns)
}

// A sheet is a workbook's only sheet, while it is being written.
type sheet struct {
	stream  *excelize.StreamWriter
	columns []Column
	// ownColumns is how many columns come before the trailing ones. Only those get links: the trailing _url is the same
	// in every row, and would use up the sheet's links.
	ownColumns int
	hasCents   map[int]bool // for each column of money, whether its amounts are all shown with decimals
	styles     styles
	escapes    *escapes
	links      *links
	rows       int   // written so far
	truncated  []int // for each column, how many cells were too long
}

// open names the workbook's sheet, and prepares to write it.
func (s *sheet) open(book *excelize.File, name string) (err error) {
	s.styles, err = newStyles(book)
	// By default, excelize names its own author as the document's creator.
	err = errors.Join(err, book.SetDocProps(&excelize.DocProperties{Creator: "pagedrain"}))
	if err := errors.Join(err, book.SetSheetName(book.GetSheetName(0), name)); err != nil {
		return err
	}
	s.stream, err = book.NewStreamWriter(name)
	return err
}

const rowsPerUnlinkCheck = 1000 // each check reads a directory

func (s *sheet) fill(g *grid, scratch *scratchFolder) error {
	if err := s.setLayout(g); err != nil {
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
	if s.links.omitted > 0 {
		warnings = append(warnings, fmt.Sprintf("a sheet holds 65,530 links, so the addresses after those are plain text (%d of them)", s.links.omitted))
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
