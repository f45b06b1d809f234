package writeapi

import (
	"net/http"
	"time"

	"linkdesk/commands"
	"linkdesk/domain"
	"linkdesk/internal/web"
	"linkdesk/internal/wire"
)

const maxFeedBytes = 20 << 20

func (h handlers) reviewRoutes() []web.Route {
	const post = http.MethodPost
	return []web.Route{
		{Method: post, Path: "/v1/host-requests", Handle: h.requestHost},
		{Method: http.MethodDelete, Path: "/v1/host-requests/{host}", Handle: h.declineHost},
		{Method: post, Path: "/v1/allowlist/{host}/disable-links", Params: []string{"dryRun"}, Slow: true,
			Handle: h.takeDownHost},
		{Method: post, Path: "/v1/scans", Params: []string{"disable"}, Slow: true, Handle: h.scan},
	}
}

func (h handlers) requestHost(w http.ResponseWriter, r *web.Request) error {
	body, err := web.ReadJSON[wire.RequestHost](r)
	if err != nil {
		return err
	}
	request, outcome, err := h.commands.RequestHost(r.Context(), caller(r), body.Host, body.Reason)
	if err != nil {
		return err
	}
	report(w, outcome)
	return web.WriteJSON(w, http.StatusCreated, wire.NewHostRequest(request))
}

func (h handlers) declineHost(w http.ResponseWriter, r *web.Request) error {
	outcome, err := h.commands.DeclineHost(r.Context(), caller(r), r.Var("host"))
	return noContent(w, outcome, err)
}

// readSwitch refuses a parameter with no value: whoever writes "?dryRun" does not mean false.
func readSwitch(r *web.Request, name string) (bool, error) {
	on, err := r.Params.Bool(name)
	if on == nil && err == nil && r.URL.Query().Has(name) {
		err = web.BadParam(name, "must be true or false")
	}
	return on != nil && *on, err
}

func (h handlers) takeDownHost(w http.ResponseWriter, r *web.Request) error {
	dryRun, err := readSwitch(r, "dryRun")
	if err != nil {
		return err
	}
	body, err := web.ReadJSON[wire.Reason](r)
	if err != nil {
		return err
	}
	request := commands.HostTakedown{Host: r.Var("host"), Reason: body.Reason, DryRun: dryRun}
	done, err := h.commands.TakeDownHost(r.Context(), caller(r), request)
	if err != nil {
		return err
	}
	report(w, done.Outcome)
	return web.WriteJSON(w, http.StatusOK, wire.Takedown{Disabled: done.Disabled})
}

func (h handlers) scan(w http.ResponseWriter, r *web.Request) error {
	// The command checks this too, but only after a feed has been read into memory.
	if err := r.Actor.Require(domain.RunScans()); err != nil {
		return err
	}
	disable, err := readSwitch(r, "disable")
	if err != nil {
		return err
	}
	feed, err := web.ReadBody(r, maxFeedBytes, "20 MB")
	if err != nil {
		return err
	}
	found, err := h.commands.Scan(r.Context(), caller(r), feed, disable)
	if err != nil {
		return err
	}
	answer := wire.Scan{
		Items: make([]wire.Link, len(found.Links)), Disabled: found.Disabled, Entries: found.Entries, Skipped: found.Skipped,
	}
	now := time.Now()
	for i, link := range found.Links {
		answer.Items[i] = wire.NewLink(link, h.base, now)
	}
	report(w, found.Outcome)
	return web.WriteJSON(w, http.StatusOK, answer)
}
