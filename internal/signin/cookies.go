package signin

import (
	"net/http"
	"time"
)

// setCookie uses Lax because Strict would withhold the cookie from a browser coming back from the provider.
func (d *Desk) setCookie(w http.ResponseWriter, name, value string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: name, Value: value, Path: "/admin", MaxAge: int(life.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: d.secure,
	})
}

func (d *Desk) clearCookie(w http.ResponseWriter, name string) {
	d.setCookie(w, name, "", -time.Second)
}

func cookieValue(r *http.Request, name string) string {
	cookie, err := r.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}
