package cli

import (
	"encoding/json"
	"strconv"
	"strings"

	"linkdesk/domain"
	"linkdesk/internal/wire"
)

// eventCell says in a few words what an event did.
func eventCell(e wire.Event) string {
	switch e.Type {
	case "LinkCreated":
		return describe(e, func(created domain.LinkCreated) string { return string(created.Destination) })
	case "LinkEdited":
		return describe(e, changedTerms)
	case "LinkEnabled":
		return "-"
	case "LinkTransferred":
		return describe(e, func(t domain.LinkTransferred) string { return string(t.From + " -> " + t.To) })
	case "LinkDisabled":
		return describe(e, func(disabled domain.LinkDisabled) string {
			if disabled.Takedown {
				return "takedown: " + textCell(&disabled.Reason)
			}
			return textCell(&disabled.Reason)
		})
	}
	return string(e.Data)
}

// describe falls back to the payload itself, which a newer server may have reshaped.
func describe[T any](e wire.Event, words func(T) string) string {
	var payload T
	if json.Unmarshal(e.Data, &payload) != nil {
		return string(e.Data)
	}
	return words(payload)
}

func changedTerms(e domain.LinkEdited) string {
	var changes []string
	compare := func(name, before, after string) {
		if before != after {
			changes = append(changes, name+": "+before+" -> "+after)
		}
	}
	compare("destination", string(e.Before.Destination), string(e.After.Destination))
	compare("title", strconv.Quote(e.Before.Title), strconv.Quote(e.After.Title))
	compare("tags", listCell(e.Before.Tags), listCell(e.After.Tags))
	compare("starts", timeCell(e.Before.StartsAt), timeCell(e.After.StartsAt))
	compare("expires", timeCell(e.Before.ExpiresAt), timeCell(e.After.ExpiresAt))
	return strings.Join(changes, "; ")
}
