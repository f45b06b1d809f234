package catalog

import (
	"fmt"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/eventstore"
	"linkdesk/internal/test/testlog"
	"linkdesk/internal/test/teststore"
	"linkdesk/projections/internal/follow"
)

func TestMain(m *testing.M) { teststore.Main(m) }

// The links have every mix of a start and an expiry before, at and after the present, each enabled and disabled.
func TestStatusInSQLAgreesWithTheDomain(t *testing.T) {
	ctx, pool := t.Context(), testlog.Database(t)
	db, log := testlog.On(t, pool), eventstore.New(pool)
	tx, err := pool.Begin(ctx) // the view goes by now(), which stands still in a transaction
	require.NoError(t, err)
	defer func() { assert.NoError(t, tx.Rollback(ctx)) }()
	var now time.Time
	require.NoError(t, tx.QueryRow(ctx, `SELECT now()`).Scan(&now))

	rules := domain.HostRules{AllowedParams: []string{}, DeniedPaths: []string{}}
	creates := []domain.Event{domain.HostApproved{Host: "a.example", ReviewDue: "2099-01-01", HostRules: rules}}
	var disables []domain.Event
	want := map[domain.Status][]domain.Code{}
	times := []*time.Time{nil, new(now.Add(-time.Microsecond)), &now, new(now.Add(time.Microsecond))}
	for n := range 32 {
		link, disabled := testlog.Created(domain.Code(fmt.Sprint("c", n))), n >= 16
		link.StartsAt, link.ExpiresAt = times[n%4], times[n/4%4]
		creates = append(creates, link)
		if disabled {
			disables = append(disables, domain.LinkDisabled{Code: link.Code})
		}
		status := domain.Route{StartsAt: link.StartsAt, ExpiresAt: link.ExpiresAt, Disabled: disabled}.StatusAt(now)
		want[status] = append(want[status], link.Code)
	}
	for _, events := range [][]domain.Event{creates, disables} {
		u, err := follow.WholeFamilies.Replay(ctx, log, db.Append(events...))
		require.NoError(t, err)
		_, err = Consumer(pool, log).Projector.Apply(ctx, u)
		require.NoError(t, err)
	}

	selected := func(from string, args pgx.NamedArgs) []domain.Code {
		rows, _ := tx.Query(ctx, `SELECT code FROM `+from, args)
		codes, err := pgx.CollectRows(rows, pgx.RowTo[domain.Code])
		require.NoError(t, err)
		return codes
	}
	require.Len(t, want, 4)
	for status, codes := range want {
		args := pgx.NamedArgs{"at": now, "status": status}
		assert.ElementsMatch(t, codes, selected(`links WHERE `+statusCondition(status), args), status)
		assert.ElementsMatch(t, codes, selected(`analytics.links WHERE status = @status`, args), status)
	}
	assert.Equal(t, []domain.Code{"c0"}, selected(`links WHERE `+isTimeless, nil))
	active, err := New(pool).ActiveLinks(ctx, "a.example", now)
	require.NoError(t, err)
	assert.Len(t, want[domain.Active], int(active))
}
