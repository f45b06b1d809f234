package readapi

import (
	"cmp"
	"net/http"
	"time"

	"linkdesk/domain"
	"linkdesk/internal/web"
	"linkdesk/internal/wire"
	"linkdesk/projections"
)

func (q *Queries) serveAllowlist(w http.ResponseWriter, r *web.Request) error {
	if err := r.Actor.Require(domain.ReadAllowlist()); err != nil {
		return err
	}
	status, badStatus := web.OneOf(r.Params, "status", domain.Approved, domain.Revoked)
	overdue, badOverdue := r.Params.Bool("overdue")
	paging, badPaging := web.ReadPaging[domain.Host](r.Params)
	if err := cmp.Or(badStatus, badOverdue, badPaging); err != nil {
		return err
	}
	filter, now := projections.HostFilter{Status: cmp.Or(status, domain.Approved), Overdue: overdue}, time.Now()
	hosts, err := q.Catalog.Hosts(r.Context(), filter, paging.After, paging.Fetch(), now)
	if err != nil {
		return err
	}
	return web.WriteJSON(w, http.StatusOK, web.NewList(paging, hosts,
		func(h projections.Host) domain.Host { return h.Host },
		func(h projections.Host) wire.Host { return wire.NewHost(h.Approval, &h.ActiveLinks, now) }))
}
