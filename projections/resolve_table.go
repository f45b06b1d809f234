package projections

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/redis/go-redis/v9"

	"linkdesk/domain"
)

// ResolveTable reads the resolve table. It may be partial, so an absent entry says nothing about a link.
type ResolveTable struct{ client redis.UniversalClient }

// NewResolveTable does no I/O.
func NewResolveTable(client redis.UniversalClient) *ResolveTable {
	return &ResolveTable{client: client}
}

// LookUp reads a family and its partition's progress in one round trip.
func (t *ResolveTable) LookUp(ctx context.Context, fold domain.Fold) (Lookup, error) {
	partition := PartitionOf(fold)
	values, err := t.client.MGet(ctx, metaKey(partition), entryKey(partition, fold)).Result()
	if err != nil {
		return Lookup{}, err
	}
	metaText, _ := values[0].(string)
	entry, _ := values[1].(string)
	m := parseMeta(metaText)
	return Lookup{Routes: parseRoutes(entry, m.epoch), Progress: m.progress()}, nil
}

// Progress returns the lowest position and the oldest stamp among the partitions.
func (t *ResolveTable) Progress(ctx context.Context) (Progress, error) {
	partitions, err := t.partitions(ctx)
	if err != nil {
		return Progress{}, err
	}
	slowest := partitions[0].progress()
	for _, p := range partitions {
		slowest.Position = min(slowest.Position, p.at.Position)
		if p.stamp.Before(slowest.Stamp) {
			slowest.Stamp = p.stamp
		}
	}
	return slowest, nil
}

// partition is a partition's meta as it was last read.
type partition struct {
	number int
	text   string // the meta key's value, empty if there is none
	meta
}

// partitions returns those that it could read, and an error if that is not all of them.
func (t *ResolveTable) partitions(ctx context.Context) ([]partition, error) {
	pipe := t.client.Pipeline()
	var replies [Partitions]*redis.StringCmd
	for number := range replies {
		replies[number] = pipe.Get(ctx, metaKey(number))
	}
	_, pipeErr := pipe.Exec(ctx)

	var partitions []partition
	var failure error
	for number, reply := range replies {
		text, err := reply.Result()
		if text == "" && !errors.Is(err, redis.Nil) {
			// go-redis leaves a command without an error when the connection fails before it is sent.
			if err = cmp.Or(err, pipeErr); err != nil {
				failure = fmt.Errorf("read the resolve table: %w", err)
				continue
			}
		}
		partitions = append(partitions, partition{number, text, parseMeta(text)})
	}
	return partitions, failure
}
