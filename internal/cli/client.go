package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"linkdesk/domain"
	"linkdesk/internal/client"
	"linkdesk/internal/config"
)

// withClient makes cmd run against the API at LINKDESK_URL.
func withClient(env Environment, cmd *cobra.Command, run func(*client.Client, []string) error) *cobra.Command {
	loader := config.NewLoader(cmd.Flags(), config.Client)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := loader.Load(env.Getenv)
		if err != nil {
			return err
		}
		api := client.New(c.URL, c.Token)
		defer api.Close()
		api.OnRetry = func(_ error, wait time.Duration) {
			cmd.PrintErrf("Link Desk is busy or out of reach. Trying again in %s.\n", wait.Round(time.Millisecond))
		}
		err = run(api, args)
		// A detail can quote what users wrote.
		if refusal, ok := domain.AsRefusal(err); ok {
			return errors.New(printable(refusal.Detail))
		}
		return err
	}
	return cmd
}
