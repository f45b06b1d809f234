package catalog

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
	"linkdesk/eventstore"
	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/follow"
)

// The tables host_answers and host_versions are written from hosts' events one by one, since a host's state forgets the
// requests that were answered. They may be behind the checkpoint, if a projector of the first release has moved it.
// Writing an event a second time changes nothing.
const (
	// answerColumns are in the order of domain.RequestOutcome's fields.
	answerColumns = requestColumns + `, status, answer, answered_at`
	// versionColumns are in the order of HostVersion's fields.
	versionColumns = `host, version, position`

	// answersBatch is how many events are read at once.
	answersBatch = 1000
)

// HostVersion is a row of host_versions.
type HostVersion struct {
	Host     domain.Host
	Version  int
	Position int64
}

// AnswersPosition returns the position up to which host_answers and host_versions are complete.
func AnswersPosition(ctx context.Context, db checkpoint.Querier) (int64, error) {
	rows, _ := db.Query(ctx, `SELECT coalesce(max(position), 0) FROM host_versions`)
	return pgx.CollectExactlyOneRow(rows, pgx.RowTo[int64])
}

// queueAnswers brings the two tables to the end of an update, from wherever they are.
func (p *projector) queueAnswers(ctx context.Context, writes *pgx.Batch, u follow.Update) error {
	if len(u.Hosts) == 0 {
		return nil
	}
	at, err := AnswersPosition(ctx, p.pool)
	for at = min(at, u.From.Position); err == nil && at < u.To.Position; {
		at, err = p.queueAnswersBatch(ctx, writes, at, u.To.Position)
	}
	return err
}

// backfillAnswers brings the two tables up to the checkpoint, a batch at a time while there is time.
func (p *projector) backfillAnswers(ctx context.Context, upTo int64, g follow.Goal) error {
	at, err := AnswersPosition(ctx, p.pool)
	for more := true; err == nil && more && at < upTo; more = !g.OutOfTime() {
		var writes pgx.Batch
		if at, err = p.queueAnswersBatch(ctx, &writes, at, upTo); err != nil || writes.Len() == 0 {
			break
		}
		err = pgx.BeginTxFunc(ctx, p.pool, checkpoint.Projecting(), func(tx pgx.Tx) error {
			// The lock takes turns with other projectors, and with a rebuild's switch.
			held, err := tx.Exec(ctx, `SELECT FROM checkpoints WHERE name = $1 AND position >= $2 FOR UPDATE`,
				checkpoint.LinksName, upTo)
			if held.RowsAffected() == 0 {
				return err
			}
			return tx.SendBatch(ctx, &writes).Close()
		})
	}
	if err != nil {
		return fmt.Errorf("fill in what became of requests for hosts: %w", err)
	}
	return nil
}

// queueAnswersBatch queues what the next batch of hosts' events does, and returns the position that it reaches.
func (p *projector) queueAnswersBatch(ctx context.Context, writes *pgx.Batch, after, upTo int64) (int64, error) {
	records, err := p.log.HostEvents(ctx, after, upTo, answersBatch)
	if len(records) == 0 {
		return upTo, err
	}
	streams := make([]domain.Stream, len(records))
	for i, record := range records {
		streams[i] = record.Stream
	}
	states, err := p.log.StatesAt(ctx, streams, after)
	if err != nil {
		return after, err
	}
	for _, record := range records {
		fact, err := record.Fact()
		if err != nil {
			return after, err
		}
		host, _ := record.Stream.Host()
		for _, o := range states.Hosts[host].Requests.AnsweredBy(fact) {
			writes.Queue(`
				INSERT INTO host_answers (`+answerColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
				ON CONFLICT DO NOTHING`,
				o.Host, o.Requester, o.Reason, o.RequestedAt, o.Position, o.Param, o.Status, o.Answer, o.AnsweredAt)
		}
		states.Hosts[host] = states.Hosts[host].Evolve(fact)
		writes.Queue(`
			INSERT INTO host_versions AS v (`+versionColumns+`) VALUES ($1, $2, $3)
			ON CONFLICT (host) DO UPDATE SET version = excluded.version, position = excluded.position
			WHERE v.position < excluded.position`, host, states.Hosts[host].Version, fact.Position)
	}
	if len(records) < answersBatch {
		return upTo, nil
	}
	return records[len(records)-1].Position, nil
}

// WalkHostAnswers reads every answered request, in the order of host and position.
func WalkHostAnswers(ctx context.Context, tx pgx.Tx) (*eventstore.Walk[domain.RequestOutcome], error) {
	return eventstore.NewWalk(ctx, tx, "answer_rows", pgx.RowToStructByPos[domain.RequestOutcome],
		`SELECT `+answerColumns+` FROM host_answers ORDER BY host, position`)
}

// WalkHostVersions reads every host's version, in the order of its name.
func WalkHostVersions(ctx context.Context, tx pgx.Tx) (*eventstore.Walk[HostVersion], error) {
	return eventstore.NewWalk(ctx, tx, "version_rows", pgx.RowToStructByPos[HostVersion],
		`SELECT `+versionColumns+` FROM host_versions ORDER BY host`)
}
