package release

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/internal/test/testapp"
	"linkdesk/internal/test/testidp"
	"linkdesk/internal/test/teststore"
	"linkdesk/internal/wire"
)

var release = flag.String("release", "", "keep what this build stores in testdata, under this name")

const adminSubject = "root"

func TestThisBuildRecordsEveryKindOfEventAndOpensItAgain(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if *release != "" {
		dir = filepath.Join("testdata", *release)
		require.NoError(t, os.Mkdir(dir, 0o755), "a release's files are never replaced")
	}
	record(t, dir)

	schemas, err := filepath.Glob("../../../eventstore/testdata/events/*.json")
	require.NoError(t, err)
	require.NotEmpty(t, schemas)
	for _, schema := range schemas {
		name, _, _ := strings.Cut(filepath.Base(schema), ".")
		require.Contains(t, string(readFile(t, dir, exportFile)), `"type":"`+name+`"`)
	}
	openDump(t, dir)
}

func record(t *testing.T, dir string) {
	provider := testidp.Start(t)
	s := testapp.Start(t, testapp.Set("LINKDESK_ALLOW_301", "true"), testapp.LoopbackWebhooks(),
		testapp.Set("LINKDESK_OIDC_ISSUER", provider.Issuer), testapp.Set("LINKDESK_OIDC_AUDIENCE", testidp.Audience))
	codes := makeHistory(t, s)
	makePeople(s, provider)
	makeWebhook(t, s)
	days := makeClicks(t, s)

	a := answers{Key: s.Admin.Token, Migrations: migrations(t)}
	events := testapp.All[wire.Event](s.Admin, "/v1/events?limit=1000")
	a.Head = fmt.Sprint(events[len(events)-1].Hash)
	keep := func(into *[]read, paths ...string) {
		for _, path := range paths {
			*into = append(*into, read{path, json.RawMessage(s.Admin.Get(path).Expect(http.StatusOK).Body)})
		}
	}
	keep(&a.Reads, "/v1/links?owner=all", "/v1/links?owner=all&q=fr%C3%BCh", "/v1/allowlist",
		"/v1/allowlist?status=revoked", "/v1/host-requests", "/v1/links/sale/history",
		"/v1/links/sale/history?domain=go.brand.example", "/v1/domains", "/v1/teams")
	keep(&a.DumpOnly, "/v1/people")
	for _, day := range days {
		keep(&a.DumpOnly, "/v1/links/sale/stats?from="+day+"&to="+day, "/v1/stats?from="+day+"&to="+day)
	}
	for _, code := range codes {
		a.Visits = append(a.Visits, visitOf(t, s, code))
	}
	s.Stop()

	answered, err := json.MarshalIndent(a, "", " ")
	require.NoError(t, err)
	for name, content := range map[string][]byte{
		answersFile: append(answered, '\n'),
		exportFile:  []byte(s.Succeed("events", "export")),
		dumpFile:    teststore.Dump(t, s.Setting("LINKDESK_DATABASE_URL")).Script(),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o644))
	}
}

func createSale(by *testapp.Client) testapp.Reply {
	return by.Do(http.MethodPost, "/v1/links", `{"destination": "https://partner.example/größe?a=1&b=<2>#top",
		"alias": "Sale", "title": "Frühling 春", "tags": ["print", "2030"], "expiresAt": "2999-01-01T00:00:00Z"}`,
		testapp.With("Idempotency-Key", "sale"))
}

func importFile(by *testapp.Client) testapp.Reply {
	const file = "code,destination,created,clicks,expires\n" +
		"old_1,https://partner.example/old,2019-03-01T09:00:00Z,1234,\n" +
		"OLD_1,https://partner.example/over,2019-03-02T09:00:00Z,,2020-01-01T00:00:00Z\n" +
		",https://partner.example/no-code,,,\n"
	return by.Do(http.MethodPost, "/v1/imports", file, testapp.With("Content-Type", "text/csv")).Expect(http.StatusOK)
}

// makeHistory leaves links of every status, and returns codes that visitors might try.
func makeHistory(t *testing.T, s *testapp.Stack) []domain.Code {
	do := func(by *testapp.Client, method, path, body string, headers ...testapp.Header) {
		reply := by.Do(method, path, body, headers...)
		require.Less(t, reply.Status, 300, reply.Body)
	}
	for _, host := range []string{"declined.example", "wanted.example"} {
		do(s.Growth, "POST", "/v1/host-requests", `{"host": "`+host+`", "reason": "A campaign"}`)
	}
	do(s.Admin, "DELETE", "/v1/host-requests/declined.example", `{"reason": "Use partner.example"}`)
	do(s.Admin, "PUT", "/v1/allowlist/partner.example",
		`{"reviewDue": "2999-01-01", "note": "Ours", "allowedParams": ["code"], "deniedPaths": ["/out"]}`)
	do(s.Admin, "PUT", "/v1/allowlist/former.example", `{"reviewDue": "2999-01-01"}`)
	takenDown := s.Growth.Link(wire.CreateLink{Destination: new("https://former.example/")}).Code
	do(s.Admin, "DELETE", "/v1/allowlist/former.example", "")
	do(s.Admin, "POST", "/v1/links/"+string(takenDown)+"/disable", `{"reason": "The contract ended"}`)

	createSale(s.Admin).Expect(http.StatusCreated)
	do(s.Admin, "PATCH", "/v1/links/sale", `{"destination": "https://partner.example/summer"}`,
		testapp.With("If-Match", `"1"`))
	do(s.Admin, "POST", "/v1/links/sale/disable", "")
	do(s.Admin, "POST", "/v1/links/sale/enable", "")
	do(s.Admin, "POST", "/v1/links/sale/transfer", `{"owner": "growth"}`)
	importFile(s.Admin)

	do(s.Admin, "PUT", "/v1/domains/go.brand.example",
		`{"hosts": ["partner.example"], "goneUrl": "https://partner.example/over"}`)
	do(s.Admin, "PUT", "/v1/teams/brand", `{"members": ["growth"], "groups": ["Brand Marketing"]}`)
	s.Admin.Link(wire.CreateLink{Alias: new("sale"), Domain: "go.brand.example", Team: "brand"})
	do(s.Admin, "POST", "/v1/links/sale/transfer?domain=go.brand.example", `{"owner": "growth", "team": null}`)

	s.Growth.Link(wire.CreateLink{Title: "For pat@mail.example"})
	do(s.Admin, "POST", "/v1/redactions", `{"text": "pat@mail.example", "reason": "Request 17"}`)

	s.Key("leaver", "analyst")
	keys := testapp.All[wire.Event](s.Admin, "/v1/events?type=KeyIssued")
	s.Succeed("token", "revoke", strings.TrimPrefix(string(keys[len(keys)-1].Stream), "key/"))
	return []domain.Code{
		"sale", "old_1", "OLD_1", "Old_1", takenDown,
		s.Growth.Link(wire.CreateLink{StartsAt: new("2998-01-01T00:00:00Z")}).Code,
		s.Growth.Link(wire.CreateLink{RedirectType: new(domain.Permanent)}).Code,
	}
}

// makePeople leaves one person who has signed in, and one who is forgotten.
func makePeople(s *testapp.Stack, provider *testidp.Provider) {
	for _, subject := range []string{"stays", "left"} {
		s.Client(provider.Token(testidp.Claims{
			"sub": subject, "name": "Test " + subject, "email": subject + "@company.example", "email_verified": true,
		})).Get("/v1/me").Expect(http.StatusOK)
	}
	s.Admin.Do(http.MethodDelete, "/v1/people/left", "").Expect(http.StatusNoContent)
}

// makeWebhook removes it again, so that no test that opens the dump sends anything.
func makeWebhook(t *testing.T, s *testapp.Stack) {
	added := s.Admin.AddWebhook(testapp.Receive(t), "HostRequested")
	s.Admin.Do(http.MethodDelete, "/v1/webhooks/"+string(added.ID), "").Expect(http.StatusNoContent)
}

// makeClicks leaves a sealed day and a raw batch, and returns their dates.
func makeClicks(t *testing.T, s *testapp.Stack) []string {
	log := func(at time.Time) string {
		q := domain.QuarterOf(at)
		visitors := domain.DayVisitors{Code: "Sale", Day: q.Day()}
		for person := range uint64(5) {
			visitors.Sketch.Add(rand.NewPCG(person, 1).Uint64())
		}
		s.LogClicks(domain.ClickBatch{
			Visitors: []domain.DayVisitors{visitors}, Gone: []domain.GoneCount{{Code: "Sale", Quarter: q, Visits: 2}},
			Region: "north", Dropped: []domain.ClickLoss{{Quarter: q, Clicks: 1}},
			Counts: []domain.ClickCount{
				{Clicks: 300, ClickKey: domain.ClickKey{Code: "Sale", ClickKind: domain.ClickKind{
					Quarter: q, Referrer: "news.example", Device: domain.Mobile, Browser: "Firefox", Country: "SE",
					Source: domain.FromQR,
				}}},
				{Clicks: 7, ClickKey: domain.ClickKey{Code: "Sale", ClickKind: domain.ClickKind{Quarter: q, Bot: true}}},
			},
		})
		return string(domain.DateOf(at))
	}

	// The first batch is moved to a day that is past the retention, where the next start seals it.
	s.Stop()
	old := log(time.Date(2020, 1, 1, 12, 0, 0, 0, time.UTC))
	s.SQL().Run(`
		CREATE TABLE click_batches_20200101 PARTITION OF click_batches
			FOR VALUES FROM ('2020-01-01Z') TO ('2020-01-02Z');
		UPDATE click_batches SET logged_at = '2020-01-01 12:00Z'`)
	recent := log(time.Now().AddDate(0, 0, -1))
	s.Restart()
	testapp.Eventually(t, "the old day is sealed", func() bool {
		return strings.Contains(s.Logs.String(), "sealed old clicks")
	})
	require.EqualValues(t, 5, s.Admin.AwaitClicks("sale", 300).Visitors)
	return []string{old, recent}
}
