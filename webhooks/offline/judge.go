package offline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/internal/fieldpath"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/internal/parallel"
	"upfront.dev/upfront/internal/sample"
	crdschema "upfront.dev/upfront/internal/schema"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/policies/engine"
	"upfront.dev/upfront/webhooks/facts"
	"upfront.dev/upfront/webhooks/pipeline"
)

type judgment struct {
	verdict     Verdict
	err         error
	assumptions []assumption
	notes       []string
	// passedOver says that neither a schema nor a guard has had a say.
	passedOver bool
	// isPatch says that it is a part of an object, which gets no verdict.
	isPatch bool
}

// judge lets one odd object cost no other its verdict.
func (s *store) judge(ctx context.Context, input *entry) judgment {
	j, err := parallel.Recovered(func() (judgment, error) { return s.judgmentOf(ctx, input), nil })
	j.err = cmp.Or(err, j.err)
	return j
}

func (s *store) judgmentOf(ctx context.Context, input *entry) judgment {
	if input.err != nil || input.passedOver() {
		return judgment{err: input.err, notes: s.newNotes(input).lines(), passedOver: true}
	}
	if j, judged := s.judged[input.source]; judged {
		return j
	}
	notes := s.newNotes(input)
	view := &view{store: s, subject: input, trace: notes.trace}
	verdict := input.newVerdict()
	verdict.admitted = func() (*unstructured.Unstructured, error) { return view.admitted(ctx) }
	verdict.LacksSchema = input.native == nil && input.schema() == nil && !input.unserved.Refuses()
	findings := slices.Clone(input.unserved)
	if input.source.MayBePatch && findings.Refuses() {
		// Nothing can tell whether it is whole.
		return judgment{isPatch: true}
	}
	if len(input.repeats) > 0 {
		verdict.Findings = append(verdict.Findings, repeatedKey(input.repeats))
	}
	if !input.unserved.Refuses() && !joinsObjects(input.repeats) {
		found, err := view.apply(engine.WithPrinter(ctx, notes.print))
		if err != nil {
			return judgment{err: err, assumptions: view.assumptions, notes: notes.lines()}
		}
		if input.source.MayBePatch && lacksFields(input, found) {
			return judgment{isPatch: true}
		}
		found, verdict.Incomplete = withoutPlaceholders(input, found)
		findings = slices.Concat(findings, input.unconverted, found)
	}
	verdict.Incomplete = verdict.Incomplete || verdict.LacksSchema || isEncrypted(input.source.Unstructured)
	verdict.add(input, findings)
	passedOver := verdict.LacksSchema && len(verdict.Findings) == 0 && !view.isSelected
	return judgment{verdict: verdict, assumptions: view.assumptions, notes: notes.lines(), passedOver: passedOver}
}

// joinsObjects is true for a document that is a mixture of two objects, of which nothing more can be said.
func joinsObjects(repeats []manifest.Repeat) bool {
	return slices.ContainsFunc(repeats, func(r manifest.Repeat) bool { return r.Key == "kind" })
}

func repeatedKey(repeats []manifest.Repeat) Finding {
	first := repeats[0]
	message := fmt.Sprintf("replaces the one in line %d", first.First.Line)
	if first.First.Line == 0 {
		message = "replaces an earlier one"
	}
	hint := "merge the two, or put --- between objects"
	if joinsObjects(repeats) {
		message, hint = message+", so the object that starts there is never applied", "put a line with --- before this one"
	}
	told := finding.NewError(finding.RuleRepeatedKey, fieldpath.New(first.Key), message, hint)
	return Finding{Finding: told, At: first.Second}
}

// apply takes the subject the way of a `kubectl apply`, but goes on past each refusal.
func (v *view) apply(ctx context.Context) (finding.List, error) {
	input := v.subject
	previous, twin := v.previous()
	request, repair, err := v.request(ctx, previous)
	if err != nil {
		return nil, err
	}
	v.isInvalid = len(repair.Findings) > 0
	var found finding.List
	if input.native != nil {
		found, err = v.validate(ctx, &request, previous)
	}
	if err == nil && len(input.guards) > 0 {
		var judged finding.List
		judged, err = v.runGuards(ctx, request, previous)
		found = append(found, withoutTold(judged, found)...)
	}
	found = slices.Concat(repair.Restore(slices.Concat(found, v.podWarnings())), repair.Findings, v.unread)
	found = v.withNamespaces(withoutSilenced(request, found))
	if twin != nil && len(input.guards) > 0 {
		found = append(found, finding.NotChecked(fieldpath.New("metadata", "name"),
			"whether this may update the same object in "+cmp.Or(twin.build().Name, twin.source.File()),
			"if both go to one cluster, pass that file alone as --old"))
	}
	return found, err
}

// withoutTold drops what the catalog says of a field that the API server refuses, since it would never see that value.
func withoutTold(ofRules, ofServer finding.List) finding.List {
	refused := ofServer.Only(finding.Error)
	return slices.DeleteFunc(ofRules, func(f finding.Finding) bool {
		isOfPolicy := strings.Contains(f.Rule, "/")
		sameField := func(told finding.Finding) bool { return slices.Equal(told.Path, f.Path) }
		return !isOfPolicy && slices.ContainsFunc(refused, sameField)
	})
}

func (v *view) runGuards(ctx context.Context, request pipeline.Request, previous *entry) (finding.List, error) {
	if v.subject.native == nil && v.subject.schema() == nil {
		// Judge fails in the same way, and says why.
		selected, _, _ := (&pipeline.Pipeline{Facts: v}).Selects(ctx, request)
		v.isSelected = len(selected) > 0
	}
	traced := request
	traced.Trace = v.trace
	found, err := v.run(ctx, traced)
	if err == nil {
		var alike finding.List
		alike, err = v.lookalikes(ctx, request)
		found = withBreakages(found, alike)
	}
	if err == nil && v.before != nil && (request.OldObject != nil || len(v.deleted) > 0) {
		var broken finding.List
		broken, err = v.breakages(ctx, request, previous)
		found = withBreakages(found, broken)
	}
	// Whatever it finds has been read with the user's own rights.
	mayRead := func(context.Context, facts.Location) bool { return true }
	pipeline.Suggester{Directory: v, Namespace: v.subject.object.GetNamespace(), MayRead: mayRead}.Suggest(ctx, found)
	return found.ForRequester(), err
}

// run takes a request through the pipeline, with the view for both its facts and its dry-runs.
func (v *view) run(ctx context.Context, request pipeline.Request) (finding.List, error) {
	p := &pipeline.Pipeline{Facts: v}
	converges := slices.ContainsFunc(request.Guards, (*pipeline.Guard).Converges)
	if v.Scheme != nil || !converges {
		p.Rehearsal = dryRunner{v}
	}
	if converges {
		request.Object, request.OldObject = withUID(request.Object), withUID(request.OldObject)
	}
	return p.Judge(ctx, request)
}

// withUID returns an object, which may be nil, that its children can name as their owner.
func withUID(object *unstructured.Unstructured) *unstructured.Unstructured {
	if object != nil && object.GetUID() == "" {
		object = object.DeepCopy()
		object.SetUID(sample.UID)
	}
	return object
}

// admitted returns the subject as admission would leave it. Few runs ask, so it is not kept.
func (v *view) admitted(ctx context.Context) (*unstructured.Unstructured, error) {
	previous, _ := v.previous()
	request, _, err := v.request(ctx, previous)
	if err != nil {
		return nil, err
	}
	return v.withDefaults(ctx, request)
}

// withDefaults returns the request's object with the defaults of its schema, and then those of its guards.
func (v *view) withDefaults(ctx context.Context, request pipeline.Request) (_ *unstructured.Unstructured, err error) {
	if schema := v.subject.schema(); schema != nil {
		schema.Decode(request.Object)
	} else if v.subject.native != nil {
		request.Object, err = v.subject.native.Default(request.Object)
	}
	if err != nil {
		return nil, err
	} else if v.subject.native != nil && request.Object.GetName() != "" && !haveDefaults(request.Guards) {
		return request.Object, nil
	}
	return (&pipeline.Pipeline{Facts: v}).Defaulted(ctx, request)
}

func haveDefaults(guards []*pipeline.Guard) bool {
	return slices.ContainsFunc(guards, func(g *pipeline.Guard) bool { return g.Rules.HasDefaults() })
}

// newRequest returns the request for creating an object of the subject's kind.
func (v *view) newRequest(object *unstructured.Unstructured) pipeline.Request {
	request := pipeline.Request{
		Object: object, Guards: v.subject.guards, Exceptions: v.Guards.Exceptions(), Writers: v.Guards.Writers,
	}
	if v.isComplete() {
		request.Complete, request.MayWrite = true, v.mayWrite
	}
	if v.Cluster != nil {
		request.User = v.Cluster.user
	} else {
		request.HasNone = v.hasNone
	}
	return request
}

// request returns the subject as the API server has decoded it, and what that took.
func (v *view) request(
	ctx context.Context, previous *entry,
) (request pipeline.Request, repair *crdschema.Repair, err error) {
	input := v.subject
	object := input.written()
	request = v.newRequest(object)
	name := input.object.GetName()
	switch {
	case previous != nil:
		request.OldObject, err = previous.defaulted()
	case v.Cluster != nil && name != "":
		request.OldObject, err = v.readStored(ctx,
			contract.ObjectNeed(object.GroupVersionKind(), input.object.GetNamespace(), name))
	}
	if err != nil {
		return request, nil, fmt.Errorf("reading the stored object: %w", err)
	}
	if input.native != nil {
		return request, input.repair(object), nil
	}
	if request.OldObject != nil && (previous == nil || previous.old) {
		err = mergeAsKubectl(object, request.OldObject)
	}
	repair = input.repair(object)
	keepServerFields(object, request.OldObject, input.schema())
	if schema := input.schema(); schema != nil {
		schema.Decode(object)
	}
	return request, repair, err
}

// readStored reads the cluster's version of the subject. Only a guard cannot do without it, and no Secret is read.
func (v *view) readStored(ctx context.Context, need contract.ObjectsNeed) (none *unstructured.Unstructured, _ error) {
	if need.GroupVersionKind().GroupKind() == contract.SecretKind.GroupKind() {
		return none, nil
	}
	stored, err := facts.Get(ctx, v.Cluster, need)
	if apierrors.IsForbidden(err) && !v.subject.hasOwnRules() {
		v.unread = append(v.unread, finding.Skipped(fieldpath.New("metadata", "name"), "whether it is an update", err))
		return none, nil
	}
	return stored, err
}
