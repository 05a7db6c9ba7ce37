// Package offline gives the cluster's verdict on files. It plays kubectl and the API
// server around the webhooks' own pipeline, with the inputs as the source of facts.
package offline

import (
	"cmp"
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"upfront.dev/upfront/internal/apiserver"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/internal/parallel"
	"upfront.dev/upfront/webhooks/guards"
)

// Options say what the inputs are applied to.
type Options struct {
	// Namespace is for objects that name none; by default "default".
	Namespace string
	// Old holds the objects that are stored already.
	Old manifest.Inputs
	// Earlier is the part of Old that the inputs replace. What only it has is deleted.
	Earlier manifest.Earlier
	// Installed are the CRDs and the policies that hold for the inputs, and are not judged.
	Installed []*manifest.Object
	// Provided exist outside the files.
	Provided []Provided
	// ProvidedBefore, if set, takes the place of Provided where Old is stored.
	ProvidedBefore *[]Provided
	// IgnoresNamesakes has only a near name make an unknown object suspect.
	IgnoresNamesakes bool
	// Gaps may supply what the files lack, even if they are Complete.
	Gaps []manifest.Gap
	// Release is that of the cluster's Kubernetes.
	Release apiserver.Release
	// Scheme, if set, returns one with the types of the built-in kinds' children, which are then validated too.
	Scheme func() *runtime.Scheme
	// Cluster, if set, answers what the files do not.
	Cluster *Connection
	// Guards judge the inputs.
	Guards *guards.Set
	// Complete says that the files are all there is, so that what they lack is missing.
	Complete bool
	// Verbose has each verdict say how it came about.
	Verbose bool
	// SkipNonKubernetes passes over documents that do not claim to be Kubernetes objects.
	SkipNonKubernetes bool

	// catalog says that Guards has its entries.
	catalog bool
	// others are the objects of the other groups, and isPart says that there may be some.
	others   []*manifest.Object
	isPart   bool
	siblings siblings
	// judged holds the judgments of the policies and exceptions among the inputs.
	judged map[*manifest.Object]judgment
}

// Run judges the inputs as if they were applied in order.
func Run(ctx context.Context, inputs manifest.Inputs, options Options) *Result {
	options.Namespace = cmp.Or(options.Namespace, metav1.NamespaceDefault)
	if options.Cluster == nil {
		ctx = parallel.InTurn(ctx)
	}
	files := newStore(ctx, inputs.Objects, options)
	files.before = files.beforeChange(ctx)
	inUse, removed, problems := files.stillInUse(ctx)

	// An input can depend on whether an earlier one was admitted. So all are judged at once
	// on the assumption that they are, and then, in order, those that this has misled.
	judgments := make([]judgment, len(files.inputs))
	parallel.Each(len(judgments), func(i int) { judgments[i] = files.judge(ctx, files.inputs[i]) })
	result := &Result{Problems: append(inputProblems(inputs, options), problems...), PassedOver: map[string]int{}}
	for i, input := range files.inputs {
		j := judgments[i]
		if slices.ContainsFunc(j.assumptions, assumption.isBroken) {
			j = files.judge(ctx, input)
		}
		j.verdict.add(input, inUse[input])
		result.Notes = append(result.Notes, j.notes...)
		if j.err != nil || j.verdict.Fails(false) {
			files.refuse(input)
		}
		switch {
		case j.err != nil:
			result.Problems = append(result.Problems, input.unjudged(j.err))
		case j.isPatch:
			result.OtherFiles = append(result.OtherFiles, input.source.File())
		case j.passedOver:
			result.PassedOver[input.object.GetKind()]++
		default:
			result.Verdicts = append(result.Verdicts, j.verdict)
		}
	}
	for _, e := range removed {
		verdict := e.newVerdict()
		verdict.add(e, inUse[e])
		result.Verdicts = append(result.Verdicts, verdict)
	}
	for _, kind := range files.unreadCRDs {
		result.Unchecked = append(result.Unchecked, "the schema of "+kind+", whose CRD you may not read; pass it with --crds")
	}
	tellRelationsOnce(result.Verdicts)
	return result
}

func inputProblems(inputs manifest.Inputs, options Options) []manifest.Problem {
	problems := slices.Concat(options.Old.Problems, inputs.Problems)
	if options.SkipNonKubernetes {
		return slices.DeleteFunc(problems, func(p manifest.Problem) bool { return p.NotKubernetes })
	}
	if len(inputs.Objects)+len(inputs.Problems) == 0 && !options.isPart {
		// Otherwise a failed generator in front of a pipe would pass.
		problems = append(problems, manifest.Problem{Message: "the inputs hold no objects"})
	}
	return problems
}
