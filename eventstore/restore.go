package eventstore

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// beginRestoring takes the log's lock for as long as the restore needs, but not for a source that has stalled.
	beginRestoring = beginLocked + `;
		SET LOCAL idle_in_transaction_session_timeout = '60s';
		SET LOCAL statement_timeout = 0`
	// maxRestoreBytes ends a page of large events early.
	maxRestoreBytes = 4 << 20
)

// Restore fills an empty log from an export, in one transaction. It checks all that Verify does, and that this
// release can decode every event. It calls report after each page.
func (s *Store) Restore(ctx context.Context, from io.Reader, anchor *Hash, report func()) (Proof, error) {
	var proof Proof
	err := pgx.BeginTxFunc(ctx, s.pool, pgx.TxOptions{BeginQuery: beginRestoring}, func(db pgx.Tx) (err error) {
		var head int64
		if err := db.QueryRow(ctx, `SELECT coalesce(max(position), 0) FROM events`).Scan(&head); err != nil {
			return err
		}
		if head > 0 {
			return fmt.Errorf("the log is not empty: it ends at position %d, and a restore needs a new database", head)
		}
		w := restorer{db: db, report: report}
		if proof, err = readExport(ctx, from, anchor, func(r Record) error { return w.add(ctx, r) }); err != nil {
			return err
		}
		if err := w.flush(ctx); err != nil {
			return err
		}
		return checkVersions(db.QueryRow(ctx, firstBadVersion), "line")
	})
	return proof, err
}

// restorer gathers records into pages for the outbox.
type restorer struct {
	db     pgx.Tx
	report func()
	page   Page
	bytes  int
}

func (w *restorer) add(ctx context.Context, record Record) error {
	if _, err := record.Fact(); err != nil {
		return err
	}
	w.page.Records = append(w.page.Records, record)
	w.bytes += len(record.Data)
	if len(w.page.Records) < pageSize && w.bytes < maxRestoreBytes {
		return nil
	}
	return w.flush(ctx)
}

func (w *restorer) flush(ctx context.Context) error {
	if len(w.page.Records) == 0 {
		return nil
	}
	end := w.page.End()
	if err := publish(ctx, w.db, w.page); err != nil {
		if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
			err = refusal
		}
		return fmt.Errorf("store lines %d to %d: %w", w.page.After.Position+1, end.Position, err)
	}
	w.page, w.bytes = Page{After: end, Records: w.page.Records[:0]}, 0
	w.report()
	return nil
}
