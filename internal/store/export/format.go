// Package export writes rows as JSON Lines, JSON, CSV, XLSX or Parquet. Start with [Write], which takes a [Table] of
// JSON objects. [WriteFile] puts the output on disk atomically. The package reads no database: the caller supplies the
// rows.
package export

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// A Format is a file format. Its value is the usual file extension.
type Format string

// The formats.
const (
	JSONLines Format = "jsonl"
	JSON      Format = "json"
	CSV       Format = "csv"
	XLSX      Format = "xlsx"
	Parquet   Format = "parquet"
)

// Formats lists every format, the default first.
var Formats = []Format{JSONLines, JSON, CSV, XLSX, Parquet}

// IsBinary reports whether the format is no text, and so is not for a terminal.
func (f Format) IsBinary() bool { return f == XLSX || f == Parquet }

// FormatOf returns the format that path's extension names, in upper or lower case. The default is JSONLines.
func FormatOf(path string) Format {
	if format := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))); slices.Contains(Formats, format) {
		return format
	}
	return JSONLines
}

// Write writes t to w, and ranges over the rows once. The warnings report values that did not fit the format or their
// column's type. CSV, XLSX and Parquet need every column before the first row, so they spool the rows to a temporary
// file and write nothing to w until they have read the last.
func Write(w io.Writer, format Format, t Table) (warnings []string, err error) {
	switch format {
	case JSONLines:
		return nil, writeJSONLines(w, t)
	case JSON:
		return nil, writeJSON(w, t)
	case CSV:
		return nil, writeCSV(w, t)
	case XLSX:
		return writeXLSX(w, t)
	case Parquet:
		return writeParquet(w, t)
	}
	return nil, fmt.Errorf("no format is called %q", format)
}
