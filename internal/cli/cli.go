// Package cli is the command line. Results go to standard output, and all else to standard error.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"linkdesk/domain"
	"linkdesk/internal/config"
	"linkdesk/internal/version"
)

// Environment is what the process was started with.
type Environment struct {
	Args     []string
	Getenv   func(string) string
	In       io.Reader
	Out, Err io.Writer
}

// Run runs a command until it ends or ctx does, and returns the exit code.
func Run(ctx context.Context, env Environment) int {
	root := &cobra.Command{
		Use:           "linkdesk",
		Short:         "A self-hosted URL shortener that can prove who pointed a link where",
		Version:       version.Current().String(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(devCommand(env), serveCommand(env), migrateCommand(env), tokenCommand(env),
		statusCommand(env), rebuildCommand(env), distributeCommand(env), verifyCommand(env), eventsCommand(env),
		linkCommand(env), hostCommand(env), exportCommand(env), importCommand(env), versionCommand(env))
	root.AddCommand(slices.Concat(domainCommands(env), peopleCommands(env), bulkCommands(env))...)
	root.AddCommand(keygenCommand(env), verifierKeyCommand(env), witnessCommand(env))
	root.AddCommand(webhookCommand(env), redactCommand(env))
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee `%s --help`", err, cmd.CommandPath())
	})
	root.SetArgs(append([]string{}, env.Args...))
	root.SetIn(env.In)
	root.SetOut(env.Out)
	root.SetErr(env.Err)

	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	message := err.Error()
	if ctx.Err() != nil {
		message = strings.ReplaceAll(message, context.Canceled.Error(), "interrupted")
	}
	if refusal, ok := domain.AsRefusal(err); ok {
		message = refusal.Detail
	}
	root.PrintErrln("linkdesk:", message)
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	return 1
}

// exitError is a failure with an exit code other than 1.
type exitError struct {
	error
	code int
}

// newCommand describes a command. Each example is one line of its help. An error from checkArgs is followed by the
// usage line, because cobra's own message does not say which arguments it wants.
func newCommand(use string, checkArgs cobra.PositionalArgs, short string, examples ...string) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short}
	if len(examples) > 0 {
		cmd.Example = "  " + strings.Join(examples, "\n  ")
	}
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if err := checkArgs(cmd, args); err != nil {
			return fmt.Errorf("%w\nUsage: %s", err, cmd.UseLine())
		}
		return nil
	}
	return cmd
}

// group is a command that only holds others. Cobra would answer a misspelt one with help and exit code 0.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := newCommand(use, cobra.NoArgs, short)
	cmd.RunE = func(*cobra.Command, []string) error { return cmd.Help() }
	cmd.AddCommand(commands...)
	return cmd
}

// withConfig gives cmd the flags of some groups of settings, and makes it run with those settings loaded.
func withConfig(
	env Environment, cmd *cobra.Command, groups config.Group, run func(config.Config, []string) error,
) *cobra.Command {
	loader := config.NewLoader(cmd.Flags(), groups)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		c, err := loader.Load(env.Getenv)
		if err != nil {
			return err
		}
		return run(c, args)
	}
	return cmd
}

func (env Environment) logger(level slog.Level) *slog.Logger {
	return slog.New(slog.NewJSONHandler(env.Err, &slog.HandlerOptions{Level: level}))
}

// versionCommand prints what cobra prints for --version.
func versionCommand(env Environment) *cobra.Command {
	cmd := newCommand("version", cobra.NoArgs, "Name this build: its version, commit, Go version and platform")
	cmd.RunE = func(*cobra.Command, []string) error {
		_, err := fmt.Fprintln(env.Out, cmd.Root().Name(), "version", cmd.Root().Version)
		return err
	}
	return cmd
}
