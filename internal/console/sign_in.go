package console

import (
	"strings"

	"linkdesk/domain"
)

func (c *console) showSignIn(v *visit) error {
	return render(v, "sign_in", "Sign in", c.Desk.HasProvider())
}

// signedIn ends an attempt to sign in.
func (c *console) signedIn(v *visit, err error, next, field string) error {
	if err == nil {
		return v.goTo(localPath(next))
	}
	v.refused(err, field)
	v.form.values.Del("key") // a secret is never written into a page
	return c.showSignIn(v)
}

func (c *console) signInWithKey(v *visit) error {
	err := c.Desk.WithKey(v.w, v.Request.Request, strings.TrimSpace(v.form.Get("key")))
	return c.signedIn(v, err, v.form.Get("next"), "key")
}

func (c *console) signInWithLink(v *visit) error {
	err := c.Desk.WithLink(v.w, v.Request.Request, v.form.Get("token"))
	if _, noSession := c.Desk.Current(v.Request.Request); noSession == nil {
		err = nil // the link was opened a second time
	}
	return c.signedIn(v, err, "", "")
}

func (c *console) beginSSO(v *visit) error {
	provider, err := c.Desk.BeginSSO(v.w, v.Request.Request, localPath(v.form.Get("next")))
	if err != nil {
		return c.signedIn(v, err, "", "")
	}
	return v.goTo(provider)
}

func (c *console) finishSSO(v *visit) error {
	next, err := c.Desk.FinishSSO(v.w, v.Request.Request)
	return c.signedIn(v, err, next, "")
}

func (c *console) signOut(v *visit) error {
	if err := c.Desk.SignOut(v.w, v.Request.Request); err != nil {
		return err
	}
	return v.goTo("/admin/sign-in")
}

// home is where each role's work starts.
func (c *console) home(v *visit) error {
	switch {
	case v.Actor.May(domain.CreateLinks()):
	case v.Actor.May(domain.ManageAllowlist()):
		return v.goTo("/admin/hosts")
	case v.Actor.May(domain.ReadEvents()):
		return v.goTo("/admin/audit")
	case v.Actor.May(domain.ReadAllStats()):
		return v.goTo("/admin/stats")
	}
	return v.goTo("/admin/links")
}
