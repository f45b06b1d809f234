package cli

import (
	"github.com/spf13/cobra"

	"linkdesk/internal/app"
	"linkdesk/internal/config"
)

func serveCommand(env Environment) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Migrate if needed, then serve from an existing Postgres and Redis",
		Example: "  linkdesk serve --database-url postgres://linkdesk@db/linkdesk --redis-url redis://cache \\\n" +
			"    --listen :8080 --base-url https://go.company.example",
		Args: cobra.NoArgs,
	}
	loader := config.NewLoader(cmd.Flags(), config.Database|config.Redis|config.Server)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		c, err := loader.Load(env.Getenv)
		if err != nil {
			return err
		}
		server, err := app.Start(cmd.Context(), c, env.logger(c.LogLevel))
		if err != nil {
			return err
		}
		return server.Wait(cmd.Context())
	}
	return cmd
}
