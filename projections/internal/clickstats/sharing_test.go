package clickstats

import (
	"context"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/projections/internal/checkpoint"
	"linkdesk/projections/internal/partition"
)

// largeBatch has enough counts to be shared.
const largeBatch = 3000

// team returns projectors that know of each other. The first has the whole projection's checkpoint.
func (m *clickModel) team(size int) []*Projector {
	team := make([]*Projector, size)
	for i := range team {
		team[i] = NewProjector(m.pool, quiet, nil)
		team[i].id[0] = byte(i)
	}
	require.Eventually(m.t, func() bool { // a slow machine can make one seem absent
		dealt := 0
		for _, p := range team {
			p.attend(m.t.Context())
			dealt += len(p.share.Load().Partitions)
		}
		return dealt == partition.Count
	}, time.Minute, time.Millisecond)
	return team
}

func (m *clickModel) projectWith(p *Projector) {
	m.clicks = p
	m.project()
}

func (m *clickModel) standing() partition.Standing {
	s, err := partition.Read(m.t.Context(), m.pool, checkpoint.ClicksName)
	require.NoError(m.t, err)
	return s
}

func TestProjectorsShareThePartitionsAndTheWholeWaitsForTheLast(t *testing.T) {
	t.Parallel()
	for _, apart := range []string{"false", "true"} {
		t.Run("apart "+apart, func(t *testing.T) {
			m := newClickModel(t)
			m.Exec(`UPDATE checkpoints SET apart = ` + apart)
			team := m.team(3)
			m.click(largeBatch)
			m.projectWith(team[1])
			m.click(largeBatch)
			m.projectWith(team[0])
			assert.Equal(t, partition.Checkpoint{Stamp: checkpoint.Unstamped()}, m.standing().Whole)

			m.projectWith(team[2])
			m.projectWith(team[0])
			s := m.standing()
			assert.EqualValues(t, 1, s.Whole.Position)
			assert.Equal(t, s.Partitions[team[1].share.Load().Partitions[0]].Stamp, s.Whole.Stamp, "that of the slowest")

			m.projectWith(team[1])
			m.projectWith(team[0])
			m.check("shared", 1, 4)
			for _, p := range team {
				assert.Len(t, p.share.Load().Partitions, testutil.CollectAndCount(p.rowsWritten), "it wrote only its own")
			}
		})
	}
}

func TestAProjectorTakesOverFromOneThatIsSilentFailingOrGone(t *testing.T) {
	t.Parallel()
	const silence = `UPDATE click_projectors SET seen_at = seen_at - interval '4 seconds'`
	for name, leave := range map[string]func(*clickModel, *Projector){
		"silent": func(m *clickModel, _ *Projector) { m.Exec(silence) },
		"failing": func(m *clickModel, p *Projector) {
			m.Exec(silence)
			p.failing.Store(true)
			p.attend(m.t.Context())
		},
		"gone": func(m *clickModel, p *Projector) {
			ended, end := context.WithCancel(m.t.Context())
			end()
			p.Attend(ended)
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newClickModel(t)
			team := m.team(2)
			m.click(largeBatch)
			m.projectWith(team[0])
			m.click(largeBatch)
			leave(m, team[0])
			team[1].attend(t.Context())
			m.projectWith(team[1])
			m.check("taken over", 1, 2)
			m.projectWith(team[0])
			m.check("with the first one back", 1, 2)
		})
	}
}

func TestAnyProjectorAppliesASmallBacklogToEveryPartition(t *testing.T) {
	m := newClickModel(t)
	team := m.team(2)
	m.click(100)
	m.projectWith(team[1])
	m.check("by one of two", 1, 2)
}
