// Package version names the running build.
package version

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// The linker sets these, as deploy/build.sh tells it to. Nothing changes them afterwards.
var linkedVersion, linkedCommit string

const unknown = "unknown"

// Build says what a binary was made from. No field is empty: what was not recorded is "unknown".
type Build struct {
	Version  string // such as v1.2.0, or v1.2.0-3-g0ba05f7-dirty for three commits and some edits later
	Commit   string // the full hash
	Go       string // such as go1.26.8
	Platform string // such as linux/amd64
}

// Current describes this binary. After a plain `go build` it relies on what the toolchain recorded.
func Current() Build {
	recorded, ok := debug.ReadBuildInfo()
	if !ok {
		recorded = &debug.BuildInfo{}
	}
	return describe(linkedVersion, linkedCommit, recorded)
}

func describe(version, commit string, recorded *debug.BuildInfo) Build {
	if recorded.Main.Version != "(devel)" {
		version = cmp.Or(version, recorded.Main.Version)
	}
	for _, setting := range recorded.Settings {
		if setting.Key == "vcs.revision" {
			commit = cmp.Or(commit, setting.Value)
		}
	}
	return Build{
		Version: cmp.Or(version, unknown), Commit: cmp.Or(commit, unknown),
		Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH,
	}
}

// String is one line that begins with the version.
func (b Build) String() string {
	return fmt.Sprintf("%s (commit %s, %s, %s)", b.Version, b.Commit, b.Go, b.Platform)
}
