package domain

import (
	"net/netip"
	"strings"

	"golang.org/x/net/idna"
)

// maxFeedEntry is the longest entry that could name a destination, if each of its characters were an escape.
const maxFeedEntry = 3 * maxDestinationLength

// Feed is what an abuse feed says about the hosts that links can lead to.
type Feed struct {
	// Entries and Skipped count the lines that were understood, and those that were not. Blanks and comments are neither.
	Entries, Skipped int

	known   map[Host]bool // whether the feed mentions the host
	hosts   map[Host]bool
	pages   map[page]bool
	profile *idna.Profile
}

// ParseFeed reads one URL, host or hosts-file entry a line. It keeps only what concerns the known hosts, and so does
// not pay for a browser's reading of the other URLs.
func ParseFeed(file []byte, known []Host) *Feed {
	f := &Feed{known: map[Host]bool{}, hosts: map[Host]bool{}, pages: map[page]bool{}, profile: hostProfile()}
	for _, host := range known {
		f.known[host] = false
	}
	for line := range splitAtAny(decodeFeed(file), "\r\n") {
		switch line = withoutComment(line); {
		case line == "":
		case f.addLine(line):
			f.Entries++
		default:
			f.Skipped++
		}
	}
	return f
}

// Mentions reports whether any destination on the host could be listed.
func (f *Feed) Mentions(host Host) bool { return f.known[host] }

// Lists implements Suspects.
func (f *Feed) Lists(destination Destination) bool {
	return f.hosts[destination.Host()] || f.pages[destination.page()]
}

// withoutComment also drops a URL's fragment, and the byte order mark of each file that was joined into the feed.
func withoutComment(line string) string {
	line, _, _ = strings.Cut(line, "#")
	return strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
}

func (f *Feed) addLine(line string) (understood bool) {
	if i := strings.IndexAny(line, " \t"); i > 0 {
		if _, notAnAddress := netip.ParseAddr(line[:i]); notAnAddress == nil {
			for name := range strings.FieldsSeq(line[i:]) {
				understood = f.addEntry(name) || understood
			}
			return understood
		}
	}
	entry, _, _ := strings.Cut(line, "\t")
	// What follows a space, comma or semicolon is either more of the URL or a remark, so both readings are listed.
	if i := strings.IndexAny(entry, " ,;"); i > 0 {
		understood = f.addEntry(strings.Trim(entry[:i], `"`))
	}
	return f.addEntry(entry) || understood
}

func (f *Feed) addEntry(text string) bool {
	entry, ok := splitEntry(text)
	if !ok || len(text) > maxFeedEntry {
		return false
	}
	name, err := f.profile.ToASCII(strings.TrimRight(percentDecode(entry.host), ".。．｡"))
	host := Host(name)
	if _, known := f.known[host]; err != nil || !known || entry.otherPort {
		return err == nil && strings.Contains(name, ".")
	}
	f.known[host] = true
	if entry.wholeHost {
		f.hosts[host] = true
		return true
	}
	url, _, err := readAsBrowser(destinationPrefix + name + entry.rest)
	if err == nil {
		f.pages[Destination(url.Href(true)).page()] = true
	}
	return err == nil
}
