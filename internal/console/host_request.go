package console

import "linkdesk/domain"

// hostOffer is a second button of the create or edit form, which requests the host that the form was refused for.
type hostOffer struct {
	Why    field
	Action string
}

// HostOffer describes the offer of a host.
func (f *form) HostOffer(host domain.Host, action string) hostOffer {
	return hostOffer{f.Field("why", "Why do you need "+string(host)+"?", "text", ""), action}
}

// refusedHost is the host that the form's destination lacks an approval for, if that is its problem.
func refusedHost(v *visit) domain.Host {
	destination, err := domain.ParseDestination(v.form.Get("destination"))
	if v.form.reason != "host" || err != nil {
		return ""
	}
	return destination.Host()
}

func (c *console) requestHost(v *visit) error {
	return c.showLinksFor(v, c.sendHostRequest(v, "requested"))
}

func (c *console) requestHostForEdit(v *visit) error {
	if _, err := c.link(v); err != nil {
		return err
	}
	return c.showLinkFor(v, c.sendHostRequest(v, "edit-waits"))
}

// sendHostRequest leaves the form as it was typed, and returns the host if it is to be offered again.
func (c *console) sendHostRequest(v *visit, sent notice) domain.Host {
	destination, err := domain.ParseDestination(v.form.Get("destination"))
	if err != nil {
		v.refused(err, "destination")
		return ""
	}
	_, _, err = c.Commands.RequestHost(v.Context(), v.caller(), string(destination.Host()), v.form.Get("why"))
	if err != nil {
		v.refused(err, "why")
		return destination.Host()
	}
	v.notice = sent
	return ""
}
