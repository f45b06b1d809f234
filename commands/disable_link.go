package commands

import (
	"context"

	"linkdesk/domain"
	"linkdesk/eventstore"
)

// DisableLink stops a link from redirecting. It is never rate limited.
func (s *Service) DisableLink(ctx context.Context, by Caller, code, reason string) (Outcome, error) {
	reason, err := domain.ParseRemark("reason", reason)
	if err != nil {
		return Outcome{}, err
	}
	_, outcome, err := s.changeLink(ctx, by, code, func(_ *eventstore.Tx, link domain.Link) ([]domain.Event, error) {
		return link.Disable(by.Actor, reason)
	})
	return outcome, err
}
