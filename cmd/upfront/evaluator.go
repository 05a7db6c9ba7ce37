package main

import "upfront.dev/upfront/policies/engine"

// evaluatorFlag selects the evaluator as it is parsed, which is before any command compiles a policy.
type evaluatorFlag string

func (f *evaluatorFlag) String() string { return string(*f) }

func (*evaluatorFlag) Type() string { return "name" }

func (f *evaluatorFlag) Set(name string) error {
	*f = evaluatorFlag(name)
	return engine.SelectEvaluator(name)
}
