package readapi

import (
	"net/http"
	"time"

	"linkdesk/domain"
	"linkdesk/internal/web"
	"linkdesk/internal/wire"
)

const defaultStatsDays = 30

func (q *Queries) serveLinkStats(w http.ResponseWriter, r *web.Request) error {
	code, err := codeOf(r)
	if err != nil {
		return err
	}
	link, err := q.Link(r.Context(), r.Actor, code)
	if err != nil {
		return err
	}
	if err := link.RequireOwnerOr(r.Actor, domain.ReadAllStats()); err != nil {
		return err
	}
	tomorrow := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, 1)
	clicks, err := q.Clicks.LinkClicks(r.Context(), link.Code, tomorrow.AddDate(0, 0, -defaultStatsDays), tomorrow)
	if err != nil {
		return err
	}
	return web.WriteJSON(w, http.StatusOK, wire.Stats{Clicks: clicks})
}
