package console

import (
	"slices"
	"strings"
	"time"

	"linkdesk/commands"
	"linkdesk/domain"
	"linkdesk/projections"
)

type keyRow struct {
	domain.Key
	Issued, Expires, Status string
}

type projectionRow struct {
	projections.ProjectionStatus
	State, Fresh string
}

type systemPage struct {
	Keys        []keyRow
	Projections []projectionRow
	Roles       []string
	Secret      string // of the key that was just issued
}

func (c *console) showSystem(v *visit) error { return c.showSystemWith(v, "") }

func (c *console) showSystemWith(v *visit, secret string) error {
	if err := v.Actor.Require(domain.ManageKeys()); err != nil {
		return err
	}
	page, now := systemPage{Secret: secret, Roles: (^domain.Roles(0)).Names()}, time.Now()
	keys, err := c.Keys(v.Context())
	var status projections.Status
	if err == nil {
		status, err = c.Status(v.Context())
	}
	if err != nil {
		v.refused(err, "") // the page is still shown: it may hold the only copy of a new key
	}
	for _, key := range slices.Backward(keys) {
		page.Keys = append(page.Keys, keyRow{key, v.when(&key.IssuedAt), v.when(key.ExpiresAt), key.StatusAt(now)})
	}
	for _, p := range status.Projections {
		row := projectionRow{ProjectionStatus: p, State: p.State(now), Fresh: "never"}
		if p.Stamp.Unix() > 0 {
			row.Fresh = now.Sub(p.Stamp).Round(time.Second).String() + " ago"
		}
		page.Projections = append(page.Projections, row)
	}
	return render(v, "system", "System", page)
}

func (c *console) issueKey(v *visit) error {
	expiresAt, err := v.moment("expiresAt")
	var secret string
	if err == nil {
		secret, err = c.Commands.IssueKey(v.Context(), v.caller(), commands.NewKey{
			Subject: strings.TrimSpace(v.form.Get("subject")), Roles: v.form.values["role"], ExpiresAt: expiresAt,
		})
	}
	if err != nil {
		v.refused(err, "")
	} else {
		clear(v.form.values)
	}
	return c.showSystemWith(v, secret)
}

func (c *console) revokeKey(v *visit) error {
	if err := c.Commands.RevokeKey(v.Context(), v.caller(), v.PathValue("id")); err != nil {
		return err
	}
	return v.done("/admin/system", "key-revoked", commands.Outcome{Visible: true})
}
