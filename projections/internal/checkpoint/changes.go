package checkpoint

import (
	"context"
	"iter"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"linkdesk/domain"
	"linkdesk/eventstore"
)

const (
	changesChannel = "linkdesk_changes"
	// maxNoticeBytes is the most that NOTIFY takes.
	maxNoticeBytes = 7999

	// PartitionsName heads a notice about some partitions of links, which are ahead of the whole projection.
	PartitionsName Name = "partitions"

	rebuiltNotice = "rebuilt"
	// AnnounceRebuilt is a statement that makes every process drop its cache, as a rebuild may have changed any link.
	AnnounceRebuilt = "NOTIFY " + changesChannel + ", '" + rebuiltNotice + "'"
)

// QueueChange tells every process about an update, when the statements' transaction commits. Notices go through
// Postgres so that they arrive while Redis is down.
func QueueChange(statements *pgx.Batch, name Name, position int64, folds iter.Seq[domain.Fold]) {
	heading := string(name) + " " + strconv.FormatInt(position, 10)
	var notices []string
	notice := []byte(heading)
	for fold := range folds {
		if len(notice)+1+len(fold) > maxNoticeBytes {
			notices, notice = append(notices, string(notice)), notice[:len(heading)]
		}
		notice = append(append(notice, ' '), fold...)
	}
	notices = append(notices, string(notice))
	statements.Queue(`SELECT pg_notify($1, notice) FROM unnest($2::text[]) AS notice`, changesChannel, notices)
}

// Watch passes on what QueueChange sent until ctx ends. It calls connected whenever changes may have been missed.
func Watch(
	ctx context.Context, config *pgx.ConnConfig, connected func(context.Context) error,
	changed func(name Name, position int64, folds []domain.Fold),
) {
	eventstore.Listener{Channel: changesChannel, Connected: connected, Notified: func(notice string) {
		if notice == rebuiltNotice {
			ctx, cancel := context.WithTimeout(ctx, StampInterval)
			defer cancel()
			_ = connected(ctx) // if it fails, what is cached still ends with its stamp
		}
		words := strings.Fields(notice)
		if len(words) < 2 {
			return
		}
		position, err := strconv.ParseInt(words[1], 10, 64)
		if err != nil {
			return
		}
		var folds []domain.Fold
		for _, fold := range words[2:] {
			folds = append(folds, domain.Fold(fold))
		}
		changed(Name(words[0]), position, folds)
	}}.Run(ctx, config)
}
