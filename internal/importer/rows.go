package importer

import (
	"crypto/sha256"
	"io"

	"linkdesk/domain"
	"linkdesk/internal/linkfile"
	"linkdesk/internal/wire"
)

// maxRowBytes is far more than any link needs, and lets every row fit a part.
const maxRowBytes = 1 << 20

// readRows passes on a file's rows, numbering the repeats among those with no code.
func readRows(
	file io.ReaderAt, size int64, options linkfile.Options, each func(domain.ImportRow) error,
) (warnings []string, err error) {
	seen := map[[sha256.Size]byte]int{}
	return linkfile.Read(file, size, options, func(row domain.ImportRow) error {
		if textBytes(row) > maxRowBytes {
			row = domain.ImportRow{Line: row.Line, Fault: domain.Refuse(domain.TooLarge, "length",
				"The row is over the limit of %d MB.", maxRowBytes>>20)}
		}
		if row.Code == "" && row.Fault == nil {
			fingerprint := row.Fingerprint()
			row.Occurrence = seen[fingerprint]
			seen[fingerprint]++
		}
		return each(row)
	})
}

func textBytes(row domain.ImportRow) int {
	size := len(row.Code) + len(row.Destination) + len(row.Title) + len(row.Owner)
	for _, tag := range row.Tags {
		size += len(tag) + 1
	}
	if row.Fault != nil {
		size += len(row.Fault.Detail)
	}
	return size
}

func toWire(r domain.ImportRow) wire.ImportRow {
	row := wire.ImportRow{
		Line: r.Line, Occurrence: r.Occurrence, Code: r.Code, IsAlias: r.IsAlias, Destination: r.Destination,
		Title: r.Title, Owner: r.Owner, Tags: r.Tags, CreatedAt: r.CreatedAt, StartsAt: r.StartsAt,
		ExpiresAt: r.ExpiresAt, RedirectType: r.RedirectType, Clicks: r.Clicks,
		Disabled: r.Disabled, Takedown: r.Takedown,
	}
	if r.Fault != nil {
		row.Fault = &wire.RowFault{Reason: r.Fault.Reason, Detail: r.Fault.Detail}
	}
	return row
}

func fromWire(r wire.ImportRow) domain.ImportRow {
	row := domain.ImportRow{
		Line: r.Line, Occurrence: r.Occurrence, Code: r.Code, IsAlias: r.IsAlias, Destination: r.Destination,
		Title: r.Title, Owner: r.Owner, Tags: r.Tags, CreatedAt: r.CreatedAt, StartsAt: r.StartsAt,
		ExpiresAt: r.ExpiresAt, RedirectType: r.RedirectType, Clicks: r.Clicks,
		Disabled: r.Disabled, Takedown: r.Takedown,
	}
	if r.Fault != nil {
		row.Fault = &domain.Refusal{Kind: domain.Rejected, Reason: r.Fault.Reason, Detail: r.Fault.Detail}
	}
	return row
}
