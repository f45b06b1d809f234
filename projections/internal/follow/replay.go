package follow

import (
	"context"
	"fmt"
	"iter"
	"sync"

	"linkdesk/domain"
	"linkdesk/eventstore"
)

// Update is what a run of events does to a projection: the whole new state of each stream that it touches.
// The states come from the log and the domain's Evolve methods, never from what a projection stored, so a write does
// not depend on an entry that Redis may have evicted.
type Update struct {
	From, To eventstore.Cursor
	Families map[domain.Fold]domain.Family
	Hosts    map[domain.Host]domain.Approval
	Domains  map[domain.ShortDomain]domain.DomainSettings
	Teams    map[domain.Team]domain.Roster
	// Before holds the families' links as they stood at From, for a count that is kept by adding differences.
	Before []domain.Link
	// Redacted names the streams whose earlier events a redaction in this update has changed. They are among the states.
	Redacted []domain.Stream
}

// Scope says which links of a family an Update needs to hold.
type Scope int

const (
	// WholeFamilies is for a projection that stores a family as one value.
	WholeFamilies Scope = iota
	// LinksApart lets a family whose events in a page are all of new links hold only those, which spares reading it.
	LinksApart
)

// Replay applies a page to the earlier states of its streams. It stops before an event that is missing or cannot be
// decoded, and fails if that is the first, so a projection gets as far as it can and halts exactly there. It also
// stops after a large redaction.
func (s Scope) Replay(ctx context.Context, log *eventstore.Store, page eventstore.Page) (Update, error) {
	facts, err := leadingFacts(page)
	if len(facts) == 0 {
		return Update{}, err
	}
	facts, redacts := limitRedactions(facts)
	to := page.Records[len(facts)-1].Cursor()
	var redacted []domain.Stream
	if redacts {
		if redacted, err = log.RedactedStreams(ctx, page.After.Position, to.Position); err != nil {
			return Update{}, err
		}
	}
	earlier := eventstore.States{Families: map[domain.Fold]domain.Family{}} // enough if every link is new
	if streams := append(s.streamsToRead(page.Records[:len(facts)]), redacted...); len(streams) > 0 {
		if earlier, err = log.StatesAt(ctx, streams, page.After.Position); err != nil {
			return Update{}, err
		}
	}
	u := Update{
		From: page.After, To: to, Families: earlier.Families, Hosts: earlier.Hosts,
		Domains: earlier.Domains, Teams: earlier.Teams, Redacted: redacted,
	}
	for _, family := range u.Families {
		u.Before = append(u.Before, family...)
	}
	for _, fact := range facts {
		u.evolve(fact)
	}
	return u, nil
}

// leadingFacts decodes the page as far as it can, and says why it could go no further.
func leadingFacts(page eventstore.Page) ([]domain.Fact, error) {
	facts := make([]domain.Fact, 0, len(page.Records))
	next := page.After.Position + 1
	for _, record := range page.Records {
		if record.Position != next {
			break
		}
		fact, err := record.Fact()
		if err != nil {
			return facts, err
		}
		facts = append(facts, fact)
		next++
	}
	return facts, fmt.Errorf("event %d is missing from the log", next)
}

func (s Scope) streamsToRead(records []eventstore.Record) []domain.Stream {
	streams, isNew := make([]domain.Stream, 0, len(records)), map[domain.Stream]bool{}
	for _, record := range records {
		if _, isLink := record.Stream.Link(); s == LinksApart && isLink && record.Version == 1 {
			isNew[record.Stream] = true
		}
		if !isNew[record.Stream] {
			streams = append(streams, record.Stream)
		}
	}
	return streams
}

func (u Update) evolve(fact domain.Fact) {
	stream := fact.Event.Stream()
	if code, ok := stream.Link(); ok {
		fold := code.Fold()
		u.Families[fold] = u.Families[fold].Evolve(fact)
	} else if host, ok := stream.Host(); ok {
		u.Hosts[host] = u.Hosts[host].Evolve(fact)
	} else if name, ok := stream.Domain(); ok {
		u.Domains[name] = u.Domains[name].Evolve(fact)
	} else if team, ok := stream.Team(); ok {
		u.Teams[team] = u.Teams[team].Evolve(fact)
	}
}

// pagesAhead is how many pages are replayed while an earlier one is applied.
const pagesAhead = 2

type replayed struct {
	result Update
	end    eventstore.Cursor // of its page
	err    error
}

// UpdatesTowards yields the updates after a cursor that is behind the goal, until they reach it or its time runs out.
// One that stops short of its page is the last, since the next would not follow it.
func (s Scope) UpdatesTowards(
	ctx context.Context, log *eventstore.Store, at eventstore.Cursor, g Goal,
) iter.Seq2[Update, error] {
	return func(yield func(Update, error) bool) {
		var replays sync.WaitGroup
		defer replays.Wait()
		var waiting []chan replayed
		for more := true; more || len(waiting) > 0; {
			for more && len(waiting) <= pagesAhead {
				result := make(chan replayed, 1)
				waiting = append(waiting, result)
				page, err := log.Read(ctx, at)
				page.Records = page.Records[:min(int64(len(page.Records)), g.Head-at.Position)]
				at = page.End()
				more = err == nil && len(page.Records) > 0 && at.Position < g.Head && !g.OutOfTime()
				replays.Go(func() {
					r := replayed{end: page.End(), err: err}
					if err == nil {
						r.result, r.err = s.Replay(ctx, log, page)
					}
					result <- r
				})
			}
			next := <-waiting[0]
			if waiting = waiting[1:]; !yield(next.result, next.err) || next.result.To != next.end {
				return
			}
		}
	}
}
