package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
	"linkdesk/eventstore"
	"linkdesk/projections/internal/catalog"
)

// compareHosts counts from the links table, which must have been compared first.
func (c *comparing) compareHosts(ctx context.Context, tx pgx.Tx) error {
	rows, err := catalog.WalkHosts(ctx, tx)
	if err != nil {
		return err
	}
	key := func(h catalog.HostRow) []string { return []string{string(h.Host)} }
	table := tableCheck[catalog.HostRow]{rows: rows, key: key}
	requests, err := checkHostRequests(ctx, tx)
	if err != nil {
		return err
	}
	err = eventstore.ReplayEach(ctx, tx, domain.Host("").Stream(), c.Position, func(approval domain.Approval) error {
		slices.SortFunc(approval.Requests, func(a, b domain.HostRequest) int {
			return cmp.Compare(a.Requester, b.Requester)
		})
		for _, request := range approval.Requests {
			if err := requests.require(ctx, request, c.redactedLater.fieldsOf(request.Host.Stream())...); err != nil {
				return err
			}
		}
		if approval.Status == "" {
			return nil
		}
		c.Hosts++
		// A row of hosts holds none of these.
		approval.Requests, approval.Declined, approval.Answer, approval.Version, approval.Reviewer = nil, false, "", 0, ""
		except := c.redactedLater.fieldsOf(approval.Host.Stream())
		if c.timeless == nil {
			except = append(except, "TimelessLinks")
		}
		return table.require(ctx, catalog.HostRow{Approval: approval, TimelessLinks: c.timeless[approval.Host]}, except...)
	})
	if err != nil {
		return err
	}
	return cmp.Or(table.finish(ctx), requests.finish(ctx))
}

func checkHostRequests(ctx context.Context, tx pgx.Tx) (tableCheck[domain.HostRequest], error) {
	rows, err := catalog.WalkHostRequests(ctx, tx)
	return tableCheck[domain.HostRequest]{rows: rows, key: func(r domain.HostRequest) []string {
		return []string{string(r.Host), string(r.Requester), fmt.Sprintf("%s's request for %s", r.Requester, r.Host)}
	}}, err
}

// hostPast is a host's state, with the answered requests that the state forgets.
type hostPast struct {
	approval domain.Approval
	row      catalog.HostVersion
	answered []domain.RequestOutcome
}

// Evolve implements domain.Aggregate.
func (h hostPast) Evolve(fact domain.Fact) hostPast {
	h.answered = append(h.answered, h.approval.Requests.AnsweredBy(fact)...)
	h.approval = h.approval.Evolve(fact)
	host, _ := fact.Event.Stream().Host()
	h.row = catalog.HostVersion{Host: host, Version: h.approval.Version, Position: fact.Position}
	return h
}

// compareAnswers checks host_answers and host_versions as far as they have got. The projector fills in the rest.
func (c *comparing) compareAnswers(ctx context.Context, tx pgx.Tx) error {
	if _, err := tx.Exec(ctx, `CLOSE ALL`); err != nil { // a second replay of hosts takes the first one's name
		return err
	}
	position, err := catalog.AnswersPosition(ctx, tx)
	if err != nil {
		return err
	}
	answers := tableCheck[domain.RequestOutcome]{key: func(r domain.RequestOutcome) []string {
		name := fmt.Sprintf("the answer to %s's request for %s", r.Requester, r.Host)
		return []string{string(r.Host), fmt.Sprintf("%019d", r.Position), name}
	}}
	if answers.rows, err = catalog.WalkHostAnswers(ctx, tx); err != nil {
		return err
	}
	versions := tableCheck[catalog.HostVersion]{key: func(v catalog.HostVersion) []string {
		return []string{string(v.Host), "the version of " + string(v.Host)}
	}}
	if versions.rows, err = catalog.WalkHostVersions(ctx, tx); err != nil {
		return err
	}
	err = eventstore.ReplayEach(ctx, tx, domain.Host("").Stream(), min(position, c.Position), func(h hostPast) error {
		for _, outcome := range h.answered {
			if err := answers.require(ctx, outcome, c.redactedLater.fieldsOf(outcome.Host.Stream())...); err != nil {
				return err
			}
		}
		return versions.require(ctx, h.row)
	})
	if err != nil {
		return err
	}
	return cmp.Or(answers.finish(ctx), versions.finish(ctx))
}
