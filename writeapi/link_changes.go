package writeapi

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"linkdesk/commands"
	"linkdesk/domain"
	"linkdesk/internal/web"
	"linkdesk/internal/wire"
)

func (h handlers) editLink(w http.ResponseWriter, r *web.Request) error {
	body, err := web.ReadJSON[wire.EditLink](r)
	if err != nil {
		return err
	}
	if body.Destination.Given && body.Destination.Value == nil {
		return domain.Refuse(domain.Malformed, "json", `The field "destination" cannot be null. Disable the link instead.`)
	}
	edit := commands.LinkEdit{
		Seen: ifMatch(r.Header), Destination: body.Destination.Value, Title: body.Title.Pointer(), Tags: body.Tags.Pointer(),
	}
	if edit.StartsAt, err = editedTime("startsAt", body.StartsAt); err != nil {
		return err
	}
	if edit.ExpiresAt, err = editedTime("expiresAt", body.ExpiresAt); err != nil {
		return err
	}
	link, outcome, err := h.commands.EditLink(r.Context(), caller(r), r.Var("code"), edit)
	if err != nil {
		return err
	}
	report(w, outcome)
	return web.WriteLink(w, http.StatusOK, wire.NewLink(link, h.base, time.Now()))
}

// ifMatch also takes a version without its quotes, which shells remove, and a weak one, which compressing proxies make.
func ifMatch(header http.Header) func(version int) bool {
	tags := strings.Fields(strings.ReplaceAll(strings.Join(header.Values("If-Match"), " "), ",", " "))
	if len(tags) == 0 {
		return nil
	}
	return func(version int) bool {
		return slices.ContainsFunc(tags, func(tag string) bool {
			return tag == "*" || strings.Trim(strings.TrimPrefix(tag, "W/"), `"`) == strconv.Itoa(version)
		})
	}
}

func editedTime(field string, text wire.Optional[*string]) (**time.Time, error) {
	if !text.Given {
		return nil, nil
	}
	t, err := optionalTime(field, text.Value)
	return &t, err
}

func (h handlers) enableLink(w http.ResponseWriter, r *web.Request) error {
	outcome, err := h.commands.EnableLink(r.Context(), caller(r), r.Var("code"))
	return noContent(w, outcome, err)
}

func (h handlers) transferLink(w http.ResponseWriter, r *web.Request) error {
	body, err := web.ReadJSON[wire.Transfer](r)
	if err != nil {
		return err
	}
	outcome, err := h.commands.TransferLink(r.Context(), caller(r), r.Var("code"), body.Owner)
	return noContent(w, outcome, err)
}
