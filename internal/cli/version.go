package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

// versionCommand prints what cobra prints for --version.
func versionCommand(env Environment) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Name this build: its version, commit, Go version and platform",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(env.Out, cmd.Root().Name(), "version", cmd.Root().Version)
			return err
		},
	}
}
