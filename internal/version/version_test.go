package version

import (
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"
)

func inCheckout() *debug.BuildInfo {
	return &debug.BuildInfo{
		Main:     debug.Module{Version: "v0.0.0-20300615120000-0ba05f7c11aa+dirty"},
		Settings: []debug.BuildSetting{{Key: "vcs", Value: "git"}, {Key: "vcs.revision", Value: "0ba05f7c11aa"}},
	}
}

func TestWhatTheLinkerWasToldComesFirst(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "v1.2.0 (commit d24cef8, "+runtime.Version()+", "+runtime.GOOS+"/"+runtime.GOARCH+")",
		describe("v1.2.0", "d24cef8", inCheckout()).String())
}

func TestAPlainBuildIsNamedByWhatTheToolchainRecorded(t *testing.T) {
	t.Parallel()
	build := describe("", "", inCheckout())
	assert.Equal(t, "v0.0.0-20300615120000-0ba05f7c11aa+dirty", build.Version)
	assert.Equal(t, "0ba05f7c11aa", build.Commit)
}

func TestABuildOutsideACheckoutSaysThatItIsUnknown(t *testing.T) {
	t.Parallel()
	for _, recorded := range []*debug.BuildInfo{{}, {Main: debug.Module{Version: "(devel)"}}} {
		build := describe("", "", recorded)
		assert.Equal(t, "unknown", build.Version)
		assert.Equal(t, "unknown", build.Commit)
	}
}
