package ratelimit

import (
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func address(n int) netip.Addr {
	return netip.AddrFrom4([4]byte{10, byte(n >> 16), byte(n >> 8), byte(n)})
}

func count(tries int, allow func() bool) (allowed int) {
	for range tries {
		if allow() {
			allowed++
		}
	}
	return allowed
}

func TestTheBurstIsTenSecondsWorthAndRefillsAtTheRate(t *testing.T) {
	t.Parallel()
	for rate, burst := range map[float64]int{500: 5000, 3: 30, 0.5: 5, 0.01: 1} {
		visitors, now := NewVisitors(rate, 1), time.Now()
		allow := func() bool { return visitors.Allow(address(1), now) }
		assert.Equal(t, burst, count(burst+5, allow), rate)
		now = now.Add(time.Duration(float64(time.Second) / rate))
		assert.Equal(t, 1, count(5, allow), rate)
		now = now.Add(time.Hour)
		assert.Equal(t, burst, count(burst+5, allow), rate)
	}
}

func TestABudgetBelongsToAnIPv4AddressAnIPv6NetworkOrASubject(t *testing.T) {
	t.Parallel()
	visitors, now := NewVisitors(0.1, 1), time.Now()
	allow := func(text string) bool { return visitors.Allow(netip.MustParseAddr(text), now) }
	assert.True(t, allow("2001:db8:0:1::1"))
	assert.False(t, allow("2001:db8:0:1:ffff::2"))
	assert.True(t, allow("2001:db8:0:2::1"))
	assert.True(t, allow("192.0.2.1"))
	assert.False(t, allow("::ffff:192.0.2.1"))
	assert.True(t, allow("::ffff:192.0.2.2"))
	assert.True(t, visitors.AllowSubject("growth", now))
	assert.False(t, visitors.AllowSubject("growth", now))
	assert.True(t, visitors.AllowSubject("brand", now))
}

func TestMissesHaveTheirOwnBudgetAndRunUpNoDebt(t *testing.T) {
	t.Parallel()
	visitors, now := NewVisitors(1, 1), time.Now()
	for range 10 {
		require.False(t, visitors.MissBudgetSpent(address(1), now))
		visitors.ChargeMiss(address(1), now)
	}
	visitors.ChargeMiss(address(1), now)
	assert.True(t, visitors.MissBudgetSpent(address(1), now))
	assert.True(t, visitors.Allow(address(1), now))
	assert.False(t, visitors.MissBudgetSpent(address(2), now))
	assert.False(t, visitors.MissBudgetSpent(address(1), now.Add(time.Second)))
}

func TestAFloodOfAddressesRefusesNoNewcomerAndFreesNoScanner(t *testing.T) {
	t.Parallel()
	table, now := newBuckets(1, 16), time.Now()
	allow := func(n int) bool { return table.take(table.addressKey(address(n)), now) == 0 }
	require.Equal(t, 10, count(20, func() bool { return allow(0) }))
	next := 0
	assert.Equal(t, 20_000, count(20_000, func() bool { next++; return allow(next) }))
	assert.False(t, allow(0))
}

func TestConcurrentVisitsShareOneBurst(t *testing.T) {
	t.Parallel()
	visitors, now := NewVisitors(100, 1), time.Now()
	var allowed atomic.Int64
	var group sync.WaitGroup
	for range 20 {
		group.Go(func() { allowed.Add(int64(count(200, func() bool { return visitors.Allow(address(1), now) }))) })
	}
	group.Wait()
	assert.EqualValues(t, 1000, allowed.Load())
}

func BenchmarkAllow(b *testing.B) {
	for name, mask := range map[string]int{"one address": 0, "a million addresses": 1<<20 - 1} {
		b.Run(name, func(b *testing.B) {
			visitors, now := NewVisitors(500, 10), time.Now()
			b.ReportAllocs()
			for n := 0; b.Loop(); n++ {
				visitors.Allow(address(n&mask), now)
			}
		})
	}
}
