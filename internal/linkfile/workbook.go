package linkfile

import (
	"archive/zip"
	"cmp"
	"io"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"linkdesk/domain"
)

// workbook is an open .xlsx file. Its zipped bytes, shared text and hyperlinks are held in memory.
type workbook struct {
	*excelize.File
	archive *zip.Reader
}

func damaged(err error) error {
	return unreadable("The workbook is damaged or cut off (%v). Save it again.", err)
}

// openWorkbook trusts the sizes that the archive declares, because archive/zip refuses to read past them.
func openWorkbook(file io.ReaderAt, size, maxUnzipped int64) (workbook, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return workbook{}, damaged(err)
	}
	limit := cmp.Or(maxUnzipped, math.MaxInt64)
	room := uint64(limit)
	for _, part := range archive.File {
		if part.UncompressedSize64 > room {
			return workbook{}, domain.Refuse(domain.TooLarge, "too-large",
				"Unzipped, the file is over the limit of %d bytes. Split it, or use linkdesk import.", limit)
		}
		room -= part.UncompressedSize64
	}
	has := func(prefix string) bool {
		return slices.ContainsFunc(archive.File, func(part *zip.File) bool { return strings.HasPrefix(part.Name, prefix) })
	}
	switch {
	case has(workbookPart):
	case has("content.xml"):
		return workbook{}, otherFormat("an OpenDocument file (.ods)")
	case has("Index/"):
		return workbook{}, otherFormat("an Apple Numbers file (.numbers)")
	default:
		return workbook{}, otherFormat("a zip archive that is not an .xlsx workbook")
	}
	book, err := excelize.OpenReader(io.NewSectionReader(file, 0, size), excelize.Options{UnzipSizeLimit: limit})
	if err != nil {
		if book != nil {
			_ = book.Close()
		}
		return workbook{}, damaged(err)
	}
	return workbook{book, archive}, nil
}

// workbookSource reads the first visible sheet that has a destination column, so that a line names one row.
func (r *reading) workbookSource(book workbook) (source, error) {
	var best header
	var sheet string
	var others []string
	for _, name := range book.GetSheetList() {
		found, err := findHeader(book.table(name))
		if err != nil {
			return nil, err
		}
		if visible, _ := book.GetSheetVisible(name); visible && best.score() == 0 && found.beats(best) {
			best, sheet = found, name
		} else if found.score() > 0 {
			others = append(others, name)
		}
	}
	if best.score() == 0 {
		return nil, noDestination(best.names)
	}
	if len(others) > 0 {
		r.warn("Only the sheet %s is imported. Save each of these as a file of its own: %s.", quote(sheet), quoteAll(others))
	}
	links, err := hyperlinks(book.archive, sheet)
	if err != nil {
		return nil, damaged(err)
	}
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return nil, damaged(err)
	}
	r.dates.from1904 = properties.Date1904 != nil && *properties.Date1904
	return func(each func(entry) error) error {
		return r.below(book.table(sheet), best, func(l layout, rec record) error {
			return each(sheetEntry(l, rec, links))
		})
	}, nil
}

// table walks a sheet twice in step, as excelize gives a row either as shown or as stored.
func (b workbook) table(sheet string) table {
	return func(each func(record) error) error {
		shown, err := b.Rows(sheet)
		if err != nil {
			return damaged(err)
		}
		defer shown.Close()
		stored, err := b.Rows(sheet)
		if err != nil {
			return damaged(err)
		}
		defer stored.Close()
		for line := 1; shown.Next() && stored.Next(); line++ {
			cells, shownErr := shown.Columns()
			values, storedErr := stored.Columns(excelize.Options{RawCellValue: true})
			if err := cmp.Or(shownErr, storedErr); err != nil {
				return unreadable("Row %d of the sheet %s cannot be read (%v). Save it again.", line, quote(sheet), err)
			}
			if isBlank(cells) {
				continue
			}
			if err := each(record{line: line, cells: cells, stored: values}); err != nil {
				return err
			}
		}
		if err := shown.Error(); err != nil {
			return damaged(err)
		}
		return nil
	}
}

// sheetEntry takes dates and counts as stored, which no locale changes, and the rest as shown.
func sheetEntry(l layout, rec record, links map[string]string) entry {
	e := l.entry(rec.line, rec.cells)
	for i, f := range l.fields[:min(len(l.fields), len(rec.stored))] {
		shown, stored := e.text[f], rec.stored[i]
		number, err := strconv.ParseFloat(stored, 64)
		switch {
		case f == destination:
			cell, _ := excelize.CoordinatesToCellName(i+1, rec.line)
			e.follow(links[cell])
		case err != nil || shown == trim(stored):
		case f == created || f == starts || f == expires || f == clicks:
			e.text[f] = strconv.FormatFloat(number, 'f', -1, 64)
		case f == code:
			if same, err := strconv.ParseFloat(shown, 64); err != nil || same != number || key(shown) != shown {
				e.fault = domain.Refuse(domain.Rejected, "alias",
					"The spreadsheet turned the code into the number or date %s. Format the column as text.", quote(shown))
			}
		}
	}
	return e
}

// follow takes the target of a hyperlink whose text is a label. Text that is another URL could be meant as well.
func (e *entry) follow(target string) {
	plain := func(text string) string {
		unescaped, _ := url.PathUnescape(text)
		return strings.TrimSuffix(strings.ToLower(cmp.Or(unescaped, text)), "/")
	}
	switch shown := e.text[destination]; {
	case target == "":
	case !strings.Contains(shown, "://") || strings.Contains(shown, " "):
		e.text[destination] = target
	case plain(shown) != plain(target) && !strings.HasPrefix(plain(shown), plain(target)+"#"):
		e.fault = domain.Refuse(domain.Rejected, "row",
			"The destination shows %s but its hyperlink leads to %s. Remove the hyperlink, or make them agree.",
			quote(shown), quote(target))
	}
}
