package clicks

import (
	"cmp"
	"net/netip"
	"net/url"
	"strings"

	"github.com/medama-io/go-useragent"
	"github.com/medama-io/go-useragent/agents"
	"golang.org/x/net/idna"

	"linkdesk/domain"
)

// maxRemembered is how many user agents, and how many referrers, are kept parsed.
const maxRemembered = 4096

// classifier reduces a visit to what it is counted under. It is for one goroutine at a time.
type classifier struct {
	agents    memo[client]
	referrers memo[string]
}

// client is what a user agent says of itself.
type client struct {
	device  domain.Device
	browser string
	bot     bool
}

func newClassifier() *classifier {
	parser := useragent.NewParser()
	return &classifier{
		agents:    newMemo(func(agent string) client { return clientOf(parser.Parse(agent)) }),
		referrers: newMemo(referrerHost),
	}
}

func (c *classifier) classify(visit domain.Visit) domain.ClickKind {
	quarter, who := domain.QuarterOf(visit.At), c.agents.get(visit.UserAgent)
	if who.bot || visit.Prefetch {
		return domain.ClickKind{Quarter: quarter, Bot: true}
	}
	return domain.ClickKind{
		Quarter: quarter, Referrer: c.referrers.get(origin(visit.Referer)),
		Device: who.device, Browser: who.browser, Country: domain.UnknownCountry,
	}
}

// clientOf takes an agent that names neither a browser nor a system, as the empty one does, for a script.
func clientOf(agent useragent.UserAgent) client {
	who := client{
		device: domain.OtherDevice, browser: cmp.Or(string(agent.Browser()), domain.OtherBrowser),
		bot: agent.IsBot() || agent.Browser() == "" && agent.OS() == "",
	}
	switch agent.Device() {
	case agents.DeviceDesktop:
		who.device = domain.Desktop
	case agents.DeviceMobile:
		who.device = domain.Mobile
	case agents.DeviceTablet:
		who.device = domain.Tablet
	}
	return who
}

// origin is a URL up to the end of its authority, or empty if it has none.
func origin(referer string) string {
	scheme, rest, found := strings.Cut(referer, "://")
	if !found {
		return ""
	}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		return referer[:len(scheme)+len("://")+end]
	}
	return referer
}

// referrerHost is the origin's host in lower-case ASCII, or "direct" if it has no plausible one.
func referrerHost(origin string) string {
	parsed, err := url.Parse(origin)
	if err != nil {
		return domain.DirectReferrer
	}
	if address, err := netip.ParseAddr(parsed.Hostname()); err == nil {
		return address.WithZone("").String()
	}
	host, err := idna.Punycode.ToASCII(strings.ToLower(strings.TrimSuffix(parsed.Hostname(), ".")))
	const hostBytes = "abcdefghijklmnopqrstuvwxyz0123456789-._"
	if err != nil || host == "" || len(host) > domain.MaxClickLabel || strings.Trim(host, hostBytes) != "" {
		return domain.DirectReferrer
	}
	return host
}

// memo remembers a cheap function's results, and forgets them all when it is full.
type memo[V any] struct {
	compute func(string) V
	known   map[string]V
}

func newMemo[V any](compute func(string) V) memo[V] { return memo[V]{compute, map[string]V{}} }

func (m memo[V]) get(text string) V {
	value, known := m.known[text]
	if !known {
		if len(m.known) == maxRemembered {
			clear(m.known)
		}
		text = strings.Clone(text)
		value = m.compute(text)
		m.known[text] = value
	}
	return value
}
