package domain

import (
	"slices"
	"strings"
)

// secretInQuery finds a parameter, with or without a value, whose name suggests a secret and is not allowed.
func secretInQuery(query string, allowed []string) (string, bool) {
	for param := range splitAtAny(query, "&;") {
		switch name, _ := paramName(param); name {
		case "access_token", "id_token", "refresh_token", "client_secret", "api_key", "password", "code":
			if !slices.ContainsFunc(allowed, func(entry string) bool {
				allowedName, _ := paramName(entry)
				return allowedName == name
			}) {
				return name, true
			}
		}
	}
	return "", false
}

// secretInFragment finds a token that the fragment sets, also behind a page's own route, as in #/cb?id_token=x.
// A bare name is an anchor and sets nothing.
func secretInFragment(fragment string) (string, bool) {
	for param := range splitAtAny(fragment, "&;?#/!") {
		if name, isSet := paramName(param); isSet && (name == "access_token" || name == "id_token") {
			return name, true
		}
	}
	return "", false
}

// paramName reads a parameter's name as a lenient server would: decoded, in any case, and without padding or the
// brackets that make it a list.
func paramName(param string) (name string, isSet bool) {
	name, _, isSet = strings.Cut(percentDecodeFully(param), "=")
	name, _, _ = strings.Cut(name, "[")
	return caseless(strings.TrimFunc(name, func(r rune) bool { return r <= ' ' || r == '+' || r == '?' })), isSet
}
