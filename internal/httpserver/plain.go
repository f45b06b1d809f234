package httpserver

import (
	"bytes"
	"net/url"
)

// plainPath returns the decoded path if text is exactly one ordinary GET or HEAD request of HTTP/1.1, with no body. It
// reports false for anything that fasthttp might read or refuse differently from net/http.
func plainPath(text []byte) (string, bool) {
	first, headers, whole := cutLine(text)
	method, first, _ := bytes.Cut(first, []byte(" "))
	target, version, _ := bytes.Cut(first, []byte(" "))
	if !whole || string(method) != "GET" && string(method) != "HEAD" || string(version) != "HTTP/1.1" ||
		!bytes.HasPrefix(target, []byte("/")) || !plainHeaders(headers) {
		return "", false
	}
	target, _, _ = bytes.Cut(target, []byte("?"))
	path, err := url.PathUnescape(string(target))
	return path, err == nil
}

// plainHeaders reports whether text is plain headers with one Host, then the empty line, and nothing more.
func plainHeaders(text []byte) bool {
	for hosts := 0; ; {
		line, rest, whole := cutLine(text)
		if len(line) == 0 {
			return whole && len(rest) == 0 && hosts == 1
		}
		name, value, named := bytes.Cut(line, []byte(":"))
		switch {
		case !named || !isWord(name), is(name, "content-length"), is(name, "transfer-encoding"),
			is(name, "trailer"), is(name, "expect"):
			return false
		case is(name, "host"):
			host, port, _ := bytes.Cut(bytes.TrimPrefix(value, []byte(" ")), []byte(":"))
			if hosts++; !isWord(host) || len(bytes.TrimLeft(port, "0123456789")) > 0 {
				return false
			}
		}
		text = rest
	}
}

// cutLine reports false unless the first line is whole, and ends in CRLF.
func cutLine(text []byte) (line, rest []byte, whole bool) {
	end := bytes.IndexByte(text, '\n')
	if end < 1 || text[end-1] != '\r' {
		return nil, nil, false
	}
	return text[:end-1], text[end+1:], true
}

func is(name []byte, header string) bool {
	return len(name) == len(header) && bytes.EqualFold(name, []byte(header))
}

// isBarePath is true of a request's target that has no query and nothing to decode, like that of most visits.
func isBarePath(target []byte) bool {
	for segment := range bytes.SplitSeq(target[1:], []byte("/")) {
		if !isWord(segment) {
			return false
		}
	}
	return true
}

// isWord is true of the usual names of headers and hosts.
func isWord(text []byte) bool {
	for _, c := range text {
		if letter := c | ' '; (letter < 'a' || letter > 'z') && (c < '0' || c > '9') && c != '-' && c != '.' && c != '_' {
			return false
		}
	}
	return len(text) > 0
}
