// Package release checks that today's code opens what each release stored.
//
// testdata holds a folder for each release, which is never edited: a database dump, an event export, and what that
// release answered from them. To add one: go test ./internal/test/release -run Records -release NAME
package release

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/internal/test/testapp"
	"linkdesk/internal/test/teststore"
)

func TestMain(m *testing.M) { teststore.Main(m) }

// The files of a release.
const (
	dumpFile    = "database.sql"
	exportFile  = "events.jsonl"
	answersFile = "answers.json"
)

// answers is what a release said about its data.
type answers struct {
	Head string `json:"head"`
	// Key is an admin's API key, which exists only in the dump.
	Key        string      `json:"key"`
	Migrations []migration `json:"migrations"`
	Visits     []visit     `json:"visits"`
	Reads      []read      `json:"reads"`
	DumpOnly   []read      `json:"stats"` // an export holds no clicks and no people
}

type migration struct {
	File   string `json:"file"`
	SHA256 string `json:"sha256"`
}

type visit struct {
	Code     domain.Code `json:"code"`
	Status   int         `json:"status"`
	Location string      `json:"location"`
}

type read struct {
	Path string          `json:"path"`
	Body json.RawMessage `json:"body"`
}

func releases(t *testing.T) []string {
	dirs, err := filepath.Glob("testdata/*")
	require.NoError(t, err)
	require.NotEmpty(t, dirs)
	return dirs
}

func readFile(t *testing.T, path ...string) []byte {
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return content
}

func answersOf(t *testing.T, dir string) (a answers) {
	require.NoError(t, json.Unmarshal(readFile(t, dir, answersFile), &a))
	return a
}

func migrations(t *testing.T) (all []migration) {
	files, err := filepath.Glob("../../../migrations/*.sql")
	require.NoError(t, err)
	for _, file := range files {
		all = append(all, migration{filepath.Base(file), fmt.Sprintf("%x", sha256.Sum256(readFile(t, file)))})
	}
	return all
}

func TestNoReleasedMigrationHasChanged(t *testing.T) {
	for _, dir := range releases(t) {
		assert.Subset(t, migrations(t), answersOf(t, dir).Migrations, dir)
	}
}

func TestEveryReleasesDumpAndExportOpen(t *testing.T) {
	t.Parallel()
	for _, dir := range releases(t) {
		t.Run(filepath.Base(dir)+" dump", func(t *testing.T) { openDump(t, dir) })
		t.Run(filepath.Base(dir)+" export", func(t *testing.T) { openExport(t, dir) })
	}
}

func openDump(t *testing.T, dir string) {
	want, database := answersOf(t, dir), teststore.Database(t)
	teststore.Load(t, database, readFile(t, dir, dumpFile))
	s := testapp.Open(t, testapp.Database(database))
	admin := s.Client(want.Key)
	for range 2 { // as it was stored, and then as today's projectors build it
		s.Succeed("verify", "--head", want.Head)
		requireReads(t, admin, append(want.Reads, want.DumpOnly...))
		requireVisits(t, s, want.Visits)
		s.Succeed("rebuild", "all")
	}
	requireCommandsWork(t, s, admin)
}

func openExport(t *testing.T, dir string) {
	want, export := answersOf(t, dir), filepath.Join(dir, exportFile)
	s := testapp.Open(t)
	s.Succeed("verify", "--file", export, "--head", want.Head)
	s.Succeed("events", "restore", export, "--head", want.Head)
	s.Succeed("verify", "--head", want.Head)
	assert.Equal(t, string(readFile(t, export)), s.Succeed("events", "export"))
	admin := s.As(adminSubject, "admin")
	requireReads(t, admin, want.Reads)
	requireVisits(t, s, want.Visits)
	requireCommandsWork(t, s, admin)
}

func requireReads(t *testing.T, by *testapp.Client, reads []read) {
	for _, r := range reads {
		requireHolds(t, r.Path, r.Body, []byte(by.Get(r.Path).Expect(http.StatusOK).Body))
	}
}

// requireVisits sends HEAD, which adds no click.
func requireVisits(t *testing.T, s *testapp.Stack, visits []visit) {
	for _, want := range visits {
		assert.Equal(t, want, visitOf(t, s, want.Code))
	}
}

func visitOf(t *testing.T, s *testapp.Stack, code domain.Code) visit {
	reply := testapp.Answered(t, func() testapp.Reply { return s.Browse(http.MethodHead, "/s/"+string(code)) })
	return visit{code, reply.Status, reply.Header.Get("Location")}
}

// requireCommandsWork checks that old requests are known as repeats, and that the chain takes new events.
func requireCommandsWork(t *testing.T, s *testapp.Stack, admin *testapp.Client) {
	createSale(admin).Expect(http.StatusOK)
	assert.Contains(t, importFile(admin).Body, `"created":0`)
	admin.Settle(func() testapp.Reply { return admin.Disable("sale") }).Expect(http.StatusNoContent)
	assert.Equal(t, http.StatusGone, visitOf(t, s, "sale").Status)
	s.Succeed("verify")
}

// requireHolds allows a later release to add fields, and nothing else.
func requireHolds(t *testing.T, where string, want, got json.RawMessage) {
	var wantFields, gotFields map[string]json.RawMessage
	var wantItems, gotItems []json.RawMessage
	switch {
	case strings.HasSuffix(where, ".asOf"): // it follows the clock
	case want[0] == '{' && json.Unmarshal(want, &wantFields) == nil && json.Unmarshal(got, &gotFields) == nil:
		for name, field := range wantFields {
			require.Contains(t, gotFields, name, where)
			requireHolds(t, where+"."+name, field, gotFields[name])
		}
	case want[0] == '[' && json.Unmarshal(want, &wantItems) == nil && json.Unmarshal(got, &gotItems) == nil:
		require.Len(t, gotItems, len(wantItems), where)
		for i := range wantItems {
			requireHolds(t, fmt.Sprint(where, ".", i), wantItems[i], gotItems[i])
		}
	default:
		require.JSONEq(t, string(want), string(got), where)
	}
}
