package limits_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"upfront.dev/upfront/controllers/greptimedbstandalone"
	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/webhooks/rehearsal"
)

// pastStorageLimits are databases that etcd has no room for, or for whose children it has none.
var pastStorageLimits = []struct {
	name    string
	env     []any
	message string
}{
	{
		"resource-bytes", list(1, "{name: A, value: "+strings.Repeat("a", rehearsal.MaxStoredBytes)+"}"),
		"the object would take",
	},
	{"child-bytes", list(2500, "{name: V#_"+strings.Repeat("A", 400)+", value: a}"), "StatefulSet"},
}

// checkSizes is the part of admission that measures, which comes before any dry-run.
func checkSizes(object *unstructured.Unstructured) (finding.List, error) {
	if findings, err := rehearsal.CheckResourceSize(object.Object, nil); err != nil || len(findings) > 0 {
		return findings, err
	}
	owner, children, err := greptimedbstandalone.New().Preview(object)
	if err != nil {
		return nil, err
	}
	return rehearsal.CheckChildSizes(rehearsal.Plan{Owner: owner, Authored: object.Object, After: children})
}

func TestPastAStorageLimitIsAClearRefusal(t *testing.T) {
	for _, past := range pastStorageLimits {
		NewWithT(t).Expect(checkSizes(build(t, greptime, fields{"spec.base.main.env": past.env}))).To(ConsistOf(
			And(HaveField("Rule", finding.RuleDocumentLimit), HaveField("Message", ContainSubstring(past.message)))), past.name)
	}
}

func BenchmarkRefusalForStorage(b *testing.B) {
	for _, past := range pastStorageLimits {
		b.Run(past.name, func(b *testing.B) {
			object := build(b, greptime, fields{"spec.base.main.env": past.env})
			b.ReportAllocs()
			for b.Loop() {
				if findings, err := checkSizes(object); !findings.Refuses() {
					b.Fatal("not refused: ", err)
				}
			}
		})
	}
}
