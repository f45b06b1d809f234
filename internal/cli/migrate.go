package cli

import (
	"github.com/spf13/cobra"

	"linkdesk/internal/app"
)

func migrateCommand(env Environment) *cobra.Command {
	cmd := &cobra.Command{Use: "migrate", Short: "Bring the database's schema up to date", Args: cobra.NoArgs}
	return withOperator(env, cmd, func(*app.Operator, []string) error {
		cmd.PrintErrln("The database is up to date.")
		return nil
	})
}
