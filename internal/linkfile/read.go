// Package linkfile reads the files of links that people bring, and lays out our own export so that it reads back.
//
// The format is told from the content. What can be read two ways is refused by name and never guessed. A refusal of
// the whole file comes before the first row. Rows are passed on as written: the rules of a link are the domain's.
package linkfile

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"time"

	"linkdesk/domain"
)

// headBytes is how much of a file's start tells its format.
const headBytes = 4096

// entry is one row of any format, as text by meaning.
type entry struct {
	line      int
	text      [fieldCount]string
	templates bool // the source expands {{ }} in destinations
	fault     *domain.Refusal
}

// source goes through a file's entries from the top, each time it is called.
type source func(each func(entry) error) error

// reading is what one Read has learnt about its file.
type reading struct {
	dates       dateReader
	orders      [fieldCount]dateOrder
	shortDomain string
	sawUTF8     bool
	warnings    []string
	warned      map[string]bool
}

// Options says how to read a file.
type Options struct {
	// Zone is the zone of times that name none; nil means UTC.
	Zone *time.Location
	// MaxUnzipped bounds the unzipped bytes of a workbook; 0 means no bound.
	MaxUnzipped int64
}

// Read calls each for every link of the file, in order, and returns what the person importing should know. It goes
// through the file once beforehand, so a refusal of the whole file comes before the first row. An error from each
// ends the reading and is returned as it is. Memory does not grow with the rows, except in a workbook.
func Read(file io.ReaderAt, size int64, o Options, each func(domain.ImportRow) error) (warnings []string, err error) {
	r := &reading{dates: dateReader{zone: cmp.Or(o.Zone, time.UTC)}, warned: map[string]bool{}}
	head, err := io.ReadAll(io.NewSectionReader(file, 0, min(size, headBytes)))
	if err != nil {
		return nil, err
	}
	if err := refuseForeign(head); err != nil {
		return nil, err
	}
	var entries source
	if bytes.HasPrefix(head, []byte("PK\x03\x04")) {
		book, err := openWorkbook(file, size, o.MaxUnzipped)
		if err != nil {
			return nil, err
		}
		defer book.Close()
		if entries, err = r.workbookSource(book); err != nil {
			return nil, err
		}
	} else if entries, err = r.textSource(file, size, head); err != nil {
		return nil, err
	}
	if err := r.survey(entries); err != nil {
		return nil, err
	}
	err = entries(func(e entry) error {
		for _, row := range r.rows(e) {
			if err := each(row); err != nil {
				return err
			}
		}
		return nil
	})
	return r.warnings, err
}

// survey settles the order of day and month in each column of dates.
func (r *reading) survey(entries source) error {
	empty := true
	err := entries(func(e entry) error {
		empty = false
		for _, f := range [...]field{created, starts, expires} {
			r.orders[f] |= orderShownBy(e.text[f])
		}
		return nil
	})
	if empty {
		r.warn("The file has no links below its header.")
	}
	return err
}

// warn keeps the first warning of each wording, so that warnings do not grow with the rows.
func (r *reading) warn(format string, args ...any) {
	if !r.warned[format] {
		r.warned[format] = true
		r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
	}
}

func unreadable(format string, args ...any) *domain.Refusal {
	return domain.Refuse(domain.Rejected, "file", format, args...)
}

func otherFormat(what string) error {
	return unreadable("The file is %s. Save its links as CSV or as an .xlsx with no password, and import that.", what)
}

// refuseForeign names the formats that people bring by mistake.
func refuseForeign(head []byte) error {
	starts := func(marks ...string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) })
	}
	switch {
	case starts("\xd0\xcf\x11\xe0"):
		return otherFormat("an old .xls workbook, or one with a password")
	case starts("\x1f\x8b"):
		return unreadable("The file is compressed with gzip. Unpack it first.")
	case starts("%PDF-"):
		return otherFormat("a PDF")
	case starts("SQLite format"):
		return otherFormat("an SQLite database")
	case starts("{\\rtf"):
		return otherFormat("rich text (RTF)")
	case starts("<?xml", "<!DOCTYPE", "<!doctype", "<html"):
		return otherFormat("HTML or XML")
	}
	return nil
}
