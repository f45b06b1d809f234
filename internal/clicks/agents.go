package clicks

import (
	"strings"

	"linkdesk/domain"
)

// client is what a user agent says of itself. A bot has no device or browser.
type client struct {
	device  domain.Device
	browser string
	bot     bool
}

// agentReader reads an agent in a fixed number of passes, so no agent costs much more than another of its length.
type agentReader struct {
	bots     botRules
	devices  namer[domain.Device]
	browsers namer[string]
}

// sign is the words that give away a name. In a list, the first sign that shows wins.
type sign[Name any] struct {
	name  Name
	words []string
}

func newAgentReader() agentReader {
	return agentReader{bots: newBotRules(), devices: newNamer(deviceSigns()), browsers: newNamer(browserSigns())}
}

func deviceSigns() []sign[domain.Device] {
	return []sign[domain.Device]{
		{domain.OtherDevice, []string{
			"smart-tv", "smarttv", "hbbtv", " tv ", " tv)", " tv;", "googletv", "appletv", "web0s", "netcast", "bravia",
			"crkey", "roku", "; aft", "mibox", "playstation", "xbox", "nintendo", "oculus", "tesla",
		}},
		{domain.Mobile, []string{"iphone;", "ipod", "windows phone", "iemobile", "opera mini"}},
		{domain.Desktop, []string{"windows nt"}},
		{domain.Tablet, []string{"ipad", "tablet", "kindle", "silk/", "playbook", "sm-t", "sm-x", " tab ", "pad "}},
		{domain.Mobile, []string{"mobi", "phone", "midp", "symbian", "blackberry", "ucweb", "nokia", "docomo"}},
		{domain.Tablet, []string{"android"}}, // a phone's browser adds "Mobile"
		{domain.Desktop, []string{"windows", "macintosh", "x11", "cros ", "linux"}},
	}
}

// browserSigns puts apps before browsers, and each browser before those that it claims to be like.
func browserSigns() []sign[string] {
	return []sign[string]{
		{"Instagram", []string{"instagram"}},
		{"Facebook", []string{"fban/", "fb_iab", "fbav/"}},
		{"TikTok", []string{"musical_ly", "tiktok", "bytedancewebview", "trill_"}},
		{"LinkedIn", []string{"linkedinapp"}},
		{"Snapchat", []string{"snapchat"}},
		{"Pinterest", []string{"pinterest"}},
		{"WeChat", []string{"micromessenger"}},
		{"Google app", []string{" gsa/"}},
		{"Edge", []string{"edg/", "edge/", "edga/", "edgios/"}},
		{"Opera", []string{"opr/", "opera", "opios/", " opt/", " opx/"}},
		{"Samsung Internet", []string{"samsungbrowser"}},
		{"Yandex", []string{"yabrowser"}},
		{"UC Browser", []string{"ucbrowser", "ucweb"}},
		{"DuckDuckGo", []string{"duckduckgo", " ddg/"}},
		{"Firefox", []string{"firefox", "fxios"}},
		{"Internet Explorer", []string{"msie", "trident/"}},
		{domain.OtherBrowser, []string{"; wv)", "electron/", "browser/", "silk/", "vivaldi"}},
		{"Chrome", []string{"chrome/", "crios/", "chromium/"}},
		{domain.OtherBrowser, []string{"android", "linux", "playstation", "blackberry", "symbian"}},
		{"Safari", []string{"safari/"}},
	}
}

func (r agentReader) read(agent string) client {
	agent = strings.ToLower(agent)
	if r.bots.match(agent) {
		return client{bot: true}
	}
	return client{device: r.devices.name(agent, domain.OtherDevice), browser: r.browsers.name(agent, domain.OtherBrowser)}
}

// namer looks for all of a list's signs at once.
type namer[Name any] struct {
	signs []sign[Name]
	words *words
}

func newNamer[Name any](signs []sign[Name]) namer[Name] {
	lists := make([]string, len(signs))
	for i, s := range signs {
		lists[i] = strings.Join(s.words, "|")
	}
	return namer[Name]{signs, newWords(lists...)}
}

func (n namer[Name]) name(agent string, otherwise Name) Name {
	if first, found := n.words.firstList(agent); found {
		return n.signs[first].name
	}
	return otherwise
}
