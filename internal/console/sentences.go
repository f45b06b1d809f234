package console

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"linkdesk/domain"
	"linkdesk/internal/wire"
)

// entry is an event as a sentence: the actor, Did, the Subject, and the Rest.
type entry struct {
	Position           int64
	Actor              domain.Subject
	Did, Subject, Rest string
	Path               string // the subject's page, if it has one
	When               string
}

func entries(v *visit, events []wire.Event) []entry {
	all := make([]entry, len(events))
	for i, event := range events {
		e := entry{Position: event.Position, Actor: event.Actor, When: v.when(&event.OccurredAt)}
		_, e.Subject, _ = strings.Cut(string(event.Stream), "/")
		if code, ok := event.Stream.Link(); ok {
			e.Path = linkPath(code)
		} else if host, ok := event.Stream.Host(); ok {
			e.Path = hostPath(host)
		}
		if e.Did, e.Rest = describe(v, event); e.Did == "" {
			e.Did = "recorded " + event.Type + " on"
		}
		all[i] = e
	}
	return all
}

// say words an event of type E. A payload that does not fit gives no words.
func say[E domain.Event](event wire.Event, words func(E) (did, rest string)) (did, rest string) {
	var decoded E
	if json.Unmarshal(event.Data, &decoded) != nil {
		return "", ""
	}
	return words(decoded)
}

func describe(v *visit, event wire.Event) (did, rest string) {
	switch event.Type {
	case "LinkCreated":
		return say(event, func(e domain.LinkCreated) (string, string) {
			return "created", ", leading to " + string(e.Destination)
		})
	case "LinkEdited":
		return say(event, func(e domain.LinkEdited) (string, string) { return "edited", ": " + changes(v, e) })
	case "LinkDisabled":
		return say(event, func(e domain.LinkDisabled) (string, string) {
			if e.Takedown {
				return "took down", because(e.Reason)
			}
			return "disabled", because(e.Reason)
		})
	case "LinkEnabled":
		return "enabled", ""
	case "LinkTransferred":
		return say(event, func(e domain.LinkTransferred) (string, string) {
			return "transferred", fmt.Sprintf(" from %s to %s", e.From, e.To)
		})
	case "HostApproved":
		return say(event, func(e domain.HostApproved) (string, string) {
			return "approved", " until " + string(e.ReviewDue) + because(e.Note)
		})
	case "HostRevoked":
		return "revoked", ""
	case "HostRequested":
		return say(event, func(e domain.HostRequested) (string, string) { return "asked for", because(e.Reason) })
	case "HostRequestDeclined":
		return "declined the requests for", ""
	case "KeyIssued":
		return say(event, func(e domain.KeyIssued) (string, string) {
			return "issued the key", fmt.Sprintf(" to %s, as %s", e.Subject, strings.Join(e.Roles.Names(), " and "))
		})
	case "KeyRevoked":
		return "revoked the key", ""
	}
	return "", ""
}

func because(reason string) string {
	if reason == "" {
		return ""
	}
	return ": “" + reason + "”"
}

func changes(v *visit, e domain.LinkEdited) string {
	show := func(t domain.Terms) []string {
		return []string{
			string(t.Destination), t.Title, strings.Join(t.Tags, ", "), v.when(t.StartsAt), v.when(t.ExpiresAt),
		}
	}
	before, after := show(e.Before), show(e.After)
	var parts []string
	for i, name := range []string{"destination", "title", "tags", "start", "expiry"} {
		if before[i] != after[i] {
			parts = append(parts, fmt.Sprintf("%s from “%s” to “%s”", name,
				cmp.Or(before[i], "none"), cmp.Or(after[i], "none")))
		}
	}
	return cmp.Or(strings.Join(parts, "; "), "a time, by under a minute")
}
