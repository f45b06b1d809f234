package commands

import (
	"context"
	"time"

	"linkdesk/domain"
	"linkdesk/eventstore"
)

// NewKey is a request for an API key.
type NewKey struct {
	Subject   string
	Roles     []string
	ExpiresAt *time.Time
}

// IssueKey makes an API key and returns its text, which is not kept and cannot be shown again. The key works at once.
func (s *Service) IssueKey(ctx context.Context, by Caller, request NewKey) (secret string, err error) {
	issued := domain.KeyIssued{ExpiresAt: request.ExpiresAt}
	if issued.Subject, err = domain.ParseSubject(request.Subject); err != nil {
		return "", err
	}
	if issued.Roles, err = domain.ParseRoles(request.Roles...); err != nil {
		return "", err
	}
	text, id := domain.NewKeySecret()
	issued.KeyID = id
	_, err = s.run(ctx, by, id.Stream(), func(tx *eventstore.Tx) error {
		events, err := domain.IssueKey(by.Actor, issued, tx.Now())
		if err != nil {
			return err
		}
		key, err := record(tx, by, domain.Key{}, events)
		tx.SaveKey(key, domain.DigestKey(text))
		return err
	})
	if err != nil {
		return "", err
	}
	return text, nil
}
