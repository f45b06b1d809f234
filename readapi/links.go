package readapi

import (
	"context"
	"net/http"
	"time"

	"linkdesk/domain"
	"linkdesk/internal/web"
	"linkdesk/internal/wire"
	"linkdesk/projections"
)

// link returns a link that the actor may read.
func (q *Queries) link(ctx context.Context, by domain.Actor, codeText string) (domain.Link, error) {
	code, ok := domain.ParseCode(codeText)
	if !ok {
		return domain.Link{}, domain.NoSuchLink()
	}
	link, err := q.Catalog.Link(ctx, code)
	if err != nil {
		return domain.Link{}, err
	}
	return link, link.RequireReader(by)
}

func (q *Queries) serveLink(w http.ResponseWriter, r *web.Request) error {
	link, err := q.link(r.Context(), r.Actor, r.Var("code"))
	if err != nil {
		return err
	}
	return web.WriteLink(w, http.StatusOK, wire.NewLink(link, q.Base, time.Now()))
}

// ownerFilter reads an owner parameter, where "" selects every owner. Anyone's but the actor's own needs p.
func ownerFilter(by domain.Actor, text string, p domain.Permission) (domain.Subject, error) {
	owner := domain.Subject(text)
	switch text {
	case "", "me":
		owner = by.Subject
	case "all":
		owner = ""
	}
	return owner, by.RequireOver(owner, p)
}

func (q *Queries) serveLinks(w http.ResponseWriter, r *web.Request) error {
	owner, err := ownerFilter(r.Actor, r.Params.Text("owner"), domain.ReadAnyLink())
	if err != nil {
		return err
	}
	paging, err := web.ReadPaging[projections.LinkKey](r.Params)
	if err != nil {
		return err
	}
	links, err := q.Catalog.Links(r.Context(), projections.LinkFilter{Owner: owner}, paging.After, paging.Fetch())
	if err != nil {
		return err
	}
	now := time.Now()
	return web.WriteJSON(w, http.StatusOK, web.NewList(paging, links, projections.KeyOf,
		func(link domain.Link) wire.Link { return wire.NewLink(link, q.Base, now) }))
}
