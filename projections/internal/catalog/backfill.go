package catalog

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/follow"
)

const (
	// needsBackfill selects the rows whose plain columns are missing or out of date, because a projector of the first
	// release wrote them last. It is the predicate of the index links_to_backfill.
	needsBackfill = `plain_version <> version AND (plain_version > 0 OR tags <> '{}' OR search LIKE '%Z%')`

	// BackfillBatch is the most rows that Backfill fills at once. It is small, as a disable of one of them waits.
	BackfillBatch = 200
)

// Backfill fills in the plain columns of a batch of rows, the newest first. It passes over rows that are being
// written, so it cannot deadlock with a projector.
func Backfill(ctx context.Context, pool *pgxpool.Pool) (filled int, err error) {
	ctx, cancel := context.WithTimeout(ctx, follow.StoreTimeout)
	defer cancel()
	// Citus cannot lock rows on several nodes, and never has to: the move to it fills in every row first.
	var needed bool
	err = pool.QueryRow(ctx, `SELECT EXISTS (SELECT 1 FROM links WHERE `+needsBackfill+` LIMIT 1)`).Scan(&needed)
	if !needed {
		return 0, err
	}
	err = pgx.BeginTxFunc(ctx, pool, checkpoint.Projecting(), func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `
			SELECT `+linkColumns+` FROM links WHERE `+needsBackfill+`
			ORDER BY position DESC LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED`, BackfillBatch)
		links, err := pgx.CollectRows(rows, scanLink)
		if filled = len(links); filled == 0 {
			return err
		}
		var writes pgx.Batch
		for _, link := range links {
			plain := plainOf(link)
			writes.Queue(`
				UPDATE links SET plain_search = $3, plain_tags = $4, plain_version = version
				WHERE fold = $1 AND code = $2`, link.Code.Fold(), link.Code, plain.PlainSearch, plain.PlainTags)
		}
		return tx.SendBatch(ctx, &writes).Close()
	})
	return filled, err
}
