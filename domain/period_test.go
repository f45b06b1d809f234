package domain

import (
	"archive/zip"
	"go/build"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func boundAt(t *testing.T, text string) *Bound {
	t.Helper()
	if text == "" {
		return nil
	}
	if date, err := time.Parse(time.DateOnly, text); err == nil {
		return &Bound{Time: date, IsDate: true}
	}
	moment, err := ParseTime("bound", text)
	require.NoError(t, err)
	return &Bound{Time: moment}
}

func TestBucketsFollowTheZonesClocks(t *testing.T) {
	t.Parallel()
	now := time.Date(2026, 6, 30, 23, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		zone, from, to string
		interval       Interval
		buckets        int
		first          string
	}{
		{"UTC", "", "", Daily, 30, "2026-06-01T00:00:00Z"},
		{"Asia/Tokyo", "", "", Daily, 30, "2026-06-02T00:00:00+09:00"},
		{"UTC", "2026-06-29", "", Daily, 2, "2026-06-29T00:00:00Z"},
		{"UTC", "2030-01-01", "", Daily, 1, "2030-01-01T00:00:00Z"},
		{"UTC", "", "2026-01-31T00:00:00Z", Daily, 30, "2026-01-01T00:00:00Z"},
		{"UTC", "2026-01-01T09:00:00Z", "2026-01-01T11:00:00Z", Hourly, 2, "2026-01-01T09:00:00Z"},
		{"UTC", "2026-01-01T09:00:00Z", "2026-01-01T09:00:00Z", Hourly, 1, "2026-01-01T09:00:00Z"},
		{"UTC", "2026-01-04", "2026-01-05", Weekly, 2, "2025-12-29T00:00:00Z"},
		{"UTC", "2026-01-31", "2026-03-01", Monthly, 3, "2026-01-01T00:00:00Z"},
		{"UTC", "2000-01-01", "2027-05-18", Daily, 10_000, "2000-01-01T00:00:00Z"},
		{"Europe/Berlin", "2026-03-29", "2026-03-29", Hourly, 23, "2026-03-29T00:00:00+01:00"},
		{"Europe/Berlin", "2026-10-25", "2026-10-25", Hourly, 25, "2026-10-25T00:00:00+02:00"},
		{"Europe/Berlin", "0001-01-01", "0001-01-02", Daily, 2, "0001-01-01T00:00:00+00:53"},
		{"Europe/Berlin", "9999-12-31", "9999-12-31", Hourly, 24, "9999-12-31T00:00:00+01:00"},
		{"Australia/Lord_Howe", "2026-04-05", "2026-04-05", Hourly, 25, "2026-04-05T00:00:00+11:00"},
		{"Australia/Lord_Howe", "2026-10-04", "2026-10-04", Hourly, 24, "2026-10-04T00:00:00+10:30"},
		{"Asia/Kathmandu", "2026-01-01T00:00:00Z", "2026-01-01T01:00:00Z", Hourly, 2, "2026-01-01T05:00:00+05:45"},
		{"America/Sao_Paulo", "2018-11-04", "2018-11-04", Daily, 1, "2018-11-04T01:00:00-02:00"},
		{"America/Havana", "2025-11-02", "2025-11-02", Hourly, 25, "2025-11-02T00:00:00-04:00"},
		{"Pacific/Apia", "2011-12-29", "2011-12-31", Daily, 2, "2011-12-29T00:00:00-10:00"},
	} {
		zone, err := ParseZone("tz", c.zone)
		require.NoError(t, err)
		period, err := PeriodRequest{boundAt(t, c.from), boundAt(t, c.to), c.interval, zone}.Resolve(now, time.Time{})
		require.NoError(t, err, c)
		series := period.Series(nil)
		require.Len(t, series, c.buckets, c)
		assert.Equal(t, c.first, series[0].Start.Format(time.RFC3339), c)
	}
}

func everyZone(t *testing.T) (zones []Zone) {
	t.Helper()
	archive, err := zip.OpenReader(filepath.Join(build.Default.GOROOT, "lib", "time", "zoneinfo.zip"))
	require.NoError(t, err)
	defer archive.Close()
	for _, file := range archive.File {
		zone, err := ParseZone("tz", file.Name)
		require.NoError(t, err, file.Name)
		zones = append(zones, zone)
	}
	require.Greater(t, len(zones), 400)
	return zones
}

// The model reads each quarter's date off the zone's clock, or off UTC's before the horizon. Dates are drawn from
// just before a change of clocks, where the zone has one.
func TestInEveryZoneEachQuarterIsCountedOnceUnderItsOwnDate(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(4, 15))
	for _, zone := range everyZone(t) {
		near := time.Date(2013+random.IntN(20), time.Month(1+random.IntN(12)), 1, 0, 0, 0, 0, time.UTC)
		if _, change := near.In(zone.location).ZoneBounds(); !change.IsZero() {
			near = change.UTC().Truncate(oneDay)
		}
		first, last := near.AddDate(0, 0, -random.IntN(3)), near.AddDate(0, 0, random.IntN(3))
		horizon := near.AddDate(0, 0, random.IntN(10)-6)
		quarters, model, total := map[Quarter]int64{}, map[string]int64{}, int64(0)
		for q := QuarterOf(first.Add(-oneDay)); q < QuarterOf(last.Add(2*oneDay)); q++ {
			quarters[q] = 1 + random.Int64N(1000)
			date := q.Start().In(zone.location).Format(time.DateOnly)
			if q.Start().Before(horizon) {
				date = q.Start().Format(time.DateOnly)
			}
			if Date(date) >= DateOf(first) && Date(date) <= DateOf(last) {
				model[date] += quarters[q]
				total += quarters[q]
			}
		}
		for _, interval := range []Interval{Hourly, Daily, Weekly, Monthly} {
			period, err := PeriodRequest{&Bound{first, true}, &Bound{last, true}, interval, zone}.Resolve(near, horizon)
			require.NoError(t, err)
			if from, to := period.WholeDays(); from < to {
				require.Equal(t, [2]Quarter{}, [2]Quarter{from % 96, to % 96}, "only whole days, in %v", zone.location)
				if interval == Hourly {
					continue
				}
			}
			byDate, sum := map[string]int64{}, int64(0)
			for _, bucket := range period.Series(quarters) {
				byDate[bucket.Start.Format(time.DateOnly)] += bucket.Clicks
				sum += bucket.Clicks
				require.Equal(t, bucket.Start.In(zone.location).Format(time.RFC3339), bucket.Start.Format(time.RFC3339))
				require.True(t, interval != Weekly || bucket.Start.Weekday() == time.Monday, zone.location)
				require.True(t, interval != Monthly || bucket.Start.Day() == 1, zone.location)
			}
			require.Equal(t, total, sum, "%v by %s from %v", zone.location, interval, first)
			if interval == Hourly || interval == Daily {
				require.Equal(t, model, byDate, "%v by %s from %v", zone.location, interval, first)
			}
		}
	}
}
