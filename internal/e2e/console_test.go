package e2e

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/internal/testapp"
	"linkdesk/internal/wire"
)

func postForm(s *testapp.Server, path string, form url.Values, headers ...testapp.Header) testapp.Reply {
	headers = append(headers, testapp.With("Content-Type", "application/x-www-form-urlencoded"))
	return s.Client("").Do(http.MethodPost, path, form.Encode(), headers...)
}

func consoleSession(t *testing.T, s *testapp.Stack, key string) testapp.Header {
	t.Helper()
	cookie := postForm(s.Server, "/admin/sign-in", url.Values{"key": {key}}).Expect(303).Header.Get("Set-Cookie")
	for _, attribute := range []string{"HttpOnly", "SameSite=Lax", "Secure"} {
		require.Contains(t, cookie, attribute)
	}
	pair, _, _ := strings.Cut(cookie, ";")
	return testapp.With("Cookie", pair)
}

func TestTheConsoleRefusesCrossSiteFormsAndMakesOneLinkAForm(t *testing.T) {
	s := start(t)
	session := consoleSession(t, s, s.Mia.Token)
	form := url.Values{"once": {"a"}, "destination": {testapp.Destination}}
	postForm(s.Server, "/admin/links", form, session, testapp.With("Sec-Fetch-Site", "cross-site")).Expect(403)
	assert.Contains(t, postForm(s.Server, "/admin/links", form).Expect(303).Header.Get("Location"), "/admin/sign-in")
	assert.Empty(t, testapp.All[wire.Event](s.Admin, "/v1/events?type=LinkCreated"))

	other := s.Serve().AwaitReady()
	postForm(s.Server, "/admin/links", form, session).Expect(303)
	postForm(other, "/admin/links", form, session).Expect(303)
	assert.Len(t, testapp.All[wire.Event](s.Admin, "/v1/events?type=LinkCreated"), 1)

	postForm(other, "/admin/sign-out", nil, session).Expect(303)
	s.Browse(http.MethodGet, "/admin/links", session).Expect(303)
}

func TestEachRoleOpensOnlyItsOwnPagesOfTheConsole(t *testing.T) {
	s := start(t)
	link := "links/" + string(s.Mia.NewCode())
	for role, open := range map[string][]string{
		"marketer": {"links", "stats", "import"},
		"reviewer": {"links", link, "hosts", "hosts/" + testapp.Host},
		"auditor":  {"links", link, "hosts", "hosts/" + testapp.Host, "audit"},
		"analyst":  {"links", link, "stats"},
		"admin":    {"links", link, "stats", "import", "hosts", "hosts/" + testapp.Host, "audit", "system"},
	} {
		session := consoleSession(t, s, s.Key("a-"+role, role))
		var opened []string
		for _, page := range []string{"links", link, "stats", "import", "hosts", "hosts/" + testapp.Host, "audit", "system"} {
			reply := s.Browse(http.MethodGet, "/admin/"+page, session)
			require.Contains(t, []int{200, 403, 404}, reply.Status, "%s opens %s", role, page)
			assert.Contains(t, reply.Header.Get("Content-Security-Policy"), "default-src 'none'")
			if reply.Status == http.StatusOK {
				opened = append(opened, page)
			}
		}
		assert.Equal(t, open, opened, role)
	}
}

func TestTheConsoleAnswersBadInputWithAPageThatNamesIt(t *testing.T) {
	s := start(t)
	session, link := consoleSession(t, s, s.Admin.Token), "/admin/links/"+string(s.Mia.NewCode())
	for path, cause := range map[string]string{
		"/admin/links?cursor=x": "cursor", "/admin/links?q=%00": "control", "/admin/stats?tz=Mars": "time zone",
		"/admin/stats?format=pdf": "format", "/admin/audit?from=soon": "Give a date", link + "?asOf=x": "Give a date",
		link + "?from=x": "from",
	} {
		assert.Contains(t, s.Browse(http.MethodGet, path, session).Expect(400).Body, cause, path)
	}
	refused := postForm(s.Server, "/admin/links", url.Values{
		"once": {"a"}, "destination": {testapp.Destination}, "alias": {"<b>"},
	}, session).Expect(422).Body
	assert.Contains(t, refused, `value="&lt;b&gt;"`)
	assert.Contains(t, refused, `<p class="error" id="alias-note"`)
	postForm(s.Server, "/admin/links", url.Values{"title": {strings.Repeat("a", 70_000)}}, session).Expect(413)
	s.Browse(http.MethodGet, "/admin/nothing", session).Expect(404)
	assert.Contains(t, s.Browse(http.MethodGet, "/admin/stats?format=csv&by=links", session).Expect(200).Body, "clicks")
}

func TestAConflictingEditKeepsWhatWasTypedAndTakesTheRestFromTheOtherPerson(t *testing.T) {
	s := start(t)
	session, code := consoleSession(t, s, s.Mia.Token), s.Mia.NewCode()
	patchLink(s.Mia, code, 1, `{"destination": "`+testapp.Destination+`/moved"}`).Expect(200)
	testapp.Eventually(t, "the edit shows", func() bool {
		return testapp.Read[wire.Link](s.Mia, pathOf(code)).Version == 2
	})
	page := postForm(s.Server, "/admin/links/"+string(code)+"/edit", url.Values{
		"version": {"1"}, "destination": {testapp.Destination}, "offered-destination": {testapp.Destination},
		"title": {"Mine"}, "offered-title": {""},
	}, session).Expect(412).Body
	assert.Contains(t, page, `name="destination" value="`+testapp.Destination+`/moved"`)
	assert.Contains(t, page, `name="title" value="Mine"`)
}

func TestATakedownThatHasOutgrownItsPreviewIsPreviewedAgain(t *testing.T) {
	s := start(t)
	session, code := consoleSession(t, s, s.Admin.Token), s.Mia.NewCode()
	s.Mia.NewCode()
	form := url.Values{"reason": {"Lapsed"}, "confirmed": {"1"}}
	page := postForm(s.Server, "/admin/hosts/"+testapp.Host+"/takedown", form, session).Expect(200).Body
	assert.Contains(t, page, "This takes down 2 links")
	assert.False(t, testapp.Read[wire.Link](s.Mia, pathOf(code)).Takedown)
}
