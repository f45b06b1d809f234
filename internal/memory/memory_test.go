package memory

import (
	"context"
	"math"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheLimitGivesWayToWhatIsInUseAndComesBack(t *testing.T) {
	large := make([]byte, budget)
	runtime.GC()
	assert.Greater(t, limit(), int64(budget)*5/4)
	runtime.KeepAlive(large)
	runtime.GC()
	assert.EqualValues(t, budget, limit())
}

func TestAnOperatorsOwnLimitIsLeftAlone(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	ended, end := context.WithCancel(t.Context())
	end()
	for before, after := range map[int64]int64{math.MaxInt64: budget, 1 << 30: 1 << 30} {
		debug.SetMemoryLimit(before)
		Hold(ended)
		assert.Equal(t, after, debug.SetMemoryLimit(-1))
	}
}
