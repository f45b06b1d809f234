package projections

import (
	"context"
	"fmt"
	"time"

	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/follow"
)

// abandonedInterval is how often a projector looks for the copies of an interrupted rebuild.
const abandonedInterval = 10 * time.Minute

// DropAbandonedCopies drops what interrupted rebuilds have left and cannot be resumed from, such as tables that hold a
// text which has since been redacted.
func (m *Maintenance) DropAbandonedCopies(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, follow.StoreTimeout)
	defer cancel()
	for _, set := range m.tableSets() {
		if failure := set.DropOutdated(ctx, m.pool); failure != nil {
			err = fmt.Errorf("drop the tables of an interrupted rebuild of %s: %w", set.Name, failure)
		}
	}
	return err
}

// ForgetRebuild drops what an interrupted rebuild of a projection has left, so that the next starts from the beginning.
func (m *Maintenance) ForgetRebuild(ctx context.Context, name Name) error {
	for _, set := range m.tableSets() {
		if set.Name == checkpoint.Name(name) {
			return set.Drop(ctx, m.pool)
		}
	}
	return nil
}

// dropAbandonedUntil covers a rebuild that ran during a redaction, and was killed before it had got that far.
func (r *Runner) dropAbandonedUntil(ctx context.Context) {
	for follow.Pause(ctx, abandonedInterval) == nil {
		if err := r.repairs.DropAbandonedCopies(ctx); err != nil && ctx.Err() == nil {
			r.logger.Warn("the tables of an interrupted rebuild were not dropped; it will be tried again", "reason", err)
		}
	}
}
