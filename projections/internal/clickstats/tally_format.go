package clickstats

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"

	"linkdesk/domain"
)

// A tally is one key's clicks over a span of time, by slot of that span and by name in each breakdown. It is stored as
// one value, so that a month of a busy link is thirty rows. Sealed tallies are kept for good: the layout is fixed.
//
//	tally  = version(1)  series*
//	series = dimension  length  name  n  n*(slot  clicks)
//
// clicks is an unsigned varint, and every other number is one byte.
const tallyVersion = 1

// dimension says what a series counts. The numbers are stored.
type dimension byte

const (
	people dimension = iota
	bots
	byReferrer
	byDevice
	byBrowser
	byCountry
	byRegion
	bySource
	goneVisits // people who came while the link was expired or disabled
	dimensions
)

// inExtra reports whether the dimension is stored in a row's second tally, `extra`. The first release takes any
// dimension after byRegion in `tally` for damage.
func (d dimension) inExtra() bool { return d > byRegion }

var errDamagedTally = fmt.Errorf("%w: a stored click tally is damaged", domain.ErrInternal)

// readTally passes on each cell. A series' cells come together, and its name is a slice of the tally.
func readTally(tally []byte, series func(dimension, []byte), cell func(slot int, clicks int64)) error {
	if len(tally) == 0 || tally[0] != tallyVersion {
		return errDamagedTally
	}
	for rest := tally[1:]; len(rest) > 0; {
		if len(rest) < 2 || dimension(rest[0]) >= dimensions || len(rest) < 3+int(rest[1]) {
			return errDamagedTally
		}
		end := 2 + int(rest[1])
		series(dimension(rest[0]), rest[2:end])
		n := rest[end]
		for rest = rest[end+1:]; n > 0; n-- {
			if len(rest) < 2 {
				return errDamagedTally
			}
			clicks, size := binary.Uvarint(rest[1:])
			if size <= 0 || clicks > math.MaxInt64 || domain.Quarter(rest[0]) >= quartersInDay {
				return errDamagedTally
			}
			cell(int(rest[0]), int64(clicks))
			rest = rest[1+size:]
		}
	}
	return nil
}

// label numbers a dimension and a name, so that cells sort and merge as integers.
type label uint32

// labels hands out labels. The two nameless dimensions are their own labels.
type labels struct {
	numbers  [dimensions]map[string]label
	headings [][]byte // each label's "dimension length name"
}

func newLabels() *labels {
	l := &labels{}
	for d := range dimensions {
		l.numbers[d] = map[string]label{}
	}
	l.of(people, "")
	l.of(bots, "")
	return l
}

// clone returns labels that can be added to while these are in use.
func (l *labels) clone() *labels {
	c := &labels{headings: slices.Clone(l.headings)}
	for d, numbers := range l.numbers {
		c.numbers[d] = maps.Clone(numbers)
	}
	return c
}

func (l *labels) of(d dimension, name string) label {
	number, known := l.numbers[d][name]
	if !known {
		number = label(len(l.headings))
		l.numbers[d][name] = number
		l.headings = append(l.headings, append([]byte{byte(d), byte(len(name))}, name...))
	}
	return number
}

func (l *labels) dimension(of label) dimension { return dimension(l.headings[of][0]) }

// cell is one count of a tally. Its place is the label, then the slot in the low byte.
type cell struct {
	place uint32
	// arrival orders the cells of a step by when the log first had them. It is 0 for one that was stored before.
	arrival uint32
	clicks  int64
}

func newCell(l label, slot int, clicks int64) cell {
	return cell{place: uint32(l)<<8 | uint32(slot), clicks: clicks}
}

func (c cell) slot() int { return int(byte(c.place)) }

func (c cell) label() label { return label(c.place >> 8) }

// appendCells adds a stored tally's cells.
func (l *labels) appendCells(cells []cell, tally []byte) ([]cell, error) {
	var current label
	err := readTally(tally, func(d dimension, name []byte) {
		var known bool
		if current, known = l.numbers[d][string(name)]; !known {
			current = l.of(d, string(name))
		}
	}, func(slot int, clicks int64) { cells = append(cells, newCell(current, slot, clicks)) })
	return cells, err
}

// writeTally stores cells that are sorted and have no place twice.
func (l *labels) writeTally(cells []cell) []byte {
	tally, countAt := append(make([]byte, 0, 1+12*len(cells)), tallyVersion), 0
	for i, c := range cells {
		if i == 0 || c.label() != cells[i-1].label() {
			tally = append(append(tally, l.headings[c.label()]...), 0)
			countAt = len(tally) - 1
		}
		tally[countAt]++
		tally = binary.AppendUvarint(append(tally, byte(c.place)), uint64(c.clicks))
	}
	return tally
}
