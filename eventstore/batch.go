package eventstore

import (
	"context"
	"crypto/rand"
	"math"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
)

// batch is the log as the commands of one transaction see it: what is committed, and what they have appended.
type batch struct {
	ctx  context.Context
	db   pgx.Tx
	now  time.Time
	at   time.Time // of the events: now, unless the clock has stepped back since the head
	head Cursor

	streams  map[string][]Record // by folded name; an entry is the whole of its streams
	keys     map[scopedKey]*Record
	appended []Record
	writes   pgx.Batch // to the tables beside the log
}

type scopedKey struct {
	actor domain.Subject
	key   string
}

// openBatch reads, in one round trip, the head and all that the jobs expect to need.
func openBatch(ctx context.Context, db pgx.Tx, jobs []*job) (*batch, error) {
	b := &batch{ctx: ctx, db: db, streams: map[string][]Record{}, keys: map[scopedKey]*Record{}}
	var streams []domain.Stream
	var keys []scopedKey
	for _, j := range jobs {
		streams = append(streams, j.Streams...)
		for _, key := range j.Keys {
			keys = append(keys, scopedKey{j.Actor, key})
		}
	}

	// The database's clock serves every process, and time in the log never runs backwards.
	var reads pgx.Batch
	reads.Queue(`
		SELECT clock.now, greatest(clock.now, occurred_at), coalesce(position, 0), coalesce(hash, $1)
		FROM clock_timestamp() AS clock (now)
		LEFT JOIN (SELECT position, hash, occurred_at FROM events ORDER BY position DESC LIMIT 1) AS head ON true`,
		make([]byte, len(Hash{})),
	).QueryRow(func(row pgx.Row) error { return row.Scan(&b.now, &b.at, &b.head.Position, &b.head.Hash) })
	b.queueStreams(&reads, streams)
	b.queueKeys(&reads, keys)
	err := b.send(&reads)
	b.now, b.at = b.now.UTC(), b.at.UTC()
	return b, err
}

// send runs statements in the transaction. A failure aborts it, so a half-filled batch can never commit.
func (b *batch) send(statements *pgx.Batch) error {
	if statements.Len() == 0 {
		return nil
	}
	return b.db.SendBatch(b.ctx, statements).Close()
}

func (b *batch) queueStreams(reads *pgx.Batch, streams []domain.Stream) {
	var names []string
	for _, stream := range streams {
		name := foldStream(stream)
		if _, loaded := b.streams[name]; !loaded {
			b.streams[name] = nil
			names = append(names, name)
		}
	}
	if len(names) > 0 {
		reads.Queue(streamsQuery, names, int64(math.MaxInt64)).Query(b.remember(func(r Record) {
			name := foldStream(r.Stream)
			b.streams[name] = append(b.streams[name], r)
		}))
	}
}

func (b *batch) queueKeys(reads *pgx.Batch, keys []scopedKey) {
	var actors, texts []string
	for _, key := range keys {
		if _, loaded := b.keys[key]; !loaded {
			b.keys[key] = nil
			actors, texts = append(actors, string(key.actor)), append(texts, key.key)
		}
	}
	if len(texts) > 0 {
		reads.Queue(`
			SELECT e.* FROM unnest($1::text[], $2::text[]) AS wanted (actor, key), LATERAL (
				SELECT `+recordColumns+` FROM events WHERE actor = wanted.actor AND idempotency_key = wanted.key OFFSET 0
			) AS e`, actors, texts,
		).Query(b.remember(func(r Record) { b.keys[scopedKey{r.Actor, *r.IdempotencyKey}] = &r }))
	}
}

// remember passes each row to keep. A row that cannot be read ends the transaction.
func (b *batch) remember(keep func(Record)) func(pgx.Rows) error {
	return func(rows pgx.Rows) error {
		records, err := pgx.CollectRows(rows, scanRecord)
		if err != nil {
			_ = b.db.Rollback(b.ctx)
		}
		for _, record := range records {
			keep(record)
		}
		return err
	}
}

func (b *batch) stream(stream domain.Stream) ([]Record, error) {
	var reads pgx.Batch
	b.queueStreams(&reads, []domain.Stream{stream})
	err := b.send(&reads)
	return b.streams[foldStream(stream)], err
}

func (b *batch) keyed(key scopedKey) (*Record, error) {
	var reads pgx.Batch
	b.queueKeys(&reads, []scopedKey{key})
	err := b.send(&reads)
	return b.keys[key], err
}

func (b *batch) page() Page { return Page{After: b.head, Records: b.appended} }

func (b *batch) end() Cursor { return b.page().End() }

// append gives the record its place in its stream and in the chain.
func (b *batch) append(record Record) error {
	earlier, err := b.stream(record.Stream)
	if err != nil {
		return err
	}
	record.Version = 1
	for _, other := range earlier {
		if other.Stream == record.Stream {
			record.Version = other.Version + 1
		}
	}
	previous := b.end()
	record.Position, record.ID, record.OccurredAt = previous.Position+1, uuid.New(), b.at
	record.HashVersion = hashVersion
	rand.Read(record.Salt[:])
	record.Hash = record.chainHash(previous.Hash)

	b.appended = append(b.appended, record)
	b.streams[foldStream(record.Stream)] = append(earlier, record)
	if record.IdempotencyKey != nil {
		b.keys[scopedKey{record.Actor, *record.IdempotencyKey}] = &record
	}
	return nil
}

type mark struct{ appended, writes int }

func (b *batch) mark() mark { return mark{len(b.appended), b.writes.Len()} }

// undo forgets all that was appended since the mark.
func (b *batch) undo(to mark) {
	for _, record := range b.appended[to.appended:] {
		name := foldStream(record.Stream)
		b.streams[name] = b.streams[name][:len(b.streams[name])-1]
		if record.IdempotencyKey != nil {
			delete(b.keys, scopedKey{record.Actor, *record.IdempotencyKey})
		}
	}
	b.appended = b.appended[:to.appended]
	b.writes.QueuedQueries = b.writes.QueuedQueries[:to.writes]
}

func (b *batch) write() error {
	if len(b.appended) == 0 {
		return nil
	}
	if err := b.send(&b.writes); err != nil {
		return err
	}
	return publish(b.ctx, b.db, b.page())
}
