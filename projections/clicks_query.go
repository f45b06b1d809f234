package projections

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"linkdesk/domain"
)

// ClickStats answers questions from the click aggregates.
type ClickStats struct{ pool *pgxpool.Pool }

// NewClickStats does no I/O.
func NewClickStats(pool *pgxpool.Pool) *ClickStats { return &ClickStats{pool: pool} }

// LinkClicks is how many clicks people made on a link, given in its own spelling, from one time until just before
// another. Clicks are kept by the quarter of an hour: a quarter that the range touches counts whole.
func (s *ClickStats) LinkClicks(ctx context.Context, code domain.Code, from, to time.Time) (int64, error) {
	if !from.Before(to) {
		return 0, nil
	}
	var clicks int64
	err := s.pool.QueryRow(ctx, `
		SELECT coalesce(sum(clicks), 0)::bigint FROM click_counts
		WHERE code = $1 AND quarter >= $2 AND quarter < $3 AND NOT bot`,
		string(code), domain.QuarterOf(from).Start(), to).Scan(&clicks)
	if err != nil {
		return 0, fmt.Errorf("count a link's clicks: %w", err)
	}
	return clicks, nil
}
