package readapi

import (
	"cmp"
	"strings"
	"time"

	"linkdesk/domain"
	"linkdesk/internal/web"
)

// readTime returns a parameter that is a time, or nil. A query turns an offset's unescaped "+" into a space.
func readTime(p web.Params, name string) (*time.Time, error) {
	if p.Text(name) == "" {
		return nil, nil
	}
	moment, err := domain.ParseTime(name, strings.ReplaceAll(p.Text(name), " ", "+"))
	if err != nil {
		return nil, err
	}
	return &moment, nil
}

// readRange returns the first and last moments of from and to, where a date is a whole UTC day. An open end is nil.
func readRange(p web.Params) (from, to *time.Time, err error) {
	from, badFrom := readBound(p, "from", 0)
	to, badTo := readBound(p, "to", 24*time.Hour-time.Microsecond)
	if from != nil && to != nil && from.After(*to) {
		return nil, nil, web.BadParam("from", `must not be later than "to"`)
	}
	return from, to, cmp.Or(badFrom, badTo)
}

func readBound(p web.Params, name string, timeOfDay time.Duration) (*time.Time, error) {
	if day, err := time.Parse(time.DateOnly, p.Text(name)); err == nil {
		return new(day.Add(timeOfDay)), nil
	}
	moment, err := readTime(p, name)
	if err != nil {
		return nil, web.BadParam(name,
			"must be a date such as 2030-01-31, or a time with a zone such as 2030-01-31T09:00:00Z, in the years 1 to 9999")
	}
	return moment, nil
}
