package clientaddr_test

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"

	"linkdesk/internal/clientaddr"
)

func TestTheClientIsTheNearestUntrustedHopAndCostsNoAllocation(t *testing.T) {
	proxies := clientaddr.Proxies{
		netip.MustParsePrefix("10.0.0.0/8"),
		netip.MustParsePrefix("fd00::/8"),
		netip.MustParsePrefix("::ffff:192.0.2.0/120"),
	}
	const proxy, visitor = "10.0.0.1", "198.51.100.7"
	for _, c := range []struct {
		name, peer string
		lines      []string
		want       string
	}{
		{"no header", proxy, nil, proxy},
		{"untrusted peer", "203.0.113.1", []string{visitor}, "203.0.113.1"},
		{"invented entries", proxy, []string{"junk, 203.0.113.1, 198.51.100.7,10.0.0.2"}, visitor},
		{"several lines", proxy, []string{"203.0.113.1", visitor, "", "10.0.0.2"}, visitor},
		{"empty entries", proxy, []string{",198.51.100.7,\t, "}, visitor},
		{"all trusted", proxy, []string{"10.0.0.3, 10.0.0.2"}, "10.0.0.3"},
		{"port", proxy, []string{"198.51.100.7:443"}, visitor},
		{"bare IPv6", proxy, []string{"2001:db8::1"}, "2001:db8::1"},
		{"brackets", proxy, []string{"[2001:db8::1]:443, [fd00::1]"}, "2001:db8::1"},
		{"zones", "fd00::1%eth0", []string{"fe80::1%eth1"}, "fe80::1"},
		{"mapped addresses", "::ffff:10.0.0.1", []string{"::ffff:198.51.100.7"}, visitor},
		{"mapped network", "192.0.2.9", []string{visitor}, visitor},
		{"a word", proxy, []string{"198.51.100.7, unknown, 10.0.0.2"}, "10.0.0.2"},
		{"open bracket", proxy, []string{visitor, "[2001:db8::1"}, proxy},
		{"bad port", proxy, []string{"198.51.100.7:http"}, proxy},
	} {
		peer := netip.MustParseAddr(c.peer)
		assert.Equal(t, c.want, proxies.Client(peer, c.lines).String(), c.name)
		assert.Zero(t, testing.AllocsPerRun(10, func() { proxies.Client(peer, c.lines) }), c.name)
	}
}

func TestAMalformedAddressEndsTheSearch(t *testing.T) {
	peer := netip.MustParseAddr("10.0.0.1")
	proxies := clientaddr.Proxies{netip.MustParsePrefix("10.0.0.0/8")}
	for _, entry := range []string{"1.2.3", "300.1.1.1", "[]", ":", ":::", "[::1]80"} {
		assert.Equal(t, peer, proxies.Client(peer, []string{"198.51.100.7, " + entry}), entry)
	}
}
