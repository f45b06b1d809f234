package cli

import (
	"github.com/spf13/cobra"

	"linkdesk/internal/app"
	"linkdesk/internal/config"
)

func migrateCommand(env Environment) *cobra.Command {
	cmd := &cobra.Command{Use: "migrate", Short: "Bring the database's schema up to date", Args: cobra.NoArgs}
	return withOperator(env, cmd, func(*app.Operator, []string) error {
		cmd.PrintErrln("The database is up to date.")
		return nil
	})
}

// withOperator makes cmd run on the database, which is migrated first.
func withOperator(env Environment, cmd *cobra.Command, run func(*app.Operator, []string) error) *cobra.Command {
	loader := config.NewLoader(cmd.Flags(), config.Database)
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
		return run(operator, args)
	}
	return cmd
}
