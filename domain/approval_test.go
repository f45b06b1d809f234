package domain

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func approve(by Roles, review Review) decision {
	review.Host, review.ReviewDue = partner, "2031-01-01"
	return func(s scenario) ([]Event, error) { return s.host.Approve(someone(by), review) }
}

func revoke(by Roles) decision {
	return func(s scenario) ([]Event, error) { return s.host.Revoke(someone(by)) }
}

func TestAHostRefusesNewLinksUnlessItsApprovalStands(t *testing.T) {
	for cause, s := range map[string]scenario{
		"not on the allowlist": given(t),
		"was revoked":          given(t, approved(), revoked()),
		"due on 2030-06-14":    given(t, approvedUntil("2030-06-14")),
	} {
		assert.Contains(t, s.when(create("spring", Alias)).thenRefused(Rejected, "host"), cause)
	}
	given(t, approved(), revoked(), approved()).when(create("spring", Alias)).then(created("spring", Alias))
}

func TestAnApprovalDoesNotCoverASubdomain(t *testing.T) {
	draft := drafted("spring", Alias)
	draft.Destination = "https://www.partner.example/"
	given(t, approved()).when(createAs(linkOwner(), draft, Policy{})).thenRefused(Rejected, "host")
}

func TestAReviewIsOverdueOnceItsUTCDayHasEnded(t *testing.T) {
	midnight := fromNoon(12 * time.Hour).In(time.FixedZone("west", -8*3600))
	due := approvedUntil("2030-06-15")
	assert.False(t, given(t, due).host.OverdueAt(midnight.Add(-1)))
	assert.True(t, given(t, due).host.OverdueAt(midnight))
	assert.False(t, given(t, due, revoked()).host.OverdueAt(midnight))
}

func TestARenewalKeepsWhatItOmitsAndClearsWhatItEmpties(t *testing.T) {
	first := approvedUntil("2030-01-01")
	first.Note, first.AllowedParams, first.DeniedPaths = "contract", []string{"token"}, []string{"/out"}
	renewed := first
	renewed.ReviewDue = "2031-01-01"
	given(t, first).when(approve(Reviewer, Review{})).then(renewed)
	emptied := Review{Note: new(""), AllowedParams: []string{}, DeniedPaths: []string{}}
	given(t, first).when(approve(Reviewer, emptied)).then(approved())
}

func TestOnlyAReviewerManagesTheAllowlist(t *testing.T) {
	const others = Marketer | Trust | Auditor | Analyst
	given(t).when(approve(Reviewer, Review{})).then(approved())
	given(t).when(approve(others, Review{})).thenRefused(Forbidden, "forbidden")
	given(t, approved()).when(revoke(others)).thenRefused(Forbidden, "forbidden")
}

func TestAHostIsRevokedOnce(t *testing.T) {
	given(t).when(revoke(Reviewer)).thenRefused(NotFound, "not-found")
	given(t, approved()).when(revoke(Reviewer)).then(revoked())
	given(t, approved(), revoked()).when(revoke(Reviewer)).thenNothing()
}
