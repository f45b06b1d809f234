package eventstore

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
)

// SaveKey stores a new key's digest, in the transaction that appends its event.
func (tx *Tx) SaveKey(key domain.Key, digest domain.KeyDigest) {
	tx.batch.writes.Queue(`
		INSERT INTO api_keys (id, digest, subject, roles, issued_at, expires_at) VALUES ($1, $2, $3, $4, $5, $6)`,
		key.ID, digest[:], key.Subject, key.Roles.Names(), key.IssuedAt, key.ExpiresAt)
}

// EndKey stops a key from signing in, in the transaction that appends its revocation.
func (tx *Tx) EndKey(id domain.KeyID) {
	tx.batch.writes.Queue(`UPDATE api_keys SET revoked_at = $2 WHERE id = $1 AND revoked_at IS NULL`, id, tx.Now())
}

const selectKeys = `SELECT id, subject, roles, issued_at, expires_at, revoked_at FROM api_keys `

// FindKey returns the key with that digest, or the zero Key.
func (s *Store) FindKey(ctx context.Context, digest domain.KeyDigest) (domain.Key, error) {
	rows, _ := s.pool.Query(ctx, selectKeys+`WHERE digest = $1`, digest[:])
	key, err := pgx.CollectOneRow(rows, scanKey)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return domain.Key{}, fmt.Errorf("look up an API key: %w", err)
	}
	return key, nil
}

// Keys lists every key, oldest first.
func (s *Store) Keys(ctx context.Context) ([]domain.Key, error) {
	rows, _ := s.pool.Query(ctx, selectKeys+`ORDER BY issued_at, id`)
	return pgx.CollectRows(rows, scanKey)
}

func scanKey(row pgx.CollectableRow) (domain.Key, error) {
	var key domain.Key
	var roles []string
	err := row.Scan(&key.ID, &key.Subject, &roles, &key.IssuedAt, &key.ExpiresAt, &key.RevokedAt)
	if err == nil {
		key.Roles, err = domain.ParseRoles(roles...)
	}
	return key, err
}
