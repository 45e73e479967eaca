package export

import (
	"archive/zip"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"
)

// writeArchive streams the workbook to w. Excelize would build the whole archive in memory first,
// so it is given a zip writer that ignores its buffer.
func writeArchive(w io.Writer, book *excelize.File, escapes *escapes) error {
	book.SetZipWriter(func(io.Writer) excelize.ZipWriter { return archive{zip.NewWriter(w), escapes} })
	return book.Write(io.Discard)
}

type archive struct {
	*zip.Writer
	escapes *escapes
}

func (a archive) Create(name string) (io.Writer, error) {
	part, err := a.Writer.Create(name)
	if err != nil || !strings.HasPrefix(name, "xl/worksheets/sheet") {
		return part, err
	}
	return a.escapes.newRestorer(part)
}
