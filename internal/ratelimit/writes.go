package ratelimit

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"log/slog"
	"net/netip"
	"time"

	"github.com/redis/go-redis/v9"

	"linkdesk/domain"
)

const subjectsPerAddress = 5

// Writes limits creates and edits. A write must fit this process's budgets and then, while Redis answers, the same
// budgets shared by all processes. So a flood is refused without asking Redis, and an outage grants no second burst.
// A refused write costs nothing, so one runaway script cannot spend the budget of its office's address.
type Writes struct {
	subjects, addresses *buckets
	shared              *sharedBudgets
	now                 func() time.Time
}

// NewWrites takes a positive rate per second and subject. An address has five times that.
func NewWrites(client redis.UniversalClient, rate float64, logger *slog.Logger) *Writes {
	return &Writes{
		subjects:  newBuckets(rate, callerSets),
		addresses: newBuckets(rate*subjectsPerAddress, callerSets),
		shared:    newSharedBudgets(client, logger),
		now:       time.Now,
	}
}

// budget is one limit on a write, in this process and in Redis.
type budget struct {
	holder    string // as a refusal names it
	local     *buckets
	localKey  bucketKey
	sharedKey string
}

// AllowWrite charges one write, or returns a Limited refusal. An invalid addr is not charged.
func (w *Writes) AllowWrite(ctx context.Context, subject domain.Subject, addr netip.Addr) error {
	budgets := []budget{{"account", w.subjects, w.subjects.subjectKey(subject), sharedKey("subject", []byte(subject))}}
	if addr.IsValid() {
		from := networkOf(addr)
		budgets = append(budgets,
			budget{"address", w.addresses, w.addresses.addressKey(addr), sharedKey("address", from[:])})
	}
	now := w.now()
	for i, b := range budgets {
		if wait := b.local.take(b.localKey, now); wait > 0 {
			refundLocally(budgets[:i])
			return b.refusal(wait)
		}
	}
	if err := w.shared.take(ctx, budgets, now); err != nil {
		refundLocally(budgets)
		return err
	}
	return nil
}

func refundLocally(budgets []budget) {
	for _, b := range budgets {
		b.local.refund(b.localKey)
	}
}

func (b budget) refusal(wait time.Duration) error {
	refusal := domain.Refuse(domain.Limited, "rate-limit",
		"Your %s is over its limit of %.6g creates and edits a second. Wait, then try again.",
		b.holder, 1/b.local.interval.Seconds())
	refusal.RetryAfter = wait
	return refusal
}

// sharedKey keeps names, addresses and Cluster hash tags out of Redis keys. The digest is a pseudonym, not a secret:
// what protects an address is that its key expires as soon as the budget is full again.
func sharedKey(kind string, holder []byte) string {
	digest := sha256.Sum256(holder)
	return "linkdesk:write:" + kind + ":" + hex.EncodeToString(digest[:16])
}
