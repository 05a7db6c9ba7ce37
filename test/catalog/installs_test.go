package catalog_test

import (
	"regexp"
	"testing"

	. "github.com/onsi/gomega"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/test/cases"
	"upfront.dev/upfront/webhooks/offline"
)

// installRow has an install's name and the namespace that it is meant for.
var installRow = regexp.MustCompile("(?m)^\\| `([^`]+)` \\|(?:[^|]*\\|){3} *([^ |]+) *\\|")

// lacking has the installs that are not whole, with what another install writes for them.
var lacking = map[string]string{"istio--ztunnel": "istio-ca-root-cert"}

func TestNoWorkingInstallIsRefusedEvenAsAWhole(t *testing.T) {
	texts := cases.Public(t, "more-installs/*.*")
	rows := installRow.FindAllStringSubmatch(texts["SOURCE.md"], -1)
	NewWithT(t).Expect(rows).To(HaveLen(len(cases.Public(t, "more-installs/*.yaml"))))
	for _, row := range rows {
		name, namespace := row[1], row[2]
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := checked(t, texts[name+".yaml"], offline.Options{Complete: true, Namespace: namespace})
			var errs finding.List
			for _, verdict := range result.Verdicts {
				for _, f := range verdict.Findings {
					errs = append(errs, finding.List{f.Finding}.Only(finding.Error)...)
				}
			}
			if lacked, lacks := lacking[name]; lacks {
				NewWithT(t).Expect(errs).To(HaveEach(HaveField("Subject.Name", lacked)))
			} else {
				NewWithT(t).Expect(errs).To(BeEmpty())
			}
		})
	}
}
