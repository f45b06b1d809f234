package eventstore

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
)

// EventFilter selects the events that match all of its fields. A zero field selects all.
type EventFilter struct {
	After    int64 // a position
	Type     string
	Actor    domain.Subject
	Stream   domain.Stream // in its exact letter case
	From, To *time.Time    // both inclusive
}

// EventTypes lists, in alphabetical order, the types that this release can read.
func EventTypes() []string {
	names := make([]string, len(schemas))
	for i, s := range schemas {
		names[i] = s.name
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Query returns the first events that match, in order, as they are stored. Its work grows with the limit, or with the
// length of the stream if one is named, and not with the log.
func (s *Store) Query(ctx context.Context, filter EventFilter, limit int) ([]Record, error) {
	after, upTo, err := s.positionsOf(ctx, filter)
	if err != nil {
		return nil, fmt.Errorf("find a range of the log: %w", err)
	}
	query, args := filter.statement(after, upTo, limit)
	rows, _ := s.pool.Query(ctx, query, args)
	records, err := pgx.CollectRows(rows, scanRecord)
	if err != nil {
		return nil, fmt.Errorf("query the log: %w", err)
	}
	return records, nil
}

// positionsOf turns the filter's times into positions. The range ends at the head, since an event that commits
// during the query could be outside the times.
func (s *Store) positionsOf(ctx context.Context, filter EventFilter) (after, upTo int64, err error) {
	head, err := s.Head(ctx)
	after, upTo = filter.After, head.Position
	if err == nil && filter.From != nil {
		after, err = s.lastBefore(ctx, *filter.From, after, upTo)
	}
	if err == nil && filter.To != nil {
		upTo, err = s.lastBefore(ctx, filter.To.Add(time.Microsecond), after, upTo)
	}
	return after, upTo, err
}

// lastBefore returns the last position up to high whose event is earlier than the moment, but at least low. Time
// never runs backwards in the log, so a binary search spares every append an index on it.
func (s *Store) lastBefore(ctx context.Context, moment time.Time, low, high int64) (position int64, err error) {
	err = s.pool.QueryRow(ctx, `
		WITH RECURSIVE search (low, high) AS (
			SELECT $2::bigint, $3::bigint
			UNION ALL
			SELECT CASE WHEN earlier THEN middle ELSE low END, CASE WHEN earlier THEN high ELSE middle - 1 END
			FROM search, LATERAL (SELECT high - (high - low) / 2) AS half (middle), LATERAL (
				SELECT occurred_at < $1 FROM events WHERE position >= middle ORDER BY position LIMIT 1
			) AS probe (earlier)
			WHERE low < high
		)
		SELECT max(low) FROM search`, moment, low, high).Scan(&position)
	return position, err
}

// Each of these gives the positions after @after that can be on a page.
//
// Those by type and actor read @limit entries from a place in an index, and only then drop the ones that ran past the
// wanted key. Given a plain equality, the planner would walk the whole log in order whenever it took a value for
// common, however far away the next match was.
const (
	anyPositions = `SELECT position FROM events WHERE position > @after ORDER BY position LIMIT @limit`

	streamPositions = `
		SELECT position FROM (
			SELECT position, stream, type, actor FROM events WHERE lower(stream) = lower(@stream::text COLLATE "C") OFFSET 0
		) AS family
		WHERE stream = @stream AND position > @after AND @type::text IN ('', type) AND @actor::text IN ('', actor)`

	typePositions = `
		SELECT position FROM (
			SELECT type, position FROM events WHERE (type, position) > (@type, @after) ORDER BY type, position LIMIT @limit
		) AS run
		WHERE type = @type`

	// actorRuns follows a table of the wanted types.
	actorRuns = `
		SELECT position FROM wanted, LATERAL (
			SELECT actor, type, position FROM events
			WHERE (actor COLLATE "POSIX", type, position) > (@actor, wanted.type, @after)
			ORDER BY actor COLLATE "POSIX", type, position LIMIT @limit
		) AS run
		WHERE run.actor = @actor AND run.type = wanted.type`

	actorAndTypePositions = `WITH wanted (type) AS (SELECT @type::text COLLATE "C")` + actorRuns

	// The types come from the log and not from the codec, which may not know them all.
	actorPositions = `
		WITH RECURSIVE wanted (type) AS (
			(SELECT type FROM events ORDER BY type LIMIT 1)
			UNION ALL
			SELECT next.type FROM wanted, LATERAL (
				SELECT type FROM events WHERE type > wanted.type ORDER BY type LIMIT 1
			) AS next
		)` + actorRuns
)

func (f EventFilter) statement(after, upTo int64, limit int) (string, pgx.NamedArgs) {
	positions := anyPositions
	switch {
	case f.Stream != "":
		positions = streamPositions
	case f.Actor != "" && f.Type != "":
		positions = actorAndTypePositions
	case f.Actor != "":
		positions = actorPositions
	case f.Type != "":
		positions = typePositions
	}
	query := `
		SELECT ` + recordColumns + ` FROM events WHERE position = ANY (ARRAY (
			SELECT position FROM (` + positions + `) AS found WHERE position <= @up_to ORDER BY position LIMIT @limit
		))
		ORDER BY position`
	return query, pgx.NamedArgs{
		"after": after, "up_to": upTo, "limit": limit, "type": f.Type, "actor": f.Actor, "stream": f.Stream,
	}
}
