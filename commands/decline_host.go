package commands

import (
	"context"

	"linkdesk/domain"
	"linkdesk/eventstore"
)

// DeclineHost closes the open requests for a host, and leaves the allowlist as it is.
func (s *Service) DeclineHost(ctx context.Context, by Caller, hostText string) (Outcome, error) {
	host, err := hostToManage(by, hostText)
	if err != nil {
		return Outcome{}, err
	}
	_, outcome, err := s.changeHost(ctx, by, host, func(_ *eventstore.Tx, a domain.Approval) ([]domain.Event, error) {
		return a.Decline(by.Actor)
	})
	return outcome, err
}
