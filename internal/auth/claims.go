package auth

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"linkdesk/domain"
)

const maxProfileText = 320 // characters

// claims is a JSON object whose names the provider chooses. A claim of an unexpected type counts as absent.
type claims map[string]json.RawMessage

func (c claims) roles(config OIDCConfig) domain.Roles {
	var granted domain.Roles
	for _, name := range names(c.find(config.RolesClaim), config.GroupRoles) {
		granted |= config.GroupRoles[name]
		if role, err := domain.ParseRoles(name); err == nil {
			granted |= role
		}
	}
	return cmp.Or(granted, config.DefaultRoles)
}

// find follows a dotted path whose names may hold dots themselves, as URLs do. The longest name wins.
func (c claims) find(path string) json.RawMessage {
	if value, ok := c[path]; ok {
		return value
	}
	for dot := strings.LastIndexByte(path, '.'); dot >= 0; dot = strings.LastIndexByte(path[:dot], '.') {
		var inner claims
		if json.Unmarshal(c[path[:dot]], &inner) != nil {
			continue
		}
		if value := inner.find(path[dot+1:]); value != nil {
			return value
		}
	}
	return nil
}

// names reads a list of names, or a string. A string is one name unless all its words, between spaces or commas, are
// known names: a group called "Office admin" must not grant admin.
func names(claim json.RawMessage, groups map[string]domain.Roles) []string {
	var list []json.RawMessage
	if json.Unmarshal(claim, &list) == nil {
		found := make([]string, len(list))
		for i, item := range list {
			found[i] = text(item)
		}
		return found
	}
	whole := text(claim)
	words := strings.FieldsFunc(whole, func(r rune) bool { return r == ' ' || r == ',' })
	unknown := func(word string) bool {
		_, err := domain.ParseRoles(word)
		return err != nil && groups[word] == 0
	}
	if groups[whole] != 0 || slices.ContainsFunc(words, unknown) {
		return []string{whole}
	}
	return words
}

func (c claims) profile() profile {
	return profile{
		name:  storable(cmp.Or(text(c["name"]), text(c["preferred_username"]))),
		email: storable(text(c["email"])),
	}
}

func text(claim json.RawMessage) string {
	var value string
	if json.Unmarshal(claim, &value) != nil {
		return ""
	}
	return value
}

// storable drops control characters, of which Postgres refuses NUL, and bounds the length.
func storable(value string) string {
	runes := slices.DeleteFunc([]rune(value), unicode.IsControl)
	return string(runes[:min(len(runes), maxProfileText)])
}
