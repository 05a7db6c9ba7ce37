// Command upfront refuses at `kubectl apply` what cannot converge, and converges the rest.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"upfront.dev/upfront/cmd/upfront/internal/audit"
	"upfront.dev/upfront/cmd/upfront/internal/explain"
	"upfront.dev/upfront/cmd/upfront/internal/report"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/version"
	"upfront.dev/upfront/policies/engine"
)

func main() {
	err := namedAs(os.Args[0], rootCommand()).Execute()
	if code, told := errors.AsType[report.ExitError](err); told {
		os.Exit(int(code))
	}
	if err != nil {
		lines := strings.Split(strings.ReplaceAll(err.Error(), "\t", "  "), "\n")
		for _, line := range lines {
			fmt.Fprintln(os.Stderr, "upfront:", finding.Printable(line))
		}
		os.Exit(int(report.ErrUnusable))
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "upfront",
		Short:         "What is admitted converges; what cannot is refused at once",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.PersistentFlags().Var(new(evaluatorFlag(engine.EvaluatorPlan)), "evaluator", "what runs Rego: plan, or opa for OPA's own slower evaluator")
	root.AddCommand(graceful(serveCommand()), checkCommand(), audit.Command(), renderCommand(), explain.Command(), policyCommand(), versionCommand())
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		if cmd.HasSubCommands() {
			// Otherwise a mistyped subcommand would print the help and exit 0.
			cmd.Args, cmd.RunE = cobra.NoArgs, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
	return root
}

// graceful makes a signal cancel the command's context. Other commands just end.
func graceful(cmd *cobra.Command) *cobra.Command {
	cmd.PersistentPreRun = func(cmd *cobra.Command, _ []string) {
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		// A second signal ends the process at once.
		context.AfterFunc(ctx, stop)
		cmd.SetContext(ctx)
	}
	return cmd
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "upfront", version.String())
			return err
		},
	}
}
