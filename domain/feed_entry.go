package domain

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
)

// decodeFeed reads UTF-8, or UTF-16 in either byte order. With no mark, UTF-16 shows by the zero half of ASCII.
func decodeFeed(file []byte) string {
	var order binary.ByteOrder
	switch {
	case len(file) < 2:
		return string(file)
	case bytes.HasPrefix(file, []byte{0xff, 0xfe}), file[0] != 0 && file[1] == 0 && zeroAt(file, 3):
		order = binary.LittleEndian
	case bytes.HasPrefix(file, []byte{0xfe, 0xff}), file[0] == 0 && file[1] != 0 && zeroAt(file, 2):
		order = binary.BigEndian
	default:
		return string(file)
	}
	units := make([]uint16, len(file)/2)
	for i := range units {
		units[i] = order.Uint16(file[2*i:])
	}
	return string(utf16.Decode(units))
}

func zeroAt(file []byte, i int) bool { return i < len(file) && file[i] == 0 }

// feedEntry is a URL or host of a feed, cut up as a browser would cut it and not yet normalised.
type feedEntry struct {
	host, rest string
	wholeHost  bool // it has neither a scheme nor a path
	otherPort  bool // its port is not the scheme's own, so no link leads there
}

// splitEntry also takes "hxxp" and "[.]", with which feeds keep their entries from being clicked.
func splitEntry(text string) (entry feedEntry, ok bool) {
	scheme, address, _ := strings.Cut(text, ":")
	ownPort, hasScheme := "443", true
	switch strings.ToLower(scheme) {
	case "https", "hxxps":
	case "http", "hxxp":
		ownPort = "80"
	default:
		address, hasScheme = text, false
	}
	authority := strings.TrimLeft(address, `/\`)
	if i := strings.IndexAny(authority, `/\?`); i >= 0 {
		authority, entry.rest = authority[:i], authority[i:]
	}
	if hasScheme {
		authority = authority[strings.LastIndexByte(authority, '@')+1:]
	} else if strings.HasSuffix(authority, ":") {
		return entry, false // another scheme
	}
	host, port, _ := strings.Cut(authority, ":")
	port = strings.TrimLeft(port, "0")
	entry.host = strings.ReplaceAll(host, "[.]", ".")
	entry.wholeHost = !hasScheme && entry.rest == ""
	entry.otherPort = port != "" && port != ownPort && (hasScheme || port != "80")
	return entry, host != "" && strings.Trim(port, "0123456789") == ""
}

// page is a destination without what makes no difference to the server: a fragment, an empty query, and how
// characters are escaped.
type page struct {
	host        Host
	path, query string
}

func (d Destination) page() page {
	path, query, _ := d.parts()
	return page{d.Host(), plainEscapes(path, "/"), plainEscapes(query, "&;=+")}
}

// plainEscapes decodes every escape but those of "%" and the separators, which mean something else when decoded.
func plainEscapes(text, separators string) string {
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] != '%' {
			plain.WriteByte(text[i])
			continue
		}
		escape := text[i:min(i+3, len(text))]
		switch decoded := percentDecode(escape); {
		case decoded == escape:
			plain.WriteString("%25")
			continue
		case strings.Contains("%"+separators, decoded):
			plain.WriteString(strings.ToUpper(escape))
		default:
			plain.WriteString(decoded)
		}
		i += 2
	}
	return plain.String()
}
