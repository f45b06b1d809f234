package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"linkdesk/internal/app"
	"linkdesk/internal/config"
	"linkdesk/projections"
)

// statusReport is what --json prints.
type statusReport struct {
	Position    int64              `json:"position"`
	Head        string             `json:"head"` // the hash that --head takes
	Projections []projectionReport `json:"projections"`
	Partitions  []projectionReport `json:"partitions,omitempty"`
}

type projectionReport struct {
	Name      projections.Name `json:"name"`
	Partition *int             `json:"partition,omitempty"`
	State     string           `json:"state"`
	Position  int64            `json:"position"`
	Lag       int64            `json:"lag"`
	Stamp     *time.Time       `json:"stamp"`
	Reason    *string          `json:"reason"`

	age time.Duration // of the stamp
}

func statusCommand(env Environment) *cobra.Command {
	cmd := newCommand("status", cobra.NoArgs,
		"Show the log's head, and each projection's position, lag and reason for halting")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	withPartitions := cmd.Flags().Bool("partitions", false, "also show each partition of links and clicks")
	return withStores(env, cmd, bothStores, app.OpenAuditor, func(o *app.Operator, c config.Config, _ []string) error {
		maintenance := o.Maintenance(c.Redis, env.logger(slog.LevelWarn))
		var partitions []projections.PartitionStatus
		if *withPartitions {
			var err error
			if partitions, err = maintenance.Partitions(cmd.Context()); err != nil {
				return err
			}
		}
		status, err := maintenance.Status(cmd.Context())
		if err != nil {
			return err
		}
		if ahead, err := o.Log.DatedAhead(cmd.Context()); err == nil && ahead > time.Minute {
			fmt.Fprintf(env.Err, "Warning: the last event is dated %s ahead of Postgres's clock, and new events get its "+
				"date. See \"Wrong clocks\" in the runbook.\n", ahead.Round(time.Minute))
		}
		report := newStatusReport(status, partitions)
		if *asJSON {
			return json.NewEncoder(env.Out).Encode(report)
		}
		return report.print(env)
	})
}

func newStatusReport(status projections.Status, partitions []projections.PartitionStatus) statusReport {
	report := statusReport{Position: status.Head.Position, Head: status.Head.Hash.String()}
	for _, p := range status.Projections {
		report.Projections = append(report.Projections, newProjectionReport(p, status.Now))
	}
	for _, p := range partitions {
		line := newProjectionReport(p.ProjectionStatus, p.Now)
		line.Partition = &p.Partition
		report.Partitions = append(report.Partitions, line)
	}
	return report
}

func newProjectionReport(p projections.ProjectionStatus, now time.Time) projectionReport {
	line := projectionReport{Name: p.Name, State: p.State(now), Position: p.Position, Lag: p.Lag, age: now.Sub(p.Stamp)}
	if p.Stamp.Unix() > 0 {
		line.Stamp = new(p.Stamp.UTC())
	}
	if p.Fault != "" {
		line.Reason = &p.Fault
	}
	return line
}

func (r statusReport) print(env Environment) error {
	if _, err := fmt.Fprintf(env.Out, "head %d %s\n\n", r.Position, r.Head); err != nil {
		return err
	}
	t := newTable(env.Out, "PROJECTION", "POSITION", "LAG", "PROVED FRESH", "STATE")
	for _, p := range slices.Concat(r.Projections, r.Partitions) {
		name, fresh, state := string(p.Name), "never", p.State
		if p.Partition != nil {
			name += "/" + strconv.Itoa(*p.Partition)
		}
		if p.Stamp != nil {
			fresh = p.age.Round(100*time.Millisecond).String() + " ago"
		}
		if p.Reason != nil {
			state += ": " + *p.Reason
		} else if state != "ok" {
			state += ": it is catching up, or no projector is running"
		}
		if p.Partition != nil && p.Reason != nil { // it could not be read
			t.row(name, "?", "?", "?", state)
			continue
		}
		t.row(name, strconv.FormatInt(p.Position, 10), strconv.FormatInt(p.Lag, 10), fresh, state)
	}
	return t.flush()
}

func rebuildCommand(env Environment) *cobra.Command {
	cmd := newCommand("rebuild resolve|links|clicks|tree|all", cobra.ExactArgs(1),
		"Build a projection again from its log, while the service runs",
		"linkdesk rebuild links")
	cmd.Long = cmd.Short + ".\nNo reader sees half a result. If it is interrupted, run it again to go on from there."
	afresh := cmd.Flags().Bool("afresh", false, "start from the beginning, even after an interruption")
	cmd.ValidArgs = []string{"resolve", "links", "clicks", "tree", "all"}
	return withStores(env, cmd, bothStores, app.OpenOperator, func(o *app.Operator, c config.Config, args []string) error {
		names := []projections.Name{projections.Name(args[0])}
		if args[0] == "all" {
			names = projections.Names()
		}
		maintenance := o.Maintenance(c.Redis, env.logger(slog.LevelWarn))
		if *afresh {
			for _, name := range names {
				if err := maintenance.ForgetRebuild(cmd.Context(), name); err != nil {
					return err
				}
			}
		}
		return rebuildEach(cmd.Context(), env, maintenance, names)
	})
}

func rebuildEach(
	ctx context.Context, env Environment, maintenance *projections.Maintenance, names []projections.Name,
) error {
	for _, name := range names {
		began, bar := time.Now(), newProgress(env.Err, "rebuilding "+string(name))
		var reached int64
		err := maintenance.Rebuild(ctx, name, func(done, total int64) {
			reached = done
			bar.set(done, total)
		})
		if bar.finish(); err != nil {
			return err
		}
		fmt.Fprintf(env.Err, "Rebuilt %s to position %d in %s.\n", name, reached, time.Since(began).Round(time.Millisecond))
	}
	return nil
}
