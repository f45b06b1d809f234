package projections

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/projections/internal/partition"
)

// manyLinks are created with codes that reach every partition.
func manyLinks(n int) (events []domain.Event) {
	for i := range n {
		events = append(events, created(domain.Code(fmt.Sprint("c", i))))
	}
	return events
}

func (r rig) lookUp(fold domain.Fold) Lookup {
	found, err := LookUpLinks(r.t.Context(), r.pool, fold)
	require.NoError(r.t, err)
	return found
}

func (r rig) activeLinks(host domain.Host) int64 {
	return r.number(`SELECT timeless_links FROM hosts WHERE host = '` + string(host) + `'`)
}

// onOneNodeAndApart runs a test as on plain Postgres, and with the transactions that several nodes need.
func onOneNodeAndApart(t *testing.T, test func(*testing.T, rig)) {
	t.Parallel()
	for _, apart := range []string{"false", "true"} {
		t.Run("apart "+apart, func(t *testing.T) {
			r := newRig(t)
			r.Exec(`UPDATE checkpoints SET apart = ` + apart)
			test(t, r)
		})
	}
}

func TestPostgresAndGoAgreeOnEveryPartition(t *testing.T) {
	r, seen := newRig(t), map[partition.ID]bool{}
	for n := range 200 {
		key := fmt.Sprint("größe/春", n)
		seen[partition.Of(key)] = true
		require.Equal(t, []string{strconv.Itoa(int(partition.Of(key)))}, r.Texts(`SELECT partition_of('`+key+`')::text`))
	}
	assert.Len(t, seen, partition.Count)
	assert.EqualValues(t, partition.Count, r.number(`
		SELECT count(DISTINCT hashint2(partition) >> 28) FROM unnest(all_partitions()) AS partition`),
		"each is in its own sixteenth of the hashes, which Citus makes a shard")
}

func TestAPartitionThatCannotBeWrittenHaltsAloneAndKeepsItsOwnStamp(t *testing.T) {
	onOneNodeAndApart(t, func(t *testing.T, r rig) {
		require.NotEqual(t, partition.Of("c0"), partition.Of("c1"))
		r.Append(append([]domain.Event{approved("a.example", "2030-01-01")}, manyLinks(100)...)...)
		r.catchUp()
		before := r.lookUp("c0").Progress

		r.Exec(`ALTER TABLE links ADD CONSTRAINT stuck CHECK (code <> 'c0' OR disabled_at IS NULL)`)
		r.Append(disabled("c0"), disabled("c1"))
		g := r.goal()
		_, err := r.links().Projector.Advance(t.Context(), g)
		require.ErrorContains(t, err, fmt.Sprintf("partitions [%d]", partition.Of("c0")))

		stuck, free := r.lookUp("c0"), r.lookUp("c1")
		assert.Equal(t, before, stuck.Progress)
		assert.Equal(t, []bool{false, true}, []bool{stuck.Routes[0].Disabled, free.Routes[0].Disabled})
		assert.Equal(t, Progress{Position: 103, Stamp: g.Noted}, free.Progress)
		whole, err := LinksProgress(t.Context(), r.pool)
		require.NoError(t, err)
		assert.Equal(t, before, whole, "the whole follows its slowest partition")
		r.requireVerified()

		r.Exec(`ALTER TABLE links DROP CONSTRAINT stuck`)
		r.catchUp()
		assert.True(t, r.inBoth("c0", 103)[0].Disabled)
		assert.EqualValues(t, 98, r.activeLinks("a.example"))
		r.requireVerified()
	})
}

func TestPartitionsThatHaveTakenDifferentPagesCountEachLinkOnce(t *testing.T) {
	onOneNodeAndApart(t, func(t *testing.T, r rig) {
		r.Append(approved("a.example", "2030-01-01"), approved("b.example", "2030-01-01"))
		r.catchUp()
		// Each page halts one more partition, which leaves them at many positions.
		for n, event := range manyLinks(12) {
			link, _ := event.(domain.LinkCreated)
			moved := link.Terms
			moved.Destination = "https://b.example/"
			r.Exec(fmt.Sprintf(`ALTER TABLE links ADD CONSTRAINT stuck_%[1]d CHECK (code <> 'c%[1]d')`, n))
			r.Append(link, created("free"+link.Code), domain.LinkEdited{Code: link.Code, Before: link.Terms, After: moved})
			_, err := r.links().Projector.Advance(t.Context(), r.goal())
			require.Error(t, err)
		}
		assert.Greater(t, r.number(`SELECT count(DISTINCT position) FROM link_partitions`), int64(5))
		r.requireVerified()

		for n := range 12 {
			r.Exec(fmt.Sprint(`ALTER TABLE links DROP CONSTRAINT stuck_`, n))
		}
		r.catchUp()
		assert.Equal(t, []int64{12, 12}, []int64{r.activeLinks("a.example"), r.activeLinks("b.example")})
		r.requireVerified()
	})
}

func TestTheFirstReleasesProjectorWritesUntilANewOneHasTakenOver(t *testing.T) {
	r := newRig(t)
	r.Append(approved("a.example", "2030-01-01"), created("sale"))
	r.catchUp()
	// This is how that release leaves the tables.
	r.Exec(`
		UPDATE checkpoints SET split_position = NULL; TRUNCATE link_partitions, link_counts;
		WITH old AS (DELETE FROM links RETURNING *) INSERT INTO links (code, fold, code_kind, owner, destination, host, title,
			tags, redirect_type, created_at, position, takedown, version, search)
		SELECT code, fold, code_kind, owner, destination, host, title,
			tags, redirect_type, created_at, position, takedown, version, search FROM old`)
	const oldMove = `UPDATE checkpoints SET position = position + 1 WHERE name = 'links'`
	r.Exec(`BEGIN; ` + oldMove + `; ROLLBACK`)
	assert.Len(t, r.inBoth("sale", 2), 1)
	r.requireVerified()

	r.Append(created("next"), disabled("sale"))
	r.catchUp()
	assert.True(t, r.inBoth("sale", 4)[0].Disabled)
	assert.EqualValues(t, 1, r.activeLinks("a.example"))
	r.requireVerified()
	_, err := r.pool.Exec(t.Context(), oldMove)
	assert.ErrorContains(t, err, "this_projector_must_be_upgraded")
}

func TestVerifyFindsARowInTheWrongPartitionAndAWrongCount(t *testing.T) {
	r := newRig(t)
	r.Append(approved("a.example", "2030-01-01"), created("c0"))
	r.catchUp()
	r.Exec(`UPDATE link_counts SET timeless_links = timeless_links + 1`)
	_, err := r.repairs.Verify(t.Context())
	assert.ErrorContains(t, err, `"a.example" in link_counts`)
	r.Exec(`UPDATE links SET partition = partition_of('c1')`)
	_, err = r.repairs.Verify(t.Context())
	assert.ErrorContains(t, err, `"c0" differs from its events in Partition`)
}

func TestDistributingWithoutCitusSaysSoAndChangesNothing(t *testing.T) {
	r := newRig(t)
	err := r.repairs.Distribute(t.Context(), func(string) { t.Error("it began to work") })
	assert.ErrorContains(t, err, "CREATE EXTENSION citus")
	assert.Zero(t, r.number(`SELECT count(*) FROM checkpoints WHERE apart OR split_position IS NOT NULL`))
}
