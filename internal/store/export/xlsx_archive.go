package export

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"
)

// writeArchive streams the workbook to w. Excelize would build the whole archive in memory first,
// so it is given a zip writer that ignores its buffer.
func writeArchive(w io.Writer, book *excelize.File, escapes *escapes, links *links) error {
	book.SetZipWriter(func(io.Writer) excelize.ZipWriter {
		return &archive{Writer: zip.NewWriter(w), escapes: escapes, links: links}
	})
	return book.Write(io.Discard)
}

// An archive adds the sheet's escapes and links to what excelize writes.
//
// It must hold no type of excelize, not even through a [sheet]. An archive is used as an interface, so the linker would
// keep every method of such a type, which adds 5 MB to the program.
type archive struct {
	*zip.Writer
	escapes  *escapes
	links    *links
	sheetXML *withoutClosingTag // nil unless the sheet is the part that is being written
}

func (a *archive) Create(name string) (io.Writer, error) {
	if err := a.finishSheet(); err != nil {
		return nil, err
	}
	part, err := a.Writer.Create(name)
	if err != nil || !strings.HasPrefix(name, "xl/worksheets/sheet") {
		return part, err
	}
	a.sheetXML = &withoutClosingTag{w: part}
	return a.escapes.newRestorer(a.sheetXML)
}

func (a *archive) Close() error { return errors.Join(a.finishSheet(), a.Writer.Close()) }

// finishSheet ends the sheet with its links, if the sheet is the part that is being written.
func (a *archive) finishSheet() error {
	sheetXML, links := a.sheetXML, a.links
	if sheetXML == nil {
		return nil
	}
	a.sheetXML = nil
	if err := links.writeCells(sheetXML.w); err != nil {
		return err
	}
	if _, err := sheetXML.held.WriteTo(sheetXML.w); err != nil || len(links.cells) == 0 {
		return err
	}
	part, err := a.Writer.Create("xl/worksheets/_rels/sheet1.xml.rels")
	if err != nil {
		return err
	}
	return links.writeTargets(part)
}

// withoutClosingTag passes a sheet's XML on to w, but holds back the closing tag, so that more can be put before it.
type withoutClosingTag struct {
	w    io.Writer
	held bytes.Buffer
}

func (t *withoutClosingTag) Write(xml []byte) (int, error) {
	t.held.Write(xml)
	_, err := t.w.Write(t.held.Next(max(0, t.held.Len()-len("</worksheet>"))))
	return len(xml), err
}
