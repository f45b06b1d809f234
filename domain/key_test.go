package domain

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnAdminIssuesAKeyWithARoleAndAFuture(t *testing.T) {
	issue := func(by Roles, key KeyIssued) verdict {
		return given(t).when(func(scenario) ([]Event, error) { return IssueKey(someone(by), key, noon()) })
	}
	key := KeyIssued{KeyID: "k", Subject: "ci", Roles: Marketer, ExpiresAt: fromNoon(1)}
	issue(Admin, key).then(key)
	issue(^Admin, key).thenRefused(Forbidden, "forbidden")
	issue(Admin, KeyIssued{}).thenRefused(Rejected, "roles")
	issue(Admin, KeyIssued{Roles: Marketer, ExpiresAt: fromNoon(0)}).thenRefused(Rejected, "expires-at")
}

func TestAnAdminRevokesAKeyOnce(t *testing.T) {
	revokeKey := func(by Roles) decision {
		return func(s scenario) ([]Event, error) { return s.key.Revoke(someone(by)) }
	}
	issued, ended := KeyIssued{KeyID: "k"}, KeyRevoked{KeyID: "k"}
	given(t).when(revokeKey(Admin)).thenRefused(NotFound, "not-found")
	given(t, issued).when(revokeKey(^Admin)).thenRefused(Forbidden, "forbidden")
	given(t, issued).when(revokeKey(Admin)).then(ended)
	given(t, issued, ended).when(revokeKey(Admin)).thenNothing()
}

func TestAKeyWorksUntilItExpiresOrIsRevoked(t *testing.T) {
	issued := KeyIssued{KeyID: "k", ExpiresAt: fromNoon(1)}
	assert.False(t, Key{}.WorksAt(noon()))
	assert.Equal(t, "active", given(t, issued).key.StatusAt(noon()))
	assert.Equal(t, "expired", given(t, issued).key.StatusAt(*fromNoon(1)))
	ended := given(t, issued, KeyRevoked{KeyID: "k"}).key
	assert.Equal(t, "revoked", ended.StatusAt(noon()))
	assert.False(t, ended.WorksAt(noon()))
}

func TestAKeyIsNamedByItsIDOrItsText(t *testing.T) {
	secret, id := NewKeySecret()
	assert.True(t, IsKeySecret(secret))
	for _, text := range []string{secret, string(id)} {
		got, err := ParseKeyID(text)
		require.NoError(t, err)
		assert.Equal(t, id, got)
	}
	_, err := ParseKeyID("ldk_short_secret")
	requireRefusal(t, err, NotFound, "not-found")
}
