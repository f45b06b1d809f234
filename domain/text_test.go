package domain

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTextIsLimitedInCharactersAndHoldsNoControls(t *testing.T) {
	for _, c := range []struct {
		field string
		limit int
		parse func(string) error
	}{
		{"title", 500, func(s string) error { _, err := ParseTitle(s); return err }},
		{"note", 1000, func(s string) error { _, err := ParseRemark("note", s); return err }},
		{"tags", 64, func(s string) error { _, err := ParseTags([]string{s}); return err }},
	} {
		assert.NoError(t, c.parse(strings.Repeat("🌱", c.limit)), c.field)
		for _, text := range []string{strings.Repeat("a", c.limit+1), "a\nb", "a\x00", "a\u0085b", "a\xff"} {
			requireRefusal(t, c.parse(text), Malformed, c.field)
		}
	}
}

func TestTagsAreTrimmedUniqueAndAtMostTwenty(t *testing.T) {
	twenty := strings.Split("tsrqponmlkjihgfedcba", "")
	tags, err := ParseTags(append(twenty, " a "))
	require.NoError(t, err)
	assert.Equal(t, twenty, tags)
	for _, texts := range [][]string{append(twenty, "z"), {" "}, {"a,b"}, {"a|b"}} {
		_, err = ParseTags(texts)
		requireRefusal(t, err, Malformed, "tags")
	}
}

func TestTimesAreKeptAsUTCMicrosecondsInStorableYears(t *testing.T) {
	got, err := ParseTime("startsAt", "2030-06-15T14:00:00.0000019+02:00")
	require.NoError(t, err)
	assert.Equal(t, *fromNoon(time.Microsecond), got)
	for _, text := range []string{"2030-06-15T12:00:00", "0000-12-31T23:59:59Z", "9999-12-31T23:00:00-02:00"} {
		_, err = ParseTime("startsAt", text)
		requireRefusal(t, err, Malformed, "time")
	}
	_, err = ParseDate("reviewDue", "2030-02-30")
	requireRefusal(t, err, Malformed, "date")
}
