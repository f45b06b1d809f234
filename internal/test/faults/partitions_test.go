package faults

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"linkdesk/domain"
	"linkdesk/internal/test/testapp"
	"linkdesk/internal/wire"
)

// prefetching visits a site in a way that adds no click to the stats.
type prefetching struct{ site }

func (p prefetching) Visit(code domain.Code, headers ...testapp.Header) testapp.Reply {
	return p.site.Visit(code, append(headers, testapp.With("Sec-Purpose", "prefetch"))...)
}

func TestAProjectorTakesOverThePartitionsOfOneThatFreezesOrDies(t *testing.T) {
	t.Parallel()
	r := start(t)
	child, db := r.Spawn(testapp.Roles("projector")), r.SQL()
	batch := domain.ClickBatch{Region: "eu"} // large enough to be shared
	for n := range 3000 {
		batch.Counts = append(batch.Counts, domain.ClickCount{Clicks: 1, ClickKey: domain.ClickKey{
			Code: domain.Code(fmt.Sprint("code-", n)), ClickKind: domain.ClickKind{Quarter: domain.QuarterOf(time.Now())},
		}})
	}
	var logged int64
	countsAfter := func(fault func()) {
		r.LogClicks(batch)
		fault()
		r.LogClicks(batch)
		logged += 2 * int64(len(batch.Counts))
		now := time.Now()
		var stats wire.Stats
		testapp.Eventually(t, "the stats catch up", func() bool {
			stats = testapp.Decode[wire.Stats](r.retry(func() testapp.Reply { return r.Admin.Get("/v1/stats") }))
			return stats.AsOf.After(now)
		})
		assert.Equal(t, []int64{logged, logged}, []int64{stats.Clicks, stats.Regions[0].Clicks})
		r.servesEveryoneAt(prefetching{r})
	}
	bothAttend := func() {
		testapp.Eventually(t, "both projectors are present", func() bool { return db.Count(`click_projectors`) == 2 })
	}

	bothAttend()
	countsAfter(child.Freeze)
	countsAfter(child.Thaw)
	bothAttend()
	countsAfter(child.Kill)
	assert.Contains(t, r.Succeed("status", "--partitions"), "clicks/52")
}
