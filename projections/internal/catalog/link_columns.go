package catalog

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
	"linkdesk/eventstore"
	"linkdesk/projections/internal/partition"
)

// Row is a row of links: a link, and the columns that are derived from it.
type Row struct {
	domain.Link
	Partition partition.ID
	Fold      domain.Fold
	Host      domain.Host
	Search    string
	plainColumns
	PlainVersion int // the version of the link that the plain columns were made from
}

// RowOf returns the row that the projector stores for a link.
func RowOf(l domain.Link) Row {
	fold := l.Code.Fold()
	return Row{l, partition.Of(fold), fold, l.Destination.Host(), searchText(l), plainOf(l), l.Version}
}

// fieldColumns hold the fields of domain.Link. A new field needs a line here and a migration. Writing and reading
// links, verifying them and rebuilding them all go by this list.
var fieldColumns = []column{
	text("code", func(r *Row) *domain.Code { return &r.Code }),
	text("code_kind", func(r *Row) *domain.CodeKind { return &r.CodeKind }),
	text("owner", func(r *Row) *domain.Subject { return &r.Owner }),
	text("team", func(r *Row) *domain.Team { return &r.Team }),
	text("destination", func(r *Row) *domain.Destination { return &r.Destination }),
	text("title", func(r *Row) *string { return &r.Title }),
	tagList("tags", func(r *Row) *[]string { return &r.Tags }),
	typed("redirect_type", "bigint", func(r *Row) *domain.RedirectType { return &r.RedirectType }),
	typed("starts_at", "timestamptz", func(r *Row) **time.Time { return &r.StartsAt }),
	typed("expires_at", "timestamptz", func(r *Row) **time.Time { return &r.ExpiresAt }),
	typed("created_at", "timestamptz", func(r *Row) *time.Time { return &r.CreatedAt }),
	typed("position", "bigint", func(r *Row) *int64 { return &r.Position }),
	typed("disabled_at", "timestamptz", func(r *Row) **time.Time { return &r.DisabledAt }),
	typed("takedown", "boolean", func(r *Row) *bool { return &r.Takedown }),
	typed("imported_clicks", "bigint", func(r *Row) **int64 { return &r.ImportedClicks }),
	typed("version", "bigint", func(r *Row) *int { return &r.Version }),
}

// rowColumns adds the derived columns, which serve lookups and searches.
var rowColumns = slices.Concat(fieldColumns, []column{
	converted("partition", "smallint", func(r *Row) *partition.ID { return &r.Partition },
		func(id partition.ID) int16 { return int16(id) }),
	text("fold", func(r *Row) *domain.Fold { return &r.Fold }),
	text("host", func(r *Row) *domain.Host { return &r.Host }),
	text("search", func(r *Row) *string { return &r.Search }),
	typed("plain_search", "text", func(r *Row) **string { return &r.PlainSearch }),
	tagList("plain_tags", func(r *Row) *[]string { return &r.PlainTags }).through(`nullif(%s, '{}')`),
	typed("plain_version", "bigint", func(r *Row) *int { return &r.PlainVersion }),
})

var (
	linkColumns            = names(fieldColumns) // what scanLink reads
	insertRows, upsertRows = writeStatements()
)

// column describes a column of links. One statement writes many rows, with an array parameter for each column.
type column struct {
	name   string
	source string          // SQL that gives the column's values, where %s is the parameter
	array  func([]Row) any // the parameter
	target func(*Row) any  // where to scan the column
}

// converted describes a column whose field is converted before it is sent.
func converted[F, V any](name, sqlType string, field func(*Row) *F, convert func(F) V) column {
	array := func(rows []Row) any {
		values := make([]V, len(rows))
		for i := range rows {
			values[i] = convert(*field(&rows[i]))
		}
		return values
	}
	return column{name, "unnest(%s::" + sqlType + "[])", array, func(r *Row) any { return field(r) }}
}

func typed[F any](name, sqlType string, field func(*Row) *F) column {
	return converted(name, sqlType, field, func(f F) F { return f })
}

// text sends plain strings, which pgx encodes without reflection.
func text[F ~string](name string, field func(*Row) *F) column {
	return converted(name, "text", field, func(f F) string { return string(f) })
}

// tagList sends each list as one string, since Postgres has no array of arrays. No tag has a "|".
func tagList(name string, field func(*Row) *[]string) column {
	join := func(tags []string) string { return strings.Join(tags, "|") }
	return converted(name, "text", field, join).through(`string_to_array(%s, '|')`)
}

// through passes the column's values through an SQL expression before they are stored.
func (c column) through(expression string) column {
	c.source = fmt.Sprintf(expression, c.source)
	return c
}

func names(columns []column) string {
	list := make([]string, len(columns))
	for i, c := range columns {
		list[i] = c.name
	}
	return strings.Join(list, ", ")
}

func writeStatements() (insert, upsert string) {
	var sources, updates []string
	for i, c := range rowColumns {
		sources = append(sources, fmt.Sprintf(c.source, fmt.Sprint("$", i+1)))
		if c.name != "partition" && c.name != "fold" && c.name != "code" {
			updates = append(updates, c.name+" = excluded."+c.name)
		}
	}
	insert = `INSERT INTO links (` + names(rowColumns) + `) SELECT ` + strings.Join(sources, ", ")
	// The key is named, because Citus needs the partition in it.
	return insert, insert + ` ON CONFLICT ON CONSTRAINT links_pkey DO UPDATE SET ` + strings.Join(updates, ", ")
}

func queueRows(writes *pgx.Batch, statement string, rows []Row) {
	if len(rows) == 0 {
		return
	}
	arrays := make([]any, len(rowColumns))
	for i, c := range rowColumns {
		arrays[i] = c.array(rows)
	}
	writes.Queue(statement, arrays...)
}

func (r *Row) targets(columns []column) []any {
	targets := make([]any, len(columns))
	for i, c := range columns {
		targets[i] = c.target(r)
	}
	return targets
}

func scanLink(row pgx.CollectableRow) (domain.Link, error) {
	var r Row
	err := row.Scan(r.targets(fieldColumns)...)
	return r.Link, err
}

// WalkLinks reads every row in the order of its key. A row that awaits its backfill comes as it will be afterwards.
func WalkLinks(ctx context.Context, tx pgx.Tx) (*eventstore.Walk[Row], error) {
	return eventstore.NewWalk(ctx, tx, "link_rows", func(row pgx.CollectableRow) (r Row, err error) {
		var waiting bool
		err = row.Scan(append(r.targets(rowColumns), &waiting)...)
		if waiting {
			r.plainColumns = plainOf(r.Link)
		}
		r.PlainVersion = r.Version // the backfill leaves it at 0 in a row that has nothing to fill in
		return r, err
	}, `SELECT `+names(rowColumns)+`, `+needsBackfill+` FROM links ORDER BY fold, code`)
}
