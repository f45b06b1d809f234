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
	first, badFrom := readBound(p, "from")
	last, badTo := readBound(p, "to")
	from, to = momentOf(first, 0), momentOf(last, 24*time.Hour-time.Microsecond)
	if from != nil && to != nil && from.After(*to) {
		return nil, nil, web.BadParam("from", `must not be later than "to"`)
	}
	return from, to, cmp.Or(badFrom, badTo)
}

func momentOf(bound *domain.Bound, timeOfDay time.Duration) *time.Time {
	switch {
	case bound == nil:
		return nil
	case bound.IsDate:
		return new(bound.Time.Add(timeOfDay))
	}
	return &bound.Time
}

// readBound returns a parameter that is a date or a time, or nil.
func readBound(p web.Params, name string) (*domain.Bound, error) {
	if p.Text(name) == "" {
		return nil, nil
	}
	if day, err := time.Parse(time.DateOnly, p.Text(name)); err == nil {
		return &domain.Bound{Time: day, IsDate: true}, nil
	}
	moment, err := readTime(p, name)
	if err != nil {
		return nil, web.BadParam(name,
			"must be a date such as 2030-01-31, or a time with a zone such as 2030-01-31T09:00:00Z, in the years 1 to 9999")
	}
	return &domain.Bound{Time: *moment}, nil
}
