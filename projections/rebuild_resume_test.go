package projections

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
)

// interruptLinks stops a rebuild at one of its reports, and marks a row of its copies.
func (r rig) interruptLinks(atReport int) {
	ctx, interrupt := context.WithCancel(r.t.Context())
	require.Error(r.t, r.repairs.Rebuild(ctx, LinksName, func(int64, int64) {
		if atReport--; atReport == 0 {
			interrupt()
		}
	}))
	r.Exec(`UPDATE linkdesk_rebuild_links.links SET title = 'from the copies' WHERE code = 'c0'`)
}

// resumesLinks rebuilds, and reports whether the marked row was kept.
func (r rig) resumesLinks() bool {
	require.Eventually(r.t, func() bool { // until Postgres has noticed that the last one is gone
		return r.number(`SELECT count(*) FROM pg_locks JOIN pg_database AS d ON d.oid = database
			WHERE locktype = 'advisory' AND datname = current_database()`) == 0
	}, testTimeout, testTimeout/1000)
	require.NoError(r.t, r.repairs.Rebuild(r.t.Context(), LinksName, unreported))
	return r.number(`SELECT count(*) FROM links WHERE title = 'from the copies'`) == 1
}

func TestAnInterruptedRebuildGoesOnWithItsCopies(t *testing.T) {
	onOneNodeAndApart(t, func(t *testing.T, r rig) {
		r.Append(manyLinks(100)...)
		schema := r.Texts(describeSchema)
		for i, code := range []domain.Code{"before-the-indexes", "after-the-indexes"} {
			r.interruptLinks(1 + i)
			r.Append(created(code))
			require.NoError(t, r.repairs.DropAbandonedCopies(t.Context()))
			assert.True(t, r.resumesLinks(), code)
			assert.Len(t, r.codesOf(LinkFilter{}), 101+i)
			assert.Equal(t, schema, r.Texts(describeSchema))
		}
	})
}

func TestARebuildStartsAgainIfItsCopiesAreOutOfDate(t *testing.T) {
	t.Parallel()
	for name, outdate := range map[string]func(rig){
		"a redaction": func(r rig) { r.redact() },
		"a new index": func(r rig) { r.Exec(`CREATE INDEX titles ON links (title)`) },
		"old age":     func(r rig) { r.Exec(`UPDATE linkdesk_rebuild_links.resumable SET worked_at = '2020-01-01'`) },
		"another log": func(r rig) { r.Exec(`UPDATE linkdesk_rebuild_links.link_partitions SET hash = sha256('other')`) },
		"a request":   func(r rig) { require.NoError(r.t, r.repairs.ForgetRebuild(r.t.Context(), LinksName)) },
	} {
		t.Run(name, func(t *testing.T) {
			r, titled := newRig(t), created("titled")
			titled.Title = personal
			r.Append(append(manyLinks(3), titled)...)
			r.interruptLinks(1)
			outdate(r)
			assert.False(t, r.resumesLinks())
			r.catchUp()
			r.requireVerified()
		})
	}
}

func TestARedactionDropsTheCopiesThatHoldItsText(t *testing.T) {
	r, titled := newRig(t), created("c0")
	titled.Title = personal
	r.Append(titled)
	r.interruptLinks(1)
	r.redact()
	require.NoError(t, r.repairs.DropAbandonedCopies(t.Context()))
	assert.Empty(t, r.Texts(`SELECT nspname::text FROM pg_namespace WHERE nspname LIKE 'linkdesk_rebuild%'`))
}

func TestARedactionFromBeforeARebuildDoesNotKeepItFromResuming(t *testing.T) {
	r, titled := newRig(t), created("titled")
	titled.Title = personal
	r.Append(append(manyLinks(1500), titled)...)
	r.redact()
	r.tamper(`UPDATE events SET schema_version = 99 WHERE position = 1200`)
	require.ErrorContains(t, r.repairs.Rebuild(t.Context(), LinksName, unreported), "event 1200")
	r.tamper(`UPDATE events SET schema_version = 1 WHERE position = 1200`)
	r.Exec(`UPDATE linkdesk_rebuild_links.links SET title = 'from the copies' WHERE code = 'c0'`)
	assert.True(t, r.resumesLinks())
	assert.Empty(t, r.holders())
}
