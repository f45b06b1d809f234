package commands

import (
	"context"

	"linkdesk/domain"
)

// scanReason is what the history of a link says about a scan that took it down.
const scanReason = "Listed in an abuse feed"

// Scanned is the answer to a scan.
type Scanned struct {
	// Links are those that the feed lists, in any status, as they stand after the scan.
	Links            []domain.Link
	Entries, Skipped int // the feed's lines that were understood, and those that were not
	Takedown
}

// Scan holds all links against an abuse feed, and takes the listed ones down if asked. After an error some may be
// down, and a repeat does the rest.
func (s *Service) Scan(ctx context.Context, by Caller, file []byte, disable bool) (Scanned, error) {
	if err := by.Require(domain.RunScans()); err != nil {
		return Scanned{}, err
	}
	if err := s.catchUp(ctx); err != nil {
		return Scanned{}, err
	}
	hosts, err := s.finder.HostNames(ctx)
	if err != nil {
		return Scanned{}, err
	}
	feed := domain.ParseFeed(file, hosts)
	found := Scanned{Entries: feed.Entries, Skipped: feed.Skipped, Takedown: Takedown{Outcome: Outcome{Visible: true}}}
	visit := func(links []domain.Link) error {
		if disable {
			if err := s.takeDown(ctx, by, links, feed, scanReason, &found.Takedown); err != nil {
				return err
			}
		}
		for _, link := range links {
			if feed.Lists(link.Destination) { // it may have been edited away
				found.Links = append(found.Links, link)
			}
		}
		return nil
	}
	for _, host := range hosts {
		if !feed.Mentions(host) {
			continue
		}
		if err := s.eachBatch(ctx, host, feed, visit); err != nil {
			return Scanned{}, err
		}
	}
	return found, nil
}
