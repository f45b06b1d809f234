package linkfile

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"linkdesk/domain"
)

// dateOrder is what a column has shown of the order of day and month. With neither or both, it is not settled.
type dateOrder int

const (
	dayFirst dateOrder = 1 << iota
	monthFirst
)

var (
	yearLast  = regexp.MustCompile(`^(\d{1,2})[/.-] ?(\d{1,2})[/.-] ?(\d{4}|\d{2})\b`)
	timeOfDay = regexp.MustCompile(`(?:T|,? +(?:AT )?)(\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?) ?([AP]M)?` +
		` ?(UTC|GMT|Z)? ?([+-]\d\d(?::?\d\d)?)?(?: UTC)?$`)
	ordinal = regexp.MustCompile(`(\d)(?:ST|ND|RD|TH)\b`)
	serial  = regexp.MustCompile(`^\d{5}([.,]\d+)?$`)

	errNoDate    = errors.New("is not a date in a known form")
	errAmbiguous = errors.New("is ambiguous: day and month can be read two ways, and its column does not settle which")
)

func orderShownBy(text string) dateOrder {
	match := yearLast.FindStringSubmatch(text)
	if match == nil {
		return 0
	}
	first, _ := strconv.Atoi(match[1])
	second, _ := strconv.Atoi(match[2])
	switch {
	case first > 12 && first <= 31 && second <= 12:
		return dayFirst
	case second > 12 && second <= 31 && first <= 12:
		return monthFirst
	}
	return 0
}

// dateReader reads times as exports, spreadsheets and people write them.
type dateReader struct {
	zone     *time.Location
	from1904 bool // the workbook counts its days from 1904
}

// read returns the time as the domain keeps it. Its error completes a sentence about the text.
func (d dateReader) read(text string, order dateOrder) (time.Time, error) {
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		if t, err = d.readLoose(strings.ToUpper(strings.Join(strings.Fields(text), " ")), order); err != nil {
			return t, err
		}
	}
	if t, err = domain.ParseTime("time", t.UTC().Format(time.RFC3339Nano)); err != nil {
		return t, errNoDate
	}
	return t, nil
}

func (d dateReader) readLoose(text string, order dateOrder) (time.Time, error) {
	if serial.MatchString(text) {
		days, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		t, err := excelize.ExcelDateToTime(days, d.from1904)
		return onDay(t.Round(time.Second), t.Round(time.Second), d.zone), err
	}
	if number, err := strconv.ParseInt(text, 10, 64); err == nil && len(text) == 10 && number > 0 {
		return time.Unix(number, 0), nil
	} else if err == nil && len(text) == 13 && number > 0 {
		return time.UnixMilli(number), nil
	}
	clock, zone := time.Time{}, d.zone
	if match := timeOfDay.FindStringSubmatch(text); match != nil {
		var err error
		if clock, err = parseAny(match[1]+match[2], "15:04:05", "15:04", "3:04:05PM", "3:04PM"); err != nil {
			return clock, err
		}
		if match[4] != "" {
			offset, err := parseAny(match[4], "-07:00", "-0700", "-07")
			if err != nil {
				return offset, err
			}
			_, seconds := offset.Zone()
			zone = time.FixedZone("", seconds)
		} else if match[3] != "" {
			zone = time.UTC
		}
		text = strings.TrimSuffix(text, match[0])
	}
	day, err := readDay(text, order)
	return onDay(day, clock, zone), err
}

func onDay(day, clock time.Time, zone *time.Location) time.Time {
	return time.Date(day.Year(), day.Month(), day.Day(),
		clock.Hour(), clock.Minute(), clock.Second(), clock.Nanosecond(), zone)
}

func readDay(text string, order dateOrder) (time.Time, error) {
	if match := yearLast.FindStringSubmatch(text); match != nil && match[0] == text {
		day, month, year := match[1], match[2], match[3]
		if own := orderShownBy(text); own != 0 {
			order = own
		}
		if order == monthFirst {
			day, month = month, day
		}
		t, err := parseAny(fmt.Sprintf("%s-%s-%s", fullYear(year), month, day), "2006-1-2")
		if err == nil && order != dayFirst && order != monthFirst && t.Day() != int(t.Month()) {
			return t, errAmbiguous
		}
		return t, err
	}
	words := strings.FieldsFunc(ordinal.ReplaceAllString(text, "$1"), func(c rune) bool {
		return strings.ContainsRune(" ,./-", c)
	})
	if len(words) == 4 {
		if _, err := parseAny(words[0], "Mon", "Monday"); err == nil {
			words = words[1:]
		}
	}
	if len(words) == 3 && len(words[0]) != 4 {
		words[2] = fullYear(words[2])
	}
	return parseAny(strings.Join(words, " "),
		"2006 1 2", "20060102", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006")
}

// fullYear puts a year of two digits in this century, as no short link is older.
func fullYear(year string) string {
	if len(year) == 2 {
		return "20" + year
	}
	return year
}

func parseAny(text string, layouts ...string) (time.Time, error) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t, nil
		}
	}
	return time.Time{}, errNoDate
}
