// Package importer turns a file of links into commands, and their outcomes into a report. It holds no rule of a link.
//
// A file is read to its end before the first row goes in. Sent whole or in parts, it has the same result.
package importer

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"linkdesk/commands"
	"linkdesk/domain"
	"linkdesk/internal/linkfile"
	"linkdesk/internal/wire"
)

// The limits of one upload.
const (
	MaxFileBytes     = 20 << 20
	maxUnzippedBytes = 100 << 20
	maxRows          = 250_000 // bounds the report of a file of tiny rows
)

// Options says how to import.
type Options struct {
	DryRun bool
	// Zone names the zone of times that have none. Empty means UTC.
	Zone string
}

// Result is what an import did.
type Result struct {
	Report wire.ImportReport
	commands.Outcome
}

// Import reads a file in any known format and makes its links. It is safe to repeat, also after an error.
func Import(
	ctx context.Context, service *commands.Service, by commands.Caller, file []byte, options Options,
) (Result, error) {
	if err := by.Require(domain.CreateLinks()); err != nil {
		return Result{}, err
	}
	if len(file) > MaxFileBytes {
		return Result{}, tooLarge("%d MB", MaxFileBytes>>20)
	}
	zone, err := options.location()
	if err != nil {
		return Result{}, err
	}
	var rows []domain.ImportRow
	reading := linkfile.Options{Zone: zone, MaxUnzipped: maxUnzippedBytes}
	warnings, err := readRows(bytes.NewReader(file), int64(len(file)), reading, func(row domain.ImportRow) error {
		if len(rows) == maxRows {
			return tooLarge("%d rows", maxRows)
		}
		rows = append(rows, row)
		return ctx.Err()
	})
	if err != nil {
		return Result{}, err
	}
	return importRows(ctx, service, by, rows, warnings, options)
}

func tooLarge(unit string, limit int) error {
	return domain.Refuse(domain.TooLarge, "too-large",
		"The file is over the limit of "+unit+". `linkdesk import` takes any size.", limit)
}

func (o Options) location() (*time.Location, error) {
	if _, err := domain.ParseZone("tz", o.Zone); err != nil && o.Zone != "" {
		return nil, err
	}
	return time.LoadLocation(o.Zone)
}

func importRows(
	ctx context.Context, service *commands.Service, by commands.Caller, rows []domain.ImportRow, warnings []string,
	options Options,
) (Result, error) {
	imported, err := service.ImportLinks(ctx, by, rows, options.DryRun)
	if err != nil {
		return Result{}, err
	}
	report := newReport()
	report.warn(warnings...)
	if imported.LostPast {
		report.warn("Only an admin's import keeps owners, creation times, click totals and takedowns. " +
			"These links are yours, and those that were taken down are disabled.")
	}
	for _, owner := range imported.UnknownOwners {
		report.warn(fmt.Sprintf("The owner %q has never signed in and has no API key. "+
			"Until then only an admin can edit or transfer those links.", owner))
	}
	for i, outcome := range imported.Rows {
		if outcome.Outlives {
			report.warn(fmt.Sprintf("Line %d says that %s is disabled or expires sooner. It was here already, "+
				"and was not changed.", rows[i].Line, outcome.Code))
		}
		report.add(reportRow(rows[i], outcome))
		if outcome.MissingHost != "" {
			report.hosts[outcome.MissingHost]++
		}
	}
	return Result{Report: report.finish(), Outcome: imported.Outcome}, nil
}
