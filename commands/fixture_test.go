package commands

import (
	"context"
	"net/netip"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/eventstore"
	"linkdesk/migrations"
)

const racers = 20

// lenient limits nobody and is always caught up.
type lenient struct{}

func (lenient) AllowWrite(context.Context, domain.Subject, netip.Addr) error { return nil }

func (lenient) Await(context.Context, int64, ...domain.Code) bool { return true }

func as(subject domain.Subject, roles domain.Roles) Caller {
	return Caller{Actor: domain.Actor{Subject: subject, Roles: roles}}
}

func marketer() Caller { return as("marketer", domain.Marketer) }

func admin() Caller { return as("admin", domain.Admin) }

// openService stands for one process, and leaves partner.example approved.
func openService(t *testing.T, url string) *Service {
	pool, err := pgxpool.New(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	require.NoError(t, migrations.Apply(t.Context(), pool.Config().ConnConfig))
	s := New(eventstore.New(pool), domain.Policy{}, lenient{}, lenient{})
	approve(t, s, "partner.example")
	return s
}

func approve(t *testing.T, s *Service, host string) {
	_, _, err := s.ApproveHost(t.Context(), admin(), HostReview{Host: host, ReviewDue: "9999-01-01"})
	require.NoError(t, err)
}

func offer() NewLink {
	return NewLink{Destination: "https://partner.example/spring", RedirectType: domain.Temporary}
}

func logged(t *testing.T, s *Service, eventType string) (records []eventstore.Record) {
	page, err := s.log.Read(t.Context(), eventstore.Cursor{})
	require.NoError(t, err)
	for _, record := range page.Records {
		if record.Type == eventType {
			records = append(records, record)
		}
	}
	return records
}

func requireRefusal(t *testing.T, err error, kind domain.Kind, reason string) {
	t.Helper()
	refusal, ok := domain.AsRefusal(err)
	require.True(t, ok, "want the refusal %q, got %v", reason, err)
	require.Equal(t, reason, refusal.Reason)
	require.Equal(t, kind, refusal.Kind)
}

// race releases the racers from one barrier, split between two services, and returns their errors.
func race(t *testing.T, url string, run func(s *Service, i int) error) (*Service, []error) {
	services := []*Service{openService(t, url), openService(t, url)}
	errs := make([]error, racers)
	barrier := make(chan struct{})
	var running sync.WaitGroup
	for i := range racers {
		running.Go(func() {
			<-barrier
			errs[i] = run(services[i%len(services)], i)
		})
	}
	close(barrier)
	running.Wait()
	return services[0], errs
}

func (lenient) AllowRows(context.Context, domain.Subject, int, bool) error { return nil }
