package domain

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func policyPermits(t *testing.T, rules HostRules, rests ...string) {
	t.Helper()
	for _, rest := range rests {
		assert.NoError(t, rules.permit(policyDestination(t, policySite+rest)), rest)
	}
}

func policyRefuses(t *testing.T, rules HostRules, reason string, rests ...string) {
	t.Helper()
	for _, rest := range rests {
		err := rules.permit(policyDestination(t, policySite+rest))
		assert.NotContains(t, policyRefusal(t, err, Rejected, reason, rest), "hunter2")
	}
}

func TestSecretParameterIsRefusedInAnySpelling(t *testing.T) {
	t.Parallel()
	policyRefuses(t, HostRules{}, "query-secret",
		"?access_token=hunter2", "?id_token=hunter2", "?refresh_token=hunter2", "?client_secret=hunter2",
		"?api_key=hunter2", "?password=hunter2", "?code=hunter2", "?x&PassWord=hunter2", "?x=1;code=hunter2", "?code",
		"?code=", "?%43ode=hunter2", "?%2563ode=hunter2", "?x=%zz&%63ode=%", "?co\tde=hunter2", "?+code%20=hunter2",
		"?code[]=hunter2", "?code%3Dhunter2", "??code=hunter2")
}

func TestFragmentThatSetsATokenIsRefusedWhateverIsAllowed(t *testing.T) {
	t.Parallel()
	policyRefuses(t, HostRules{AllowedParams: []string{"access_token", "id_token"}}, "query-secret",
		"#access_token=hunter2", "#s=1&ID_TOKEN=hunter2", "#s=1;id%5Ftoken=hunter2", "#/cb?access_token=hunter2",
		"#/access_token=hunter2", "#!id_token=hunter2", "#/cb#id_token=hunter2")
}

func TestLookalikesOfSecretsArePermitted(t *testing.T) {
	t.Parallel()
	policyPermits(t, HostRules{}, "/code=1", "/x;code=1", "?postcode=1", "?code_style=1", "?q=password", "?f[code]=1",
		"?q=a%26code%3D1", "#access_token", "#/docs/id_token", "#code=1", "#/shop?code=1", "#my_id_token=1")
}

func TestAllowedParameterExemptsOnlyItself(t *testing.T) {
	t.Parallel()
	rules := HostRules{AllowedParams: []string{"Code"}}
	policyPermits(t, rules, "?code=SALE", "?%43ODE=SALE")
	policyRefuses(t, rules, "query-secret", "?code=SALE&api_key=hunter2")
}

func TestDeniedPathIsRefusedInAnySpelling(t *testing.T) {
	t.Parallel()
	rules := HostRules{DeniedPaths: []string{"/out"}}
	policyRefuses(t, rules, "denied",
		"/out", "/OUT/hunter2", "/outlet", "/%4fut", "/%256Fut", "/%6Fut/%zz", "///out", `\out`, "/%2Fout", "/%5Cout",
		"/x/../out", "/x/%2E%2e/out", "/x%2F..%2Fout", "/x%5C..%5Cout", "/.%2Fout", "/..%2F..%2Fout", "/x/..;/out",
		"/;x/out", "/x/%2F..%2Fout", "/x/..%2Fout%2F%2F..%2Fy", "/out/..%2Fx")
	policyPermits(t, rules, "/", "/ou", "/x/out", "/about", "/out/../x", "/?/out", "/#/out", "/.out", "/x;/out")
}

func TestDeniedEntryIsNormalisedLikeAPath(t *testing.T) {
	t.Parallel()
	for entry, path := range map[string]string{
		"/Über": "/%C3%BCBER", "/%C3%9Cber": "/über", "/a b": "/a%20b", "//a/./x/../b": "/a/b", `/a\b`: "/a/b",
		"/a%2Fb": "/a/b", "/οδος": "/ΟΔΟΣ", "/100%": "/100%25", "/a;b": "/a;b", "/": "/x",
	} {
		policyRefuses(t, HostRules{DeniedPaths: []string{"/other", entry}}, "denied", path)
	}
}

func TestDeniedEntryWithAFinalSlashCoversOnlyThatFolder(t *testing.T) {
	t.Parallel()
	rules := HostRules{DeniedPaths: []string{"/out/"}}
	policyRefuses(t, rules, "denied", "/out/", "/out/x", "/out;x/y", "/x%2F..%2Fout%2F.")
	policyPermits(t, rules, "/out", "/outlet")
}

func TestSecretIsNamedBeforeADeniedPath(t *testing.T) {
	t.Parallel()
	policyRefuses(t, HostRules{DeniedPaths: []string{"/out"}}, "query-secret", "/out?code=1", "/out#id_token=1")
}

func TestRuleListsAreTrimmedBoundedAndNeverNil(t *testing.T) {
	t.Parallel()
	for _, list := range []struct {
		field         string
		parse         func([]string) ([]string, error)
		good          string
		count, length int
		bad           []string
	}{
		{"allowedParams", ParseAllowedParams, "Code", 20, 64, []string{"code=1", "a&b"}},
		{"deniedPaths", ParseDeniedPaths, "/Out", 100, 256, []string{"out", "/out?to=", "/#x", policySite + "/out"}},
	} {
		none, err := list.parse(nil)
		require.NoError(t, err)
		assert.Equal(t, []string{}, none)

		longest := list.good + strings.Repeat("é", list.length-len(list.good))
		most := append(slices.Repeat([]string{" " + list.good}, list.count-1), longest)
		entries, err := list.parse(most)
		require.NoError(t, err)
		assert.Equal(t, []string{list.good, longest}, entries)

		_, err = list.parse(append(most, list.good))
		policyRefusal(t, err, Malformed, list.field, "one entry too many")
		for _, bad := range append(list.bad, "", " ", list.good+"\n", list.good+"\x00", longest+"x") {
			_, err = list.parse([]string{list.good, bad})
			policyRefusal(t, err, Malformed, list.field, bad)
		}
	}
}
