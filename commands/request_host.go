package commands

import (
	"context"

	"linkdesk/domain"
	"linkdesk/eventstore"
)

// RequestHost asks the reviewers for a host, and returns the caller's open request: on a repeat, the first one.
func (s *Service) RequestHost(
	ctx context.Context, by Caller, hostText, reason string,
) (domain.HostRequest, Outcome, error) {
	request, err := parseHostRequest(by, hostText, reason)
	if err == nil {
		err = s.limiter.AllowWrite(ctx, by.Subject, by.Address)
	}
	if err != nil {
		return domain.HostRequest{}, Outcome{}, err
	}
	decide := func(tx *eventstore.Tx, approval domain.Approval) ([]domain.Event, error) {
		return approval.Request(by.Actor, request, tx.Now())
	}
	approval, outcome, err := s.changeHost(ctx, by, request.Host, decide)
	open, _ := approval.Requests.Of(by.Subject)
	return open, outcome, err
}

func parseHostRequest(by Caller, hostText, reason string) (request domain.HostRequested, err error) {
	if err := by.Require(domain.RequestHosts()); err != nil {
		return request, err
	}
	if request.Reason, err = domain.ParseRemark("reason", reason); err != nil {
		return request, err
	}
	request.Host, err = domain.ParseHost(hostText)
	return request, err
}
