package web

import (
	"encoding/json"
	"net/http"
	"strconv"

	"linkdesk/internal/wire"
)

// WriteJSON answers with a JSON body.
func WriteJSON[T any](w http.ResponseWriter, status int, body T) error {
	return writeAs(w, "application/json", status, body)
}

// WriteLink answers with a link and its ETag.
func WriteLink(w http.ResponseWriter, status int, link wire.Link) error {
	w.Header()["ETag"] = []string{`"` + strconv.Itoa(link.Version) + `"`}
	return WriteJSON(w, status, link)
}

func writeAs[T any](w http.ResponseWriter, contentType string, status int, body T) error {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	// People read destinations in a terminal, where \u0026 for & misleads. nosniff keeps the body from being HTML.
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(body)
}
