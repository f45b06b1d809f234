// Package partition divides the rows of links and clicks among sixteen partitions, and moves their checkpoints.
//
// A partition's rows, checkpoint and stamp change in one transaction, on one node, whatever the other partitions do.
// A row is therefore trusted only under the stamp of its own partition.
//
// What belongs to no partition, such as the hosts, goes with the checkpoint of the whole projection. That one follows
// the partitions, so whoever reads it knows that all of them have got at least as far.
package partition

import (
	"crypto/sha256"
	"slices"
)

// Count is how many partitions there are. Changing it changes every row.
const Count = 16

// ID is a partition's number.
type ID int16

// numbers are the lowest that Citus hashes to sixteen different shards. The SQL function all_partitions has them too.
const numbers = "\x00\x01\x02\x03\x04\x05\x06\x09\x0a\x0b\x0d\x10\x18\x1c\x29\x34"

// Of returns the partition of a link's fold or a tally's code, as the SQL function partition_of does.
func Of[Key ~string](key Key) ID { return ID(numbers[sha256.Sum256([]byte(key))[0]%Count]) }

// Set is some partitions, in order.
type Set []ID

// All returns every partition.
func All() Set {
	all := make(Set, Count)
	for i := range all {
		all[i] = ID(numbers[i])
	}
	return all
}

// Has reports whether the partition is in the set.
func (s Set) Has(id ID) bool { return slices.Contains(s, id) }

// Deal divides the set, as evenly as it can, into at most n sets.
func (s Set) Deal(n int) []Set {
	hands := make([]Set, min(n, len(s)))
	for i, id := range s {
		hands[i%n] = append(hands[i%n], id)
	}
	return hands
}

// Share is a part of a projection: some partitions, and perhaps what goes with the whole projection's checkpoint.
type Share struct {
	Partitions Set
	Whole      bool
}

// Everything returns the share of a projector that works alone.
func Everything() Share { return Share{All(), true} }
