package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"linkdesk/internal/app"
	"linkdesk/internal/config"
	"linkdesk/projections"
)

func eventsCommand(env Environment) *cobra.Command {
	return group("events", "Export the event log, or restore it from an export", eventsExport(env), eventsRestore(env))
}

func eventsExport(env Environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Print the event log, one event a line",
		Example: "  linkdesk events export > events.jsonl",
		Args:    cobra.NoArgs,
	}
	return withAuditor(env, cmd, config.Database, func(auditor *app.Operator, _ config.Config, _ []string) error {
		bar := newProgress(env.Err, "exporting")
		head, err := auditor.Log.Export(cmd.Context(), env.Out, bar.set)
		if bar.finish(); err != nil {
			return fmt.Errorf("the export is incomplete: %w", err)
		}
		cmd.PrintErrf("Exported %d events. Head: %s\nAPI keys and clicks are not in an export.\n", head.Position, head.Hash)
		return nil
	})
}

func eventsRestore(env Environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "restore FILE",
		Short:   "Fill an empty log from an export (- for standard input), and rebuild the projections",
		Example: "  linkdesk events restore events.jsonl --head HASH",
		Args:    cobra.ExactArgs(1),
	}
	head := addHeadFlag(cmd)
	return withStores(env, cmd, func(operator *app.Operator, maintenance *projections.Maintenance, args []string) error {
		file, err := openExport(env, args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		occupied, err := maintenance.RedisServesAnotherLog(cmd.Context())
		if err != nil {
			return fmt.Errorf("nothing was restored: %w", err)
		}
		bar := newProgress(env.Err, "restoring, in bytes")
		proof, err := operator.Log.Restore(cmd.Context(), file, head.hash, func() { file.report(bar) })
		if bar.finish(); err != nil {
			return fmt.Errorf("the restore failed: %w", err)
		}
		cmd.PrintErrf("Restored %d events. Head: %s\n", proof.Head.Position, proof.Head.Hash)
		cmd.PrintErrln("API keys and clicks are not in an export. Issue new keys with `linkdesk token create`.")
		if head.hash == nil {
			cmd.PrintErrln("Without --head, nothing shows whether the file is the whole log. Compare the head above.")
		}
		names := projections.Names()
		if occupied {
			cmd.PrintErrln("Another running Link Desk uses this Redis, so it was left alone. Give this one its own.")
			names = slices.DeleteFunc(names, func(name projections.Name) bool { return name == projections.ResolveName })
		}
		if err := rebuildEach(cmd.Context(), env, maintenance, names); err != nil {
			return fmt.Errorf("the log is restored in full, but run `linkdesk rebuild all`: %w", err)
		}
		return nil
	})
}
