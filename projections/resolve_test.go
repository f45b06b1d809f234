package projections

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"linkdesk/domain"
)

func TestAFlushedRedisIsFilledFromTheLog(t *testing.T) {
	r := newRig(t)
	r.append(created("sale"), disabled("sale"))
	r.catchUp()
	require.NoError(t, r.redis.FlushAll(t.Context()).Err())
	require.NoError(t, r.redis.ScriptFlush(t.Context()).Err())
	assert.Equal(t, Lookup{Progress: Progress{Stamp: unstamped()}}, r.inRedis("sale"))
	r.catchUp()
	assert.True(t, r.inBoth("sale", 2)[0].Disabled)
}

func TestAChangeToAnEvictedEntryWritesTheWholeFamily(t *testing.T) {
	r := newRig(t)
	r.append(created("sale"), created("SALE"))
	r.catchUp()
	require.NoError(t, r.redis.Del(t.Context(), entryKey(PartitionOf("sale"), "sale")).Err())
	require.Empty(t, r.inRedis("sale").Routes)
	r.deliver(r.append(disabled("sale")), true)
	assert.Len(t, r.inBoth("sale", 3), 2)
}

func TestEntriesDoNotCountAfterTheirMetaKeyIsEvicted(t *testing.T) {
	r := newRig(t)
	r.append(created("sale"))
	r.catchUp()
	number := PartitionOf("sale")
	before, err := r.resolve.table.partitions(t.Context())
	require.NoError(t, err)
	require.NoError(t, r.redis.Del(t.Context(), metaKey(number)).Err())
	assert.Empty(t, r.inRedis("sale").Routes)
	slowest, err := r.resolve.table.Progress(t.Context())
	require.NoError(t, err)
	assert.Equal(t, Progress{Stamp: unstamped()}, slowest)

	// A slow projector's stamp for the old epoch arrives after the restart.
	_, err = r.resolve.table.run(t.Context(), []scriptCall{
		resetCall(partition{number: number}), stampCall(before[number], goal{noted: time.Now()}),
	})
	require.NoError(t, err)
	assert.Equal(t, Lookup{Progress: Progress{Stamp: unstamped()}}, r.inRedis("sale"))

	r.append(disabled("sale"))
	r.catchUp()
	assert.True(t, r.inBoth("sale", 2)[0].Disabled)
}

func TestALateResetLeavesARestartedPartitionAlone(t *testing.T) {
	r := newRig(t)
	r.append(created("sale"))
	r.catchUp()
	_, err := r.resolve.table.run(t.Context(), []scriptCall{resetCall(partition{number: PartitionOf("sale")})})
	require.NoError(t, err)
	assert.Len(t, r.inBoth("sale", 1), 1)
}

func TestARedisFilledFromAnotherLogStartsAgain(t *testing.T) {
	other := newRig(t)
	other.append(created("ghost"))
	other.catchUp()

	r := rigOn(t, other.redis)
	r.append(created("real"))
	r.catchUp()
	assert.Empty(t, r.inBoth("ghost", 1))
	assert.Len(t, r.inBoth("real", 1), 1)
}

func TestAnEntryReadsBackAsItWasWrittenUnderItsEpochAlone(t *testing.T) {
	t.Parallel()
	moment := rapid.Ptr(rapid.Map(rapid.Int64Range(-1e15, 2e17), func(micros int64) time.Time {
		return time.UnixMicro(micros).UTC()
	}), true)
	codes, paths := rapid.StringMatching(`[\w-]{1,64}`), rapid.StringMatching(`[ -~é]{0,80}`)
	families := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) domain.Route {
		return domain.Route{
			Code:         domain.Code(codes.Draw(t, "code")),
			Destination:  domain.Destination("https://a.example/" + paths.Draw(t, "path")),
			RedirectType: rapid.SampledFrom([]domain.RedirectType{domain.Permanent, domain.Temporary}).Draw(t, "type"),
			AnyCase:      rapid.Bool().Draw(t, "any case"), Disabled: rapid.Bool().Draw(t, "disabled"),
			StartsAt: moment.Draw(t, "start"), ExpiresAt: moment.Draw(t, "expiry"),
		}
	}), 1, 4)
	for seed := range 200 {
		routes := domain.Routes(families.Example(seed))
		entry := "epoch" + string(formatRoutes(routes))
		require.Equal(t, routes, parseRoutes(entry, "epoch"), "seed %d", seed)
		require.Empty(t, parseRoutes(entry, "other"), "seed %d", seed)
	}
}

func TestAValueInAnotherFormCountsAsAbsent(t *testing.T) {
	t.Parallel()
	for _, entry := range []string{
		"", "e", "e\nsale a e 302 - -", "e\nsale a e x - - https://a.example/", "e\nsale a e 302 x - https://a.example/",
		"e\nsale a e 302 - x https://a.example/", "e\nsale a e 302 - - https://a.example/\nrubbish",
	} {
		assert.Empty(t, parseRoutes(entry, "e"), entry)
	}
	for _, text := range []string{"", "e", "e 1 abc 1"} {
		assert.Equal(t, meta{stamp: unstamped()}, parseMeta(text), text)
	}
}
