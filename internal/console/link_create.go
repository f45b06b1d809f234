package console

import (
	"net/url"
	"slices"
	"strings"

	"linkdesk/commands"
	"linkdesk/domain"
)

func (c *console) createLink(v *visit) error {
	request, err := newLink(v)
	var created commands.Created
	if err == nil {
		created, err = c.Commands.CreateLink(v.Context(), v.caller(), v.form.Get("once"), request)
	}
	switch {
	case err == nil && created.Visible:
		return v.done(linkPath(created.Link.Code), "created", created.Outcome)
	case err == nil:
		return v.done("/admin/links", "created", created.Outcome)
	}
	v.refused(err, "destination")
	if v.form.reason == "idempotency-conflict" {
		v.form.values.Del("once")
		v.form.problem, v.form.faulty = "This form has already made a link. Send it again to make another.", ""
	}
	return c.showLinksFor(v, refusedHost(v))
}

func newLink(v *visit) (request commands.NewLink, err error) {
	request = commands.NewLink{
		Destination: withCampaign(v.form), Title: v.form.Get("title"), Tags: v.form.list("tags"),
		RedirectType: domain.Temporary,
	}
	if alias := strings.TrimSpace(v.form.Get("alias")); alias != "" {
		request.Alias = &alias
	}
	if request.StartsAt, err = v.moment("startsAt"); err == nil {
		request.ExpiresAt, err = v.moment("expiresAt")
	}
	return request, err
}

// withCampaign adds the UTM fields to the destination as text, because parsing it would respell the rest.
// A field replaces a parameter of its name.
func withCampaign(f *form) string {
	address, fragment, hasFragment := strings.Cut(strings.TrimSpace(f.Get("destination")), "#")
	for _, name := range []string{"utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content"} {
		value := strings.TrimSpace(f.Get(name))
		if value == "" {
			continue
		}
		page, query, _ := strings.Cut(address, "?")
		pairs := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
			return pair == "" || strings.HasPrefix(pair, name+"=")
		})
		address = page + "?" + strings.Join(append(pairs, name+"="+url.QueryEscape(value)), "&")
	}
	if hasFragment {
		return address + "#" + fragment
	}
	return address
}
