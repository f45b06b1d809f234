package catalog

import (
	"context"

	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/follow"
	"linkdesk/projections/internal/partition"
)

// Each partition counts its timeless links in link_counts, together with its rows. A host's row has the sum.
const (
	countColumns = `host, partition, timeless_links`
	addCounts    = ` ON CONFLICT (host, partition) DO UPDATE
		SET timeless_links = link_counts.timeless_links + excluded.timeless_links`

	// splitCounts spares a split from reading every link.
	splitCounts = `INSERT INTO link_counts (` + countColumns + `) SELECT host, 0, timeless_links FROM hosts`
)

// queueUncount takes the rows that are about to be replaced out of the counts. It goes by the host in each stored row,
// which is the one that was counted: a redaction may since have removed that host from the link's events.
func queueUncount(writes *pgx.Batch, in partition.Set, rows []Row) {
	if len(rows) == 0 {
		return
	}
	folds := make([]string, len(rows))
	for i, row := range rows {
		folds[i] = string(row.Fold)
	}
	// FILTER keeps the planner on the primary key.
	writes.Queue(`
		INSERT INTO link_counts (`+countColumns+`)
		SELECT host, partition, -count(*) FILTER (WHERE `+isTimeless+`) FROM links
		WHERE partition = ANY ($1) AND fold = ANY ($2) GROUP BY host, partition`+addCounts, in, folds)
}

// queueCount adds rows to the counts.
func queueCount(writes *pgx.Batch, lists ...[]Row) {
	var hosts []string
	var partitions []partition.ID
	for _, rows := range lists {
		for _, row := range rows {
			if timelessLink(row.Link) {
				hosts, partitions = append(hosts, string(row.Host)), append(partitions, row.Partition)
			}
		}
	}
	if len(hosts) > 0 {
		writes.Queue(`
			INSERT INTO link_counts (`+countColumns+`)
			SELECT host, partition, count(*) FROM unnest($1::text[], $2::smallint[]) AS added (host, partition)
			GROUP BY host, partition`+addCounts, hosts, partitions)
	}
}

// queueHostCounts gives hosts their sums. If the partitions took the same update, only its hosts can have changed.
// Otherwise they may be further on, and a redaction hides which host a link had.
func queueHostCounts(writes *pgx.Batch, u follow.Update, sameUpdate bool) {
	if len(u.Families) == 0 {
		return
	}
	update := func(which string) string {
		return `
			UPDATE hosts SET timeless_links = counted.links
			FROM (SELECT host, sum(timeless_links) AS links FROM link_counts WHERE ` + which + ` GROUP BY host) AS counted
			WHERE hosts.host = counted.host AND timeless_links <> counted.links`
	}
	if !sameUpdate || len(u.Redacted) > 0 {
		writes.Queue(update(`true`))
		return
	}
	var hosts []string
	seen := map[domain.Host]bool{}
	note := func(links []domain.Link) {
		for _, link := range links {
			if host := link.Destination.Host(); !seen[host] {
				seen[host], hosts = true, append(hosts, string(host))
			}
		}
	}
	note(u.Before)
	for _, family := range u.Families {
		note(family)
	}
	writes.Queue(update(`host = ANY ($1)`)+` AND hosts.host = ANY ($1)`, hosts)
}

// TimelessLinks is how many links of each host are enabled and have no dates.
type TimelessLinks map[domain.Host]int64

// Add counts a link if it is timeless.
func (t TimelessLinks) Add(row Row) {
	if timelessLink(row.Link) {
		t[row.Host]++
	}
}

// CountedByPartitions reads the sums of link_counts.
func CountedByPartitions(ctx context.Context, db checkpoint.Querier) (TimelessLinks, error) {
	var host domain.Host
	var links int64
	counted := TimelessLinks{}
	rows, _ := db.Query(ctx, `SELECT host, sum(timeless_links)::bigint FROM link_counts GROUP BY host`)
	_, err := pgx.ForEachRow(rows, []any{&host, &links}, func() error { counted[host] = links; return nil })
	return counted, err
}
