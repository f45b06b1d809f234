package cli

import (
	"log/slog"

	"github.com/spf13/cobra"

	"linkdesk/internal/app"
	"linkdesk/internal/config"
	"linkdesk/projections"
)

// withOperator makes cmd run on the database, which is migrated first.
func withOperator(env Environment, cmd *cobra.Command, run func(*app.Operator, []string) error) *cobra.Command {
	return onStores(env, cmd, config.Database, func(operator *app.Operator, _ config.Config, args []string) error {
		return run(operator, args)
	})
}

// withStores is withOperator for a command that works on the projections, and so needs Redis too.
func withStores(
	env Environment, cmd *cobra.Command, run func(*app.Operator, *projections.Maintenance, []string) error,
) *cobra.Command {
	return onStores(env, cmd, config.Database|config.Redis, func(o *app.Operator, c config.Config, args []string) error {
		return run(o, o.Maintenance(c.Redis, env.logger(slog.LevelWarn)), args)
	})
}

func onStores(
	env Environment, cmd *cobra.Command, groups config.Group, run func(*app.Operator, config.Config, []string) error,
) *cobra.Command {
	loader := config.NewLoader(cmd.Flags(), groups)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := loader.Load(env.Getenv)
		if err != nil {
			return err
		}
		operator, err := app.OpenOperator(cmd.Context(), c.Postgres)
		if err != nil {
			return err
		}
		defer operator.Close()
		return run(operator, c, args)
	}
	return cmd
}
