package web

import (
	"encoding/csv"
	"mime"
	"net/http"
	"strings"
)

// CSV writes a table whose cells no spreadsheet runs as formulas.
type CSV struct{ writer *csv.Writer }

// NewCSV starts an answer that downloads under a file name. Rows are buffered, so end with Flush.
func NewCSV(w http.ResponseWriter, filename string) CSV {
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": filename}))
	return CSV{csv.NewWriter(w)}
}

// Row writes one row.
func (c CSV) Row(cells ...string) error {
	guarded := make([]string, len(cells))
	for i, cell := range cells {
		if guarded[i] = cell; needsGuard(cell) {
			guarded[i] = "'" + cell
		}
	}
	return c.writer.Write(guarded)
}

// Flush sends the rows that are still buffered.
func (c CSV) Flush() error {
	c.writer.Flush()
	return c.writer.Error()
}

// UnguardCell returns the text that Row was given for a cell.
func UnguardCell(cell string) string {
	if needsGuard(cell) {
		return strings.TrimPrefix(cell, "'")
	}
	return cell
}

// needsGuard looks past apostrophes, so that text which only looks guarded gets one more and keeps its own.
func needsGuard(cell string) bool {
	return strings.IndexAny(strings.TrimLeft(cell, "'"), "=+-@\t\r") == 0
}
