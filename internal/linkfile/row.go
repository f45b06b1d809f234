// Package linkfile reads the files of links that people bring, and lays out our own export so that it reads back.
//
// The format is told from the content. What can be read two ways is refused by name and never guessed. A refusal of
// the whole file comes before the first row. Rows are passed on as written: the rules of a link are the domain's.
package linkfile

import (
	"time"

	"linkdesk/domain"
)

// Row is one link of a file.
type Row struct {
	// Line counts physical lines from the top. In a workbook it is the row of the sheet.
	Line int
	// Code is empty when one is to be generated.
	Code string
	// IsAlias is set when our own export says that the code was chosen by hand.
	IsAlias                        bool
	Destination, Title, Owner      string
	Tags                           []string
	CreatedAt, StartsAt, ExpiresAt *time.Time
	// RedirectType is 0 for the default.
	RedirectType       int
	Clicks             *int64
	Disabled, Takedown bool
	// Fault, when set, is what the row is rejected for.
	Fault *domain.Refusal
}

// Options says how to read a file.
type Options struct {
	// Zone is the zone of times that name none; nil means UTC.
	Zone *time.Location
	// MaxUnzipped bounds the unzipped bytes of a workbook; 0 means no bound.
	MaxUnzipped int64
}
