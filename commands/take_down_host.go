package commands

import (
	"context"

	"linkdesk/domain"
)

// HostTakedown is a request to take down every link to a host.
type HostTakedown struct {
	Host, Reason string
	DryRun       bool // count the links, and change nothing
}

// TakeDownHost takes down the host's links in batches. After an error some may be down, and a repeat does the rest.
func (s *Service) TakeDownHost(ctx context.Context, by Caller, request HostTakedown) (Takedown, error) {
	if err := by.Require(domain.TakeDownHosts()); err != nil {
		return Takedown{}, err
	}
	reason, err := domain.ParseRemark("reason", request.Reason)
	if err != nil {
		return Takedown{}, err
	}
	host, err := domain.ParseHost(request.Host)
	if err != nil {
		return Takedown{}, err
	}
	if err := s.catchUp(ctx); err != nil {
		return Takedown{}, err
	}
	total := Takedown{Outcome: Outcome{Visible: true}}
	err = s.eachBatch(ctx, host, host, func(links []domain.Link) error {
		if !request.DryRun {
			return s.takeDown(ctx, by, links, host, reason, &total)
		}
		for _, link := range links {
			total.Disabled += len(link.TakeDown(host, reason))
		}
		return nil
	})
	return total, err
}
