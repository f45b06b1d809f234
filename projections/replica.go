package projections

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"linkdesk/eventstore"
)

const (
	// replicaCheck is how often a replica is checked, and how long either server has to answer.
	replicaCheck = 500 * time.Millisecond
	// maxReplicaLag is how far the replica's stamp may trail the primary's.
	maxReplicaLag = 2 * stampInterval
)

var errPrimarySilent = errors.New("the primary cannot vouch for it")

// Replica says whether a streaming replica is worth asking: it answers, keeps up, and copies this database.
// That is a verdict on the recent past, so a redirect still checks the stamp of each row that it reads there.
// A nil Replica is never in use.
type Replica struct {
	primary, standby *pgxpool.Pool
	logger           *slog.Logger
	stint            atomic.Pointer[stint] // nil while the replica is not in use
}

// stint is a time in which the replica is in use. Its end cuts off the long reads that began in it.
type stint struct {
	ctx context.Context
	end context.CancelFunc
}

// NewReplica does no I/O. The pools are for its checks, which Run makes.
func NewReplica(primary, standby *pgxpool.Pool, logger *slog.Logger, registry prometheus.Registerer) *Replica {
	r := &Replica{primary: primary, standby: standby, logger: logger}
	promauto.With(registry).NewGaugeFunc(prometheus.GaugeOpts{
		Name: "linkdesk_replica_in_use", Help: "1 while the Postgres replica answers and keeps up.",
	}, func() float64 {
		if r.InUse() {
			return 1
		}
		return 0
	})
	return r
}

// InUse reports whether to ask the replica before the primary.
func (r *Replica) InUse() bool { return r != nil && r.stint.Load() != nil }

// Failed leaves the replica alone until it next passes a check.
func (r *Replica) Failed() {
	if ended := r.stint.Swap(nil); ended != nil {
		ended.end()
	}
}

// try makes a read that may be long, and reports whether it was made and succeeded. A replica that hangs or falls
// behind meanwhile cuts it off, which leaves the caller time to ask the primary.
func (r *Replica) try(ctx context.Context, read func(context.Context) error) bool {
	if r == nil {
		return false
	}
	current := r.stint.Load()
	if current == nil {
		return false
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(current.ctx, cancel)()
	return read(ctx) == nil
}

// Run checks the replica until ctx ends.
func (r *Replica) Run(ctx context.Context) {
	for first, failing := true, false; ; first = false {
		err := r.check(ctx)
		switch {
		case ctx.Err() != nil:
			return
		case errors.Is(err, errPrimarySilent): // the last verdict stands, since the replica may be all that there is
		case err == nil:
			if !r.InUse() {
				begun, end := context.WithCancel(ctx)
				r.stint.Store(&stint{begun, end})
			}
			if first || failing {
				r.logger.Info("the replica is in use")
			}
			failing = false
		default:
			if r.Failed(); !failing {
				r.logger.Warn("the replica is not in use: reads go to the primary", "cause", err)
			}
			failing = true
		}
		if pause(ctx, replicaCheck) != nil {
			return
		}
	}
}

func (r *Replica) check(ctx context.Context) error {
	onStandby, cancel := context.WithTimeout(ctx, replicaCheck)
	defer cancel()
	var at eventstore.Cursor
	var stamp time.Time
	err := r.standby.QueryRow(onStandby, `SELECT position, hash, stamp FROM checkpoints WHERE name = $1`, LinksName).
		Scan(&at.Position, &at.Hash, &stamp)
	if err != nil {
		return err
	}

	onPrimary, cancel := context.WithTimeout(ctx, replicaCheck)
	defer cancel()
	primary, err := LinksProgress(onPrimary, r.primary)
	if err != nil {
		return errPrimarySilent
	}
	if lag := primary.Stamp.Sub(stamp); lag > maxReplicaLag {
		return fmt.Errorf("it is more than %s behind", maxReplicaLag)
	}
	switch ours, err := eventstore.New(r.primary).Holds(onPrimary, at); {
	case err != nil:
		return errPrimarySilent
	case !ours || at.Position == 0 && primary.Position > 0:
		return errors.New("it does not hold the primary's log")
	}
	return nil
}
