package domain

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestHostIsTheSameTypedAloneOrInADestination(t *testing.T) {
	t.Parallel()
	longest := strings.Repeat(strings.Repeat("a", 63)+".", 3) + strings.Repeat("a", 61)
	for text, want := range map[string]Host{
		"Partner.EXAMPLE":        "partner.example",
		"TÜBINGEN.example":       "xn--tbingen-n2a.example",
		"tu\u0308bingen.example": "xn--tbingen-n2a.example",
		"faß.example":            "xn--fa-hia.example",
		"XN--FA-HIA.example":     "xn--fa-hia.example",
		"ｐartner。example":        "partner.example",
		"part\u00adner.example":  "partner.example",
		"r3---edge.example":      "r3---edge.example",
		"192.0.2.1.example":      "192.0.2.1.example",
		"example.0xg":            "example.0xg",
		"intranet":               "intranet",
		longest:                  Host(longest),
	} {
		host, err := ParseHost(" " + text + " ")
		require.NoError(t, err, text)
		assert.Equal(t, want, host)
		assert.Equal(t, want, policyDestination(t, "https://"+text).Host())
	}
}

func TestHostRefusalSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	for advice, texts := range map[string][]string{
		"IP address": {
			"192.0.2.1", "192.0.2.1.", "3221225985", "0XC0.1", "0300.0.2.1", "１９２。０.２.１", "0x", "a.1",
			"[2001:db8::1]", "2001:db8::1",
		},
		"Wildcards": {"*", "*.partner.example"},
		"final dot": {"partner.example.", "partner.example。"},
		"capital ẞ": {"FAẞ.example"},
		"too long":  {strings.Repeat("a", 1025)},
		"labels of": {
			"", "\u00ad", ".partner.example", "a..example", "a b.example", "a_b.example", "a%41.example", "-a.example",
			"ü-.example", "a\n.example", "\xff.example", "xn--a.example", "xn--.example", "xn--abc-.example",
			"xn--ßa-.example", "a\u200d.example", "a.example:443", "https://a.example", "u@a.example",
			strings.Repeat("a", 64) + ".example", strings.Repeat("a.", 126) + "aa",
		},
	} {
		for _, text := range texts {
			_, err := ParseHost(text)
			assert.Contains(t, policyRefusal(t, err, Rejected, "host", text), advice, text)
		}
	}
}
