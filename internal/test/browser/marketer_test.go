//go:build browser

package browser

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/internal/test/testapp"
	"linkdesk/internal/wire"
)

// sheet has two good rows, and one whose host is not approved.
const sheet = "destination,alias,title\n" +
	"https://partner.example/a,flyer-a,Flyer A\n" +
	"https://partner.example/b,flyer-b,Flyer B\n" +
	"https://unknown.example/c,flyer-c,Flyer C\n"

// openLink goes on to a new link's page from the list, where a create ends while the lists are catching up.
func (b *tab) openLink(code string) {
	b.t.Helper()
	if path := "/admin/links/" + code; b.path() != path {
		b.await(".rows", code)
		b.follow("a[href='" + path + "']")
	}
}

func TestAMarketerMakesALinkAndCopiesIt(t *testing.T) {
	s := start(t)
	b := s.signIn(s.Growth.Token)
	b.shows("main", "No links yet")
	b.fill("#destination", testapp.Destination)
	b.click("#options")
	b.fill("#alias", "spring-sale")
	b.fill("#tags", "print, spring")
	b.fill("#expiresAt", "2098-01-31T09:00")
	b.click("#utm")
	b.fill("#utm_source", "poster")
	b.fill("#utm_campaign", "spring sale")
	b.load(http.StatusOK, enter())
	b.openLink("spring-sale")

	destination := testapp.Destination + "?utm_source=poster&utm_campaign=spring+sale"
	b.shows("#leads-to", destination)
	assert.Equal(t, []string{"print", "spring"}, b.texts("dd .pill"))
	assert.Equal(t, s.URL()+"/s/spring-sale", b.copied("[data-copy]"))
	assert.Positive(t, eval[int](b, "document.querySelector('#qr').naturalWidth"))
	s.awaitVisit("spring-sale", http.StatusFound)
	assert.Equal(t, destination, s.Visit("spring-sale").Header.Get("Location"))

	link := testapp.Read[wire.Link](s.Growth, "/v1/links/spring-sale")
	assert.Equal(t, "2098-01-31T03:15:00Z", link.ExpiresAt.Format(time.RFC3339), "times are typed in the browser's zone")
	b.shows("dl", "31 Jan 2098, 09:00")
	b.shows("dl", inBrowserZone(t, link.CreatedAt).Format("2 Jan 2006, 15:04"))
	b.shows("footer", eval[string](b, "Intl.DateTimeFormat().resolvedOptions().timeZone"))
}

func inBrowserZone(t *testing.T, at time.Time) time.Time {
	t.Helper()
	zone, err := time.LoadLocation(browserZone)
	require.NoError(t, err)
	return at.In(zone)
}

func TestARefusedAliasKeepsWhatWasTypedAndShowsWhy(t *testing.T) {
	s := start(t)
	s.Growth.Link(wire.CreateLink{Alias: new("taken")})
	b := s.signIn(s.Growth.Token)
	b.click("#options")
	typed := map[string]string{"#destination": testapp.Destination + "/2", "#alias": "taken", "#title": "Second"}
	for field, value := range typed {
		b.fill(field, value)
	}
	b.followRefused("#create", http.StatusConflict)
	for field, value := range typed {
		assert.Equal(t, value, b.value(field))
	}
	assert.NotEmpty(t, b.text("#alias[aria-invalid=true] + .error"))
	assert.Len(t, b.texts("[role=alert]"), 1)

	b.fill("#alias", "free")
	b.follow("#create")
	b.openLink("free")
	b.shows("dl", "Second")
}

func TestARefusedHostCanBeRequested(t *testing.T) {
	s := start(t)
	b := s.signIn(s.Growth.Token)
	b.fill("#destination", "https://new.example/offer")
	b.followRefused("#create", http.StatusUnprocessableEntity)
	b.shows("#destination + .error", "new.example")
	b.fill("#why", "A new partner")
	b.follow("#request")
	b.need(".banner.good")

	reviewer := s.signIn(s.Key("reviews", "reviewer"))
	reviewer.await("#requests", "new.example")
	reviewer.shows("#requests", "A new partner")
}

func TestAHostThatAnEditIsRefusedForCanBeRequested(t *testing.T) {
	s := start(t)
	code := s.Growth.NewCode()
	b := s.signIn(s.Growth.Token)
	b.openLink(string(code))
	b.fill("#title", "Moved")
	b.fill("#destination", "https://typo.example/offer")
	b.followRefused("#save", http.StatusUnprocessableEntity)
	b.fill("#destination", "https://new.example/offer")
	b.load(http.StatusUnprocessableEntity, enter()) // which saves, and requests nothing
	b.shows(".offer", "Why do you need new.example?")
	b.photograph("link-refused")
	b.fill("#why", "A new partner")
	b.load(http.StatusOK, enter())
	b.shows(".banner.good", "The link is unchanged")
	assert.Empty(t, b.value("#reason"))

	reviewer := s.signIn(s.Key("reviews", "reviewer"))
	reviewer.await("#requests", "A new partner")
	assert.Equal(t, []string{"new.example"}, reviewer.texts("#requests .strong"))
	s.approve("new.example", "2099-01-01")
	b.follow("#save")
	b.await("#leads-to", "https://new.example/offer")
	b.shows("dl", "Moved")
}

func TestAFormThatIsSentTwiceMakesOneLink(t *testing.T) {
	s := start(t)
	b := s.signIn(s.Growth.Token)
	b.fill("#destination", testapp.Destination)
	// The browser may drop the first of two quick clicks, so that one is sent to a tab of its own, where it must arrive.
	eval[bool](b, `(button => {
		button.form.target = 'first';
		button.addEventListener('click', () => window.first = open('', 'first'), {once: true});
		return true;
	})(document.querySelector('#create'))`)
	b.click("#create")
	// Both tabs share the cookie that lets a notice show once, so the first must have used it before the second needs it.
	testapp.Eventually(t, "the first click's page is shown", func() bool {
		return eval[bool](b, "first.document.querySelector('.banner.good') !== null")
	})
	firstPage := eval[string](b, "first.location.pathname")
	eval[bool](b, "(document.querySelector('#create').form.target = '', true)")
	b.follow("#create")
	b.need(".banner.good")
	assert.Equal(t, firstPage, b.path())
	assert.Len(t, s.created(), 1)
}

func TestAMarketerFindsEditsDisablesEnablesAndTransfersALink(t *testing.T) {
	s := start(t)
	colleague := s.As("sales", "marketer")
	s.Growth.Link(wire.CreateLink{Alias: new("poster"), Title: "Station poster"})
	s.Growth.Link(wire.CreateLink{Alias: new("flyer"), Title: "Door flyer"})
	b := s.signIn(s.Growth.Token)
	require.Len(t, b.texts(".rows li"), 2)
	b.fill("#q", "station")
	b.follow("#search")
	require.Equal(t, []string{s.URL() + "/s/poster"}, b.texts(".rows a.strong"))
	b.follow(".rows a.strong")

	b.fill("#destination", testapp.Destination+"/moved")
	b.follow("#save")
	b.await("#leads-to", "/moved")

	b.fill("#reason", "Misprinted")
	b.follow("#disable")
	b.await(".hero", "disabled")
	s.awaitVisit("poster", http.StatusGone)
	b.follow("#enable")
	b.await(".hero", "active")
	s.awaitVisit("poster", http.StatusFound)
	b.shows("ol.rows", "growth disabled poster: “Misprinted”")

	b.fill("#owner", "sales")
	assert.Contains(t, b.followConfirmed("#transfer"), "Transfer poster?")
	assert.Equal(t, "/admin/links", b.path())
	testapp.Eventually(t, "the link has moved", func() bool { return colleague.Get("/v1/links/poster").Status == 200 })
	b.open("/admin/links")
	assert.Equal(t, []string{s.URL() + "/s/flyer"}, b.texts(".rows a.strong"))
}

func TestAMarketerPreviewsImportsAndExports(t *testing.T) {
	s := start(t)
	b := s.signIn(s.Growth.Token)
	b.goToSection("import")
	b.upload("#file", sheet)
	b.follow("#preview")
	for _, text := range []string{"2 to create", "1 rejected", "unknown.example", "Line 4"} {
		b.shows("#report", text)
	}
	require.Empty(t, s.created())

	b.follow("#import")
	b.awaitJob("2 created")
	b.follow("#report a.button")
	b.await(".rows", "Flyer A")
	b.await(".rows", "Flyer B")
	file := b.download("#export")
	assert.Contains(t, file, "https://partner.example/a")
	assert.Contains(t, file, "https://partner.example/b")
	assert.NotContains(t, file, "flyer-c")
}
