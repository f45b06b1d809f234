package modeltest

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"linkdesk/domain"
	"linkdesk/internal/wire"
)

// window is the disable window: the shortest that the product allows.
const window = 5 * time.Second

// model is what the acknowledged commands amount to. It shares no rule with the product.
type model struct {
	links    []*link // oldest first
	aliases  map[string]bool
	approved map[domain.Host]bool
}

type link struct {
	key       string
	request   wire.CreateLink
	host      domain.Host
	first     wire.Link // the answer to its create
	states    []state   // oldest first
	redirects int64
}

// state is a link as one acknowledged command left it.
type state struct {
	destination domain.Destination
	disabled    bool
	acknowledgement
}

// acknowledgement says when a command was answered, and which process, if any, reported it visible.
type acknowledgement struct {
	at        time.Time
	visibleOn *process
}

// answer is what a visitor gets.
type answer struct {
	Status   int
	Location string
}

func (s state) answer() answer {
	if s.disabled {
		return answer{Status: http.StatusGone}
	}
	return answer{http.StatusFound, string(s.destination)}
}

// refusal gives the status and reason with which a new create must be refused, or zero.
func (m *model) refusal(l *link) (int, string) {
	switch {
	case !m.approved[l.host]:
		return http.StatusUnprocessableEntity, "host"
	case l.request.Alias != nil && m.aliases[strings.ToLower(*l.request.Alias)]:
		return http.StatusConflict, "alias-taken"
	}
	return 0, ""
}

func (m *model) add(l *link, ack acknowledgement) {
	l.states = []state{{destination: domain.Destination(*l.request.Destination), acknowledgement: ack}}
	m.links = append(m.links, l)
	if l.request.Alias != nil {
		m.aliases[strings.ToLower(*l.request.Alias)] = true
	}
}

func (m *model) newest(n int) []*link { return m.links[max(0, len(m.links)-n):] }

func (l *link) now() state { return l.states[len(l.states)-1] }

// change records an acknowledged command. One that changes nothing makes no new version.
func (l *link) change(ack acknowledgement, apply func(*state)) {
	next := l.now()
	if apply(&next); next != l.now() {
		next.acknowledgement = ack
		l.states = append(l.states, next)
	}
}

// answers lists what a process may say to a visit that begins at a time, 503 aside. A state rules out those before it
// once the window has passed, and at once on the process that reported it visible.
func (l *link) answers(p *process, began time.Time) []answer {
	allowed := []answer{{Status: http.StatusNotFound}}
	for _, s := range l.states {
		if s.visibleOn == p || began.Sub(s.at) > window {
			allowed = nil
		}
		allowed = append(allowed, s.answer())
	}
	return allowed
}

// broken names the promise that a wrong answer breaks.
func (l *link) broken(got answer, began time.Time) string {
	switch age := began.Sub(l.now().at); {
	case got.Status == http.StatusNotFound:
		return "404 for a link that was reported visible or is older than the window"
	case got.Status == http.StatusFound && l.now().disabled && age > window:
		return fmt.Sprintf("a redirect %s after the disable, later than the window", age.Round(time.Millisecond))
	}
	return "an answer that the link's history does not allow"
}

// row is what the model knows of a link in a list. The title is the idempotency key.
type row struct {
	Code        domain.Code
	Key         string
	Destination domain.Destination
	Disabled    bool
	Version     int
	CreatedAt   time.Time
}

func (l *link) row() row {
	return row{l.first.Code, l.key, l.now().destination, l.now().disabled, len(l.states), l.first.CreatedAt}
}

func rowOf(l wire.Link) row {
	return row{l.Code, *l.Title, l.Destination, l.DisabledAt != nil, l.Version, l.CreatedAt}
}

type hostRow struct {
	Approved    bool
	ActiveLinks int64
}

func (m *model) hostRows() map[domain.Host]hostRow {
	active := map[domain.Host]int64{}
	for _, l := range m.links {
		if !l.now().disabled {
			active[l.host]++
		}
	}
	rows := map[domain.Host]hostRow{}
	for host, approved := range m.approved {
		rows[host] = hostRow{approved, active[host]}
	}
	return rows
}
