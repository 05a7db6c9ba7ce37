package rehearsal

import (
	"errors"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/internal/child"
)

func TestOnlyAPodThatTheStatefulSetCannotUseIsInItsWay(t *testing.T) {
	for metadata, inTheWay := range map[string]bool{
		"name: db-1": true,
		"name: db-2, labels: {app: db}, ownerReferences: [{kind: Job, name: db, controller: true}]": true,
		"name: db-2, ownerReferences: [{kind: StatefulSet, name: db, controller: true}]":            false,
		"name: db-1, labels: {app: db}":                         false,
		"name: db-1, deletionTimestamp: '2026-01-01T00:00:00Z'": false,
		"name: db-0":   false,
		"name: db-3":   false,
		"name: db-01":  false,
		"name: db-a-1": false,
		"name: db":     false,
	} {
		strangers := foreignPodsBySet(*parse[metadataList](t, "[{metadata: {"+metadata+"}}]"))["db"]
		findings := Plan{}.podsInTheWay(child.Child{Object: statefulSet("db", 3)}, strangers, ordinals{count: 1})
		NewWithT(t).Expect(findings.Refuses()).To(Equal(inTheWay), metadata)
	}
}

func TestInstancesAreRenderedOnlyWhereTheirNamesAreInUse(t *testing.T) {
	var rendered []string
	instances := []child.Instance{{Name: "db.x", Invalid: errors.New("no dots")}}
	for _, name := range []string{"free", "ours", "theirs", "going", "blocked"} {
		instances = append(instances, child.Instance{Name: name, Render: func() (child.Child, error) {
			rendered = append(rendered, name)
			return child.Child{Object: statefulSet(name, 1)}, nil
		}})
	}
	findings, err := Plan{Owner: owner}.judgeInstances(child.Child{}, "StatefulSet", instances, *parse[metadataList](t, `
- metadata: {name: ours, namespace: shop, ownerReferences: [{kind: Widget, name: w, uid: ours, controller: true}]}
- metadata: {name: theirs, namespace: shop}
- metadata: {name: going, namespace: shop, deletionTimestamp: "2026-01-01T00:00:00Z"}`),
		*parse[metadataList](t, "[{metadata: {name: blocked-0}}]"))
	g := NewWithT(t)
	g.Expect(lines(findings), err).To(HaveExactElements(
		ContainSubstring(
			"no dots",
		),
		ContainSubstring(`StatefulSet "theirs" exists`),
		ContainSubstring(`Pod "blocked-0" exists`),
	))
	g.Expect(rendered).To(HaveExactElements("theirs", "blocked"))
}

func TestACRDsNewNameMustBeFreeInItsGroup(t *testing.T) {
	themes := func(group, names string) []child.Child {
		return []child.Child{
			{
				Object: parse[crd](
					t,
					fmt.Sprintf("{metadata: {name: themes.%s}, spec: {group: %[1]s, names: {%s}}}", group, names),
				),
			},
		}
	}
	const (
		things   = "{metadata: {name: things.a.io%s}, spec: {group: a.io, names: {shortNames: [th]}}%s}"
		accepted = ", status: {conditions: [{type: NamesAccepted, status: 'False'}], " +
			"acceptedNames: {kind: Thing, listKind: ThemeList}}"
		short = "kind: Other, shortNames: [th]"
	)
	for name, test := range map[string]struct {
		stored        string
		before, after []child.Child
		taken         bool
	}{
		"asked for a moment ago": {stored: fmt.Sprintf(things, "", ""), after: themes("a.io", short), taken: true},
		"a default name": {
			stored: fmt.Sprintf(things, "", accepted), after: themes("a.io", "kind: Theme"), taken: true,
		},
		"asked for and not given": {stored: fmt.Sprintf(things, "", accepted), after: themes("a.io", short)},
		"another group":           {stored: fmt.Sprintf(things, "", ""), after: themes("b.io", short)},
		"about to be free": {
			stored: fmt.Sprintf(things, ", deletionTimestamp: '2026-01-01T00:00:00Z'", ""), after: themes("a.io", short),
		},
		"an old fault": {
			stored: fmt.Sprintf(things, "", ""), before: themes("a.io", short), after: themes("a.io", short),
		},
	} {
		findings := Plan{
			Owner:  owner,
			Before: test.before,
			After:  test.after,
		}.judgeCRDNames(
			[]*crd{parse[crd](t, test.stored)},
		)
		NewWithT(t).Expect(findings.Refuses()).To(Equal(test.taken), name)
	}
}
