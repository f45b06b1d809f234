package auth

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
)

func TestRolesComeFromTheConfiguredClaim(t *testing.T) {
	t.Parallel()
	config := OIDCConfig{
		DefaultRoles: domain.Marketer,
		GroupRoles:   map[string]domain.Roles{"Safety Team": domain.Trust | domain.Auditor, "bi": domain.Analyst},
	}
	for _, c := range []struct {
		path, payload string
		want          domain.Roles
	}{
		{"roles", `{}`, domain.Marketer},
		{"roles", `{"roles": null}`, domain.Marketer},
		{"roles", `{"roles": {"admin": true}}`, domain.Marketer},
		{"roles", `{"roles": ["nobody"], "Roles": ["admin"]}`, domain.Marketer},
		{"roles", `{"roles": ["reviewer", 7, null, "nobody", "bi"]}`, domain.Reviewer | domain.Analyst},
		{"roles", `{"roles": "admin"}`, domain.Admin},
		{"roles", `{"roles": "reviewer, trust bi"}`, domain.Reviewer | domain.Trust | domain.Analyst},
		{"roles", `{"roles": "Safety Team"}`, domain.Trust | domain.Auditor},
		{"roles", `{"roles": "Office admin"}`, domain.Marketer},
		{"realm.roles", `{"realm": {"roles": ["trust"]}}`, domain.Trust},
		{"realm.roles", `{"realm": "admin"}`, domain.Marketer},
		{"https://a.example/roles", `{"https://a.example/roles": ["trust"]}`, domain.Trust},
		{"apps.go.example.roles", `{"apps": {"go.example": {"roles": ["trust"]}}}`, domain.Trust},
	} {
		var all claims
		require.NoError(t, json.Unmarshal([]byte(c.payload), &all))
		config.RolesClaim = c.path
		assert.Equal(t, c.want, all.roles(config), c.payload)
	}
}
