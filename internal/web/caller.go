package web

import (
	"net/http"
	"net/netip"
	"strings"

	"linkdesk/internal/clientaddr"
)

// BearerToken returns the request's token, or "".
func BearerToken(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// ClientAddress is the address of whoever sent the request, seen through trusted proxies.
func ClientAddress(r *http.Request, proxies clientaddr.Proxies) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	return proxies.Client(peer.Addr(), r.Header["X-Forwarded-For"])
}
