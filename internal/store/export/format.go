// Package export writes rows in the formats that people take them away in. Start with [Write], which is given a
// [Table] of JSON objects; [File] puts its output on disk whole or not at all. What a row holds is the caller's choice.
package export

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// A Format is a way to write a table, named as its files' extension.
type Format string

// The formats.
const (
	JSONLines Format = "jsonl"
	JSON      Format = "json"
	CSV       Format = "csv"
	XLSX      Format = "xlsx"
)

// Formats lists every format, the default first.
var Formats = []Format{JSONLines, JSON, CSV, XLSX}

// FormatOf returns the format that path's extension names, in any case, or else JSONLines.
func FormatOf(path string) Format {
	if format := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))); slices.Contains(Formats, format) {
		return format
	}
	return JSONLines
}

// Write writes t to w, ranging over its rows once. The warnings tell of values that the format could not hold whole.
// CSV and XLSX keep the rows in a temporary file, and write nothing to w until they have seen the last.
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
	}
	return nil, fmt.Errorf("no format is called %q", format)
}
