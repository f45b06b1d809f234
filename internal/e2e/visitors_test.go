package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/internal/testapp"
	"linkdesk/internal/wire"
)

func TestVisitorsReachALinkHoweverItWasPasted(t *testing.T) {
	s := start(t)
	s.Mia.Link(wire.CreateLink{Alias: new("spring")})
	for _, path := range []string{"/s/spring/", "/s/spring).", "/s/SPRING", "/spring", "/s/spring?fbclid=x&%zz"} {
		reply := s.Browse("GET", path).Expect(302)
		assert.Equal(t, testapp.Destination, reply.Header.Get("Location"), path)
		assert.Equal(t, "no-store", reply.Header.Get("Cache-Control"), path)
	}
	for _, path := range []string{"/", "/s/", "/s/%C0", "/s/a%00b", "/s//spring", "/s/spring/more", "/robots.txt"} {
		assert.Equal(t, "no-store", s.Browse("GET", path).Expect(404).Header.Get("Cache-Control"), path)
	}
	assert.Equal(t, "GET, HEAD", s.Browse("POST", "/s/spring").Expect(405).Header.Get("Allow"))

	page := s.Visit("<b>missing").Expect(404)
	assert.Contains(t, page.Body, "<h1>This link does not exist</h1>")
	assert.NotContains(t, page.Body, "missing")
	assert.Contains(t, s.Visit("missing", testapp.With("Accept", "*/*")).Header.Get("Content-Type"), "text/plain")
}

func TestALinkWorksOnlyBetweenItsTimes(t *testing.T) {
	s := start(t)
	scheduled := s.Mia.Link(wire.CreateLink{StartsAt: new("2099-01-01T00:00:00+02:00")})
	assert.Equal(t, s.Visit("unknown").Body, s.Visit(scheduled.Code).Expect(404).Body)
	s.Mia.Create(wire.CreateLink{ExpiresAt: new("2020-01-01T00:00:00Z")}).Refused(422, "expires-at")

	brief := s.Mia.Link(wire.CreateLink{ExpiresAt: new(time.Now().Add(3 * time.Second).Format(time.RFC3339Nano))})
	testapp.Eventually(t, "the link expires", func() bool { return s.Visit(brief.Code).Status == 410 })
	assert.False(t, time.Now().Before(*brief.ExpiresAt))
	assert.Equal(t, domain.Expired, testapp.Read[wire.Link](s.Mia, pathOf(brief.Code)).Status)
}

func TestAPermanentRedirectNeedsTheOperatorsConsent(t *testing.T) {
	s := start(t)
	permanent := wire.CreateLink{RedirectType: new(domain.Permanent)}
	s.Mia.Create(permanent).Refused(422, "redirect-type")
	s.Restart(testapp.Set("LINKDESK_ALLOW_301", "true"))
	assert.Equal(t, "no-store", s.Visit(s.Mia.Link(permanent).Code).Expect(301).Header.Get("Cache-Control"))
}

func TestAGracefulShutdownKeepsEveryClickAndOnlyPeopleCount(t *testing.T) {
	s := start(t)
	code := s.Mia.NewCode()
	edge := s.Serve(testapp.Set("LINKDESK_ROLES", "redirect")).AwaitReady()
	edge.Client(s.Mia.Token).Get("/v1/links").Expect(404)
	edge.Browse("HEAD", "/s/"+string(code)).Expect(302)
	edge.Visit(code, testapp.With("User-Agent", "")).Expect(302)
	edge.Visit(code, testapp.With("Sec-Purpose", "prefetch")).Expect(302)
	require.Equal(t, map[int]int{302: 40}, atOnce(40, func(int) testapp.Reply { return edge.Visit(code) }))
	edge.Stop()
	s.Mia.AwaitClicks(code, 40)
}
