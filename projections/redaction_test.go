package projections

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/eventstore"
	"linkdesk/projections/internal/follow"
)

const personal = "quillfeather"

func (r rig) redact() {
	r.t.Helper()
	text, err := domain.ParseRedactedText(personal)
	require.NoError(r.t, err)
	_, err = r.log.Redact(r.t.Context(), eventstore.Redaction{Actor: "admin", Text: text, Reason: "asked"})
	require.NoError(r.t, err)
}

// holders names the stores and tables that hold the text.
func (r rig) holders() (names []string) {
	r.t.Helper()
	ctx := r.t.Context()
	for _, table := range []string{"links", "hosts", "host_requests", "host_answers", "domains"} {
		var holds bool
		query := `SELECT EXISTS (SELECT FROM ` + table + ` AS t WHERE t::text ~* $1)`
		require.NoError(r.t, r.pool.QueryRow(ctx, query, personal).Scan(&holds))
		if holds {
			names = append(names, table)
		}
	}
	if strings.Contains(fmt.Sprint(r.redis.MGet(ctx, r.redis.Keys(ctx, "*").Val()...).Val()), personal) {
		names = append(names, "Redis")
	}
	return names
}

func (r rig) requireVerified() {
	r.t.Helper()
	_, err := r.repairs.Verify(r.t.Context())
	require.NoError(r.t, err)
}

func createdAt(code domain.Code, destination domain.Destination) domain.LinkCreated {
	event := created(code)
	event.Destination = destination
	return event
}

func approvedWith(host domain.Host, note string, deniedPaths ...string) domain.Event {
	return domain.HostApproved{
		Host: host, ReviewDue: "2099-01-01", Note: note,
		HostRules: domain.HostRules{AllowedParams: []string{}, DeniedPaths: append([]string{}, deniedPaths...)},
	}
}

func TestProjectionsVerifyWhileBehindARedactionAndThenLoseItsText(t *testing.T) {
	r := newRig(t)
	const host, url = personal + ".example", "https://a.example/" + personal
	titled := created("titled")
	titled.Title, titled.Tags = "É "+personal, []string{"é " + personal}
	r.Append(
		approvedWith("a.example", personal, "/"+personal), approvedWith(host, ""), titled,
		createdAt("in-path", url), createdAt("in-host", "https://"+host+"/"), created("innocent"),
		domain.HostRequested{Host: "open.example", Reason: personal},
		domain.HostRequested{Host: "no.example", Reason: personal},
		domain.HostRequestDeclined{Host: "no.example", Reason: personal},
		domain.DomainConfigured{Domain: "go.example", DomainRules: domain.DomainRules{HomeURL: url}},
	)
	r.catchUp()
	r.Append(disabled("in-path"), disabled("in-host"), approvedWith("a.example", personal),
		domain.DomainConfigured{Domain: "go.example"})
	r.redact()
	require.Equal(t, []string{"links", "hosts", "host_requests", "host_answers", "domains", "Redis"}, r.holders())
	r.requireVerified()

	r.Exec(`UPDATE links SET title = 'tampered' WHERE code = 'innocent'`)
	_, err := r.repairs.Verify(t.Context())
	require.ErrorContains(t, err, `"innocent" differs`, "only the redacted streams are excused")
	r.Exec(`UPDATE links SET title = '' WHERE code = 'innocent'`)

	r.catchUp()
	// This also checks the count of the host that "in-host" no longer names.
	r.requireVerified()
	r.Exec(`DELETE FROM hosts WHERE host = '` + host + `'`) // a host's own name is never redacted
	assert.Empty(t, r.holders())

	r.Exec(`UPDATE links SET title = 'tampered' WHERE code = 'titled'`)
	_, err = r.repairs.Verify(t.Context())
	require.ErrorContains(t, err, `"titled" differs`, "and only until the projector has caught up")
}

func TestAnUpdateThatWasReadBeforeARedactionDoesNotBringTheTextBack(t *testing.T) {
	r := newRig(t)
	r.catchUp()
	page := r.Append(createdAt("old", "https://a.example/"+personal), disabled("old"))
	stale, err := follow.WholeFamilies.Replay(t.Context(), r.log, page)
	require.NoError(t, err)
	r.redact()
	for _, want := range [][]string{{"links", "Redis"}, nil} {
		for _, p := range r.projectors() {
			_, err := p.Apply(t.Context(), stale)
			require.NoError(t, err)
		}
		require.Equal(t, want, r.holders())
		r.catchUp()
	}
	r.requireVerified()
}

func TestALargeRedactionIsAppliedInSeveralUpdates(t *testing.T) {
	r := newRig(t)
	var events []domain.Event
	for n := range 1200 {
		event := created(domain.Code(fmt.Sprint("c", n)))
		event.Title = personal
		events = append(events, event)
	}
	r.Append(events...)
	r.catchUp()
	before, err := r.log.Head(t.Context())
	require.NoError(t, err)
	r.redact()
	r.Append(created("later"))

	page, err := r.log.Read(t.Context(), before)
	require.NoError(t, err)
	first, err := follow.WholeFamilies.Replay(t.Context(), r.log, page)
	require.NoError(t, err)
	assert.Len(t, first.Families, 1000)

	r.catchUp()
	assert.Empty(t, r.holders())
	assert.Len(t, r.inBoth("later", page.End().Position), 1)
	r.requireVerified()
}

func TestOnlyTheCopiesOfARebuildThatHasStoppedAreDropped(t *testing.T) {
	r := newRig(t)
	r.Append(created("a"))
	copies := func() (exist bool) {
		require.NoError(t, r.repairs.DropAbandonedCopies(t.Context()))
		row := r.pool.QueryRow(t.Context(), `SELECT to_regnamespace('linkdesk_rebuild_links') IS NOT NULL`)
		require.NoError(t, row.Scan(&exist))
		return exist
	}
	r.Exec(`CREATE SCHEMA linkdesk_rebuild_links; CREATE TABLE linkdesk_rebuild_links.links AS TABLE links`)
	assert.False(t, copies())

	var whileRunning []bool
	require.NoError(t, r.repairs.Rebuild(t.Context(), LinksName, func(_, _ int64) {
		whileRunning = append(whileRunning, copies())
	}))
	assert.Contains(t, whileRunning, true)
}
