package console

import (
	"strconv"
	"strings"
	"time"

	"linkdesk/commands"
	"linkdesk/domain"
)

// changeLink runs a form of the link's page, and shows the page again if it is refused.
func (c *console) changeLink(
	v *visit, what notice, field string, change func(domain.Link) (commands.Outcome, error),
) error {
	link, err := c.link(v)
	if err != nil {
		return err
	}
	outcome, err := change(link)
	if err != nil {
		if v.refused(err, field); is(err, domain.Stale) {
			v.form.refreshUntouched()
			v.form.problem = "Someone changed this link while you were editing. The form now has their changes, " +
				"and yours where you made any. Check it, then save again."
		}
		return c.showLinkFor(v, refusedHost(v))
	}
	if what == "transferred" && !v.Actor.May(domain.ReadAnyLink()) {
		return v.done("/admin/links", what, outcome) // the page is no longer the viewer's to see
	}
	return v.done(linkPath(link.Code), what, outcome)
}

func (c *console) editLink(v *visit) error {
	return c.changeLink(v, "edited", "destination", func(link domain.Link) (outcome commands.Outcome, err error) {
		edit := commands.LinkEdit{
			Seen:        func(version int) bool { return v.form.Get("version") == strconv.Itoa(version) },
			Destination: new(v.form.Get("destination")), Title: new(v.form.Get("title")), Tags: new(v.form.list("tags")),
		}
		if edit.StartsAt, err = editedMoment(v, "startsAt", link.StartsAt); err != nil {
			return outcome, err
		}
		if edit.ExpiresAt, err = editedMoment(v, "expiresAt", link.ExpiresAt); err != nil {
			return outcome, err
		}
		_, outcome, err = c.Commands.EditLink(v.Context(), v.caller(), string(link.Code), edit)
		return outcome, err
	})
}

// editedMoment is nil for a field that was left alone, whose seconds the form does not show.
func editedMoment(v *visit, name string, stored *time.Time) (**time.Time, error) {
	if v.form.Get(name) == v.momentText(stored) {
		return nil, nil
	}
	moment, err := v.moment(name)
	return &moment, err
}

func (c *console) disableLink(v *visit) error {
	return c.changeLink(v, "disabled", "reason", func(link domain.Link) (commands.Outcome, error) {
		return c.Commands.DisableLink(v.Context(), v.caller(), string(link.Code), v.form.Get("reason"))
	})
}

func (c *console) enableLink(v *visit) error {
	return c.changeLink(v, "enabled", "", func(link domain.Link) (commands.Outcome, error) {
		return c.Commands.EnableLink(v.Context(), v.caller(), string(link.Code))
	})
}

func (c *console) transferLink(v *visit) error {
	return c.changeLink(v, "transferred", "owner", func(link domain.Link) (commands.Outcome, error) {
		return c.Commands.TransferLink(v.Context(), v.caller(), string(link.Code), strings.TrimSpace(v.form.Get("owner")))
	})
}
