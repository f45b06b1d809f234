package commands

import (
	"context"

	"linkdesk/domain"
)

// RevokeHost stops new links to a host. Its existing links keep working until someone disables them.
func (s *Service) RevokeHost(ctx context.Context, by Caller, hostText string) (Outcome, error) {
	host, err := hostToManage(by, hostText)
	if err != nil {
		return Outcome{}, err
	}
	_, outcome, err := s.changeHost(ctx, by, host, func(approval domain.Approval) ([]domain.Event, error) {
		return approval.Revoke(by.Actor)
	})
	return outcome, err
}
