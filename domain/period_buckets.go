package domain

import "time"

// hours lists the starts of the hours that touch a range. It stops one past maxBuckets.
func (z Zone) hours(from, to time.Time) (starts []time.Time) {
	if !from.Before(to) {
		return nil
	}
	for t := z.hourAt(from); t.Before(to) && len(starts) <= maxBuckets; t = z.hourAfter(t) {
		starts = append(starts, t)
	}
	return starts
}

// dates lists the starts of the days, weeks or months that hold the dates from first to last, without any day that
// the zone skipped. It stops one past maxBuckets.
func (z Zone) dates(interval Interval, first, last time.Time) (starts []time.Time) {
	date, months, days := first, 0, 1
	switch interval {
	case Weekly:
		date, days = first.AddDate(0, 0, -int(first.Weekday()+7-time.Monday)%7), 7
	case Monthly:
		date, months, days = first.AddDate(0, 0, 1-first.Day()), 1, 0
	}
	for start := z.startOf(date); !date.After(last) && len(starts) <= maxBuckets; {
		date = date.AddDate(0, months, days)
		next := z.startOf(date)
		if next.After(start) {
			starts = append(starts, start)
		}
		start = next
	}
	return starts
}
