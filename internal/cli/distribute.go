package cli

import (
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"linkdesk/internal/app"
	"linkdesk/internal/config"
)

func distributeCommand(env Environment) *cobra.Command {
	cmd := newCommand("distribute", cobra.NoArgs,
		"Move links and clicks to the workers of a Citus cluster, while the service runs")
	cmd.Long = cmd.Short + ".\nThe database must be the cluster's coordinator. It is safe to interrupt and run again."
	return withStores(env, cmd, bothStores, app.OpenOperator, func(o *app.Operator, c config.Config, _ []string) error {
		err := o.Maintenance(c.Redis, env.logger(slog.LevelWarn)).Distribute(cmd.Context(), func(table string) {
			fmt.Fprintf(env.Err, "Moving %s.\n", table)
		})
		if err == nil {
			fmt.Fprintln(env.Err, "Links and clicks are on the workers.")
		}
		return err
	})
}
