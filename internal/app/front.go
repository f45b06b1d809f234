package app

import (
	"net/http"
	"strings"

	"linkdesk/internal/resolver"
	"linkdesk/internal/web"
	"linkdesk/internal/wire"
)

// front splits the top-level paths. Every path that it does not name belongs to codes, so it may never name another.
// It comes before the API's router, whose regular expressions would slow every redirect.
type front struct {
	api, console, redirects http.Handler
	health                  func() resolver.Health
}

func (f front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch path := r.URL.Path; {
	case path == "/v1" || strings.HasPrefix(path, "/v1/"):
		f.api.ServeHTTP(w, r)
	case path == "/admin" || strings.HasPrefix(path, "/admin/"):
		f.console.ServeHTTP(w, r)
	case path == "/health" || path == "/health/live":
		f.serveHealth(w, r)
	case path == "/robots.txt" || path == "/favicon.ico" || strings.HasPrefix(path, "/.well-known/"):
		// Browsers ask for these by themselves, which must not spend a visitor's 404 budget.
		w.Header().Set("Cache-Control", "no-store")
		http.NotFound(w, r)
	default:
		f.redirects.ServeHTTP(w, r)
	}
}

func (f front) serveHealth(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	health := f.health()
	status := http.StatusOK
	body := wire.Health{Status: "ok", Postgres: string(health.Postgres), Redis: string(health.Redis)}
	switch {
	case health.Well() || r.URL.Path == "/health/live":
	case health.Serving:
		body.Status = "degraded"
	default:
		status, body.Status = http.StatusServiceUnavailable, "down"
		w.Header().Set("Retry-After", "1")
	}
	_ = web.WriteJSON(w, status, body) // an error means that the caller has gone
}

func notServed(role string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		http.Error(w, "This process does not have the "+role+" role.", http.StatusNotFound)
	})
}
