package readapi

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"strings"

	"linkdesk/domain"
	"linkdesk/internal/web"
	"linkdesk/internal/wire"
	"linkdesk/projections"
)

// Events lists the first events of the log that match, for auditors.
func (q *Queries) Events(
	ctx context.Context, by domain.Actor, filter projections.EventFilter, limit int,
) ([]wire.Event, error) {
	if err := by.Require(domain.ReadEvents()); err != nil {
		return nil, err
	}
	events, err := q.History.Events(ctx, filter, limit)
	return showEvents(events), err
}

// Head returns the position and hash of the log's last event, for auditors to keep.
func (q *Queries) Head(ctx context.Context, by domain.Actor) (position int64, hash string, err error) {
	if err := by.Require(domain.ReadEvents()); err != nil {
		return 0, "", err
	}
	head, err := q.History.Head(ctx)
	return head.Position, head.Hash.String(), err
}

// ReadEventFilter reads the parameters after, type, actor, stream, from and to.
func ReadEventFilter(p web.Params) (projections.EventFilter, error) {
	after, badAfter := p.Int("after", 0, 0, math.MaxInt)
	eventType, badType := web.OneOf(p, "type", projections.EventTypes()...)
	from, to, badRange := readRange(p)
	// A filter that can match nothing would read as "nothing happened".
	if stream := p.Text("stream"); stream != "" && !strings.Contains(stream, "/") {
		return projections.EventFilter{}, web.BadParam("stream", "must be like link/sale or host/shop.example")
	}
	if actor := p.Text("actor"); actor == "me" || actor == "all" {
		return projections.EventFilter{}, web.BadParam("actor", "must be a subject")
	}
	return projections.EventFilter{
		After: int64(after), Type: eventType, Actor: domain.Subject(p.Text("actor")),
		Stream: domain.Stream(p.Text("stream")), From: from, To: to,
	}, cmp.Or(badAfter, badType, badRange)
}

func (q *Queries) serveEvents(w http.ResponseWriter, r *web.Request) error {
	filter, err := ReadEventFilter(r.Params)
	if err != nil {
		return err
	}
	return writeEvents(w, r, func(after int64, limit int) ([]wire.Event, error) {
		filter.After = max(filter.After, after)
		return q.Events(r.Context(), r.Actor, filter, limit)
	})
}

// writeEvents answers with the page that the request asks for. A cursor holds a position.
func writeEvents(w http.ResponseWriter, r *web.Request, list func(after int64, limit int) ([]wire.Event, error)) error {
	paging, err := web.ReadPaging[int64](r.Params)
	if err != nil {
		return err
	}
	events, err := list(*cmp.Or(paging.After, new(int64)), paging.Fetch())
	if err != nil {
		return err
	}
	return web.WriteJSON(w, http.StatusOK, web.NewList(paging, events,
		func(e wire.Event) int64 { return e.Position }, func(e wire.Event) wire.Event { return e }))
}

// showEvents never decodes a payload: auditors see what the hash covers, even if this release cannot read it.
func showEvents(events []projections.Event) []wire.Event {
	shown := make([]wire.Event, len(events))
	for i, e := range events {
		shown[i] = wire.Event{
			Position: e.Position, ID: e.ID.String(), Stream: e.Stream, Version: e.Version, Type: e.Type,
			SchemaVersion: e.SchemaVersion, OccurredAt: e.OccurredAt, Actor: e.Actor, RequestID: e.RequestID,
			Data: e.Data, Hash: e.Hash.String(),
		}
	}
	return shown
}
