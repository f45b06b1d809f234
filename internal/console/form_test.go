package console

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestUTMFieldsJoinTheQueryAndLeaveTheRestAsTyped(t *testing.T) {
	for typed, want := range map[string]string{
		"https://a.example/a%2Fb":                 "https://a.example/a%2Fb?utm_source=a%26b+c",
		"https://a.example/?b=1;c&utm_source=old": "https://a.example/?b=1;c&utm_source=a%26b+c",
		"https://a.example/#/page?x=1":            "https://a.example/?utm_source=a%26b+c#/page?x=1",
	} {
		assert.Equal(t, want, withCampaign(&form{values: url.Values{"destination": {typed}, "utm_source": {"a&b c"}}}))
		assert.Equal(t, typed, withCampaign(&form{values: url.Values{"destination": {typed}}}))
	}
}

func TestASignInEndsOnlyInsideTheConsole(t *testing.T) {
	assert.Equal(t, "/admin/links?q=a", localPath("/admin/links?q=a"))
	for _, next := range []string{"", "https://other.example/", "//other.example/", `/admin/../\other.example`} {
		assert.Equal(t, "/admin/", localPath(next), next)
	}
}

func TestDeniedPathsSplitOnlyBeforeASlash(t *testing.T) {
	assert.Equal(t, []string{"/out", "/a b,c", "/go"}, splitPaths(" /out /a b,c,/go"))
	assert.Equal(t, []string{}, splitPaths(" "))
}
