package projections

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
)

func queueHosts(writes *pgx.Batch, u update) {
	for host, a := range u.hosts {
		queueHostRequests(writes, host, a.Requests)
		if a.Status == "" {
			continue // it has only been requested
		}
		writes.Queue(`
			INSERT INTO hosts (host, status, approver, approved_at, review_due, note, allowed_params, denied_paths)
			VALUES ($1, $2, $3, $4, $5::text::date, $6, $7, $8)
			ON CONFLICT (host) DO UPDATE SET
				status = excluded.status, approver = excluded.approver, approved_at = excluded.approved_at,
				review_due = excluded.review_due, note = excluded.note,
				allowed_params = excluded.allowed_params, denied_paths = excluded.denied_paths`,
			a.Host, a.Status, a.Approver, a.ApprovedAt, a.ReviewDue, a.Note, a.AllowedParams, a.DeniedPaths)
	}
	for host, change := range u.timeless {
		if change != 0 {
			writes.Queue(`UPDATE hosts SET timeless_links = timeless_links + $2 WHERE host = $1`, host, change)
		}
	}
}

// Host is an entry of the allowlist.
type Host struct {
	domain.Approval
	ActiveLinks int64
}

// HostFilter selects hosts.
type HostFilter struct {
	Status  domain.HostStatus
	Overdue *bool       // nil selects both
	Only    domain.Host // if set, selects that host whatever its status
}

// activeLinks counts, for a row of hosts, the links whose status is active at @now.
const activeLinks = `timeless_links + (
	SELECT count(*) FROM links
	WHERE links.host = hosts.host AND disabled_at IS NULL AND (starts_at IS NOT NULL OR expires_at IS NOT NULL)
		AND (expires_at IS NULL OR expires_at > @now) AND (starts_at IS NULL OR starts_at <= @now))`

// isOverdue says, for a row of hosts, whether its review was due before @today.
const isOverdue = `(status = 'approved' AND review_due < @today::text::date)`

// Hosts lists hosts by name, starting after one if it is given.
func (c *Catalog) Hosts(
	ctx context.Context, filter HostFilter, after *domain.Host, limit int, now time.Time,
) ([]Host, error) {
	rows, _ := c.pool.Query(ctx, `
		SELECT host, status, approver, approved_at, to_char(review_due, 'YYYY-MM-DD'), note, allowed_params, denied_paths,
			`+activeLinks+`
		FROM hosts
		WHERE (host = @only OR @only = '' AND status = @status) AND host > coalesce(@after, '')
			AND (@overdue::boolean IS NULL OR @overdue = `+isOverdue+`)
		ORDER BY host LIMIT @limit`,
		pgx.NamedArgs{
			"only": filter.Only, "status": filter.Status, "overdue": filter.Overdue, "after": after, "limit": limit,
			"now": now, "today": domain.DateOf(now),
		})
	hosts, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (Host, error) {
		var h Host
		err := row.Scan(&h.Host, &h.Status, &h.Approver, &h.ApprovedAt, &h.ReviewDue, &h.Note,
			&h.AllowedParams, &h.DeniedPaths, &h.ActiveLinks)
		return h, err
	})
	if err != nil {
		return nil, fmt.Errorf("list hosts: %w", err)
	}
	return hosts, nil
}

// ActiveLinks counts the links that redirect to a host now.
func (c *Catalog) ActiveLinks(ctx context.Context, host domain.Host, now time.Time) (int64, error) {
	var count int64
	err := c.pool.QueryRow(ctx, `SELECT coalesce((SELECT `+activeLinks+` FROM hosts WHERE host = @host), 0)`,
		pgx.NamedArgs{"host": host, "now": now}).Scan(&count)
	return count, err
}
