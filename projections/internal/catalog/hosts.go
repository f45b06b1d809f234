package catalog

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
	"linkdesk/eventstore"
	"linkdesk/projections/internal/follow"
)

const (
	hostColumns = `host, status, approver, approved_at, review_due, note, allowed_params, denied_paths`
	// selectHosts starts a query for scanHost, which needs two more columns: a version, and a count of links.
	selectHosts = `
		SELECT host, status, approver, approved_at, to_char(review_due, 'YYYY-MM-DD'), note, allowed_params, denied_paths, `
)

func scanHost(row pgx.CollectableRow, a *domain.Approval, links *int64) error {
	return row.Scan(&a.Host, &a.Status, &a.Approver, &a.ApprovedAt, &a.ReviewDue, &a.Note,
		&a.AllowedParams, &a.DeniedPaths, &a.Version, links)
}

func queueHosts(writes *pgx.Batch, u follow.Update) {
	for host, a := range u.Hosts {
		queueHostRequests(writes, host, a.Requests)
		if a.Status == "" {
			continue // it has only been requested
		}
		writes.Queue(`
			INSERT INTO hosts (`+hostColumns+`) VALUES ($1, $2, $3, $4, $5::text::date, $6, $7, $8)
			ON CONFLICT (host) DO UPDATE SET
				status = excluded.status, approver = excluded.approver, approved_at = excluded.approved_at,
				review_due = excluded.review_due, note = excluded.note,
				allowed_params = excluded.allowed_params, denied_paths = excluded.denied_paths`,
			a.Host, a.Status, a.Approver, a.ApprovedAt, a.ReviewDue, a.Note, a.AllowedParams, a.DeniedPaths)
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
	Search  string      // a part of the name or the note, or a URL
}

// isOverdue says, for a row of hosts, whether its review was due before @today.
const isOverdue = `(status = 'approved' AND review_due < @today::text::date)`

// Hosts lists hosts by name, starting after one if it is given.
func (c *Catalog) Hosts(
	ctx context.Context, filter HostFilter, after *domain.Host, limit int, now time.Time,
) ([]Host, error) {
	rows, _ := c.pool.Query(ctx, selectHosts+`coalesce(version, 0), active_links FROM `+withActiveLinks(`
		SELECT hosts.*, version FROM hosts LEFT JOIN host_versions USING (host)
		WHERE (host = @only OR @only = '' AND status = @status) AND host > coalesce(@after, '')
			AND (@overdue::boolean IS NULL OR @overdue = `+isOverdue+`)
			AND (strpos(host, @name) > 0 OR strpos(lower(note), lower(btrim(@search))) > 0)
		ORDER BY host LIMIT @limit`)+` ORDER BY host`,
		pgx.NamedArgs{
			"only": filter.Only, "status": filter.Status, "overdue": filter.Overdue, "after": after, "limit": limit,
			"at": now, "today": domain.DateOf(now), "name": domain.HostSearched(filter.Search), "search": filter.Search,
		})
	hosts, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (h Host, err error) {
		err = scanHost(row, &h.Approval, &h.ActiveLinks)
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
	err := c.pool.QueryRow(ctx,
		`SELECT coalesce(max(active_links), 0) FROM `+withActiveLinks(`SELECT * FROM hosts WHERE host = @host`),
		pgx.NamedArgs{"host": host, "at": now}).Scan(&count)
	return count, err
}

// HostNames lists every host that was ever approved, and so every host that a link can lead to.
func (c *Catalog) HostNames(ctx context.Context) ([]domain.Host, error) {
	rows, _ := c.pool.Query(ctx, `SELECT host FROM hosts ORDER BY host`)
	hosts, err := pgx.CollectRows(rows, pgx.RowTo[domain.Host])
	if err != nil {
		return nil, fmt.Errorf("list the names of hosts: %w", err)
	}
	return hosts, nil
}

// HostRow is a row of hosts, as it is verified.
type HostRow struct {
	domain.Approval
	TimelessLinks int64
}

// WalkHosts reads every host in the order of its name, without its version.
func WalkHosts(ctx context.Context, tx pgx.Tx) (*eventstore.Walk[HostRow], error) {
	return eventstore.NewWalk(ctx, tx, "host_rows", func(row pgx.CollectableRow) (h HostRow, err error) {
		err = scanHost(row, &h.Approval, &h.TimelessLinks)
		return h, err
	}, selectHosts+`0, timeless_links FROM hosts ORDER BY host`)
}
