package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"upfront.dev/upfront/cmd/upfront/internal/policy/gatekeeper"
	"upfront.dev/upfront/cmd/upfront/internal/report"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/webhooks/guards"
)

// useGatekeeper replaces Gatekeeper's objects among the inputs by their Policies. A Constraint needs no opt-in for its kinds.
func useGatekeeper(cmd *cobra.Command, inputs *manifest.Inputs, settings *guards.Settings) {
	converted := gatekeeper.Convert(inputs.Objects, gatekeeper.Options{})
	for _, warning := range converted.Warnings {
		report.Warn(cmd.ErrOrStderr(), warning.String())
	}
	inputs.Objects = append(slices.DeleteFunc(inputs.Objects, gatekeeper.Owns), converted.Policies...)
	inputs.Problems = append(inputs.Problems, converted.Refused...)
	settings.ConstraintsMatchAll = true
}

// mentionGatekeeper keeps templates from being passed over without a word.
func mentionGatekeeper(cmd *cobra.Command, inputs manifest.Inputs) {
	if i := slices.IndexFunc(inputs.Objects, gatekeeper.IsRule); i >= 0 {
		report.Warn(cmd.ErrOrStderr(), fmt.Sprintf("%s has Gatekeeper's rules; pass --gatekeeper to judge by them", inputs.Objects[i].File()))
	}
}
