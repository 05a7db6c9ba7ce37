package offline

import (
	"fmt"
	"io"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/policies/contract"
	"upfront.dev/upfront/webhooks/pipeline"
)

// Render writes as YAML the children of the resources that were admitted.
func Render(out io.Writer, scheme *runtime.Scheme, result *Result) error {
	for _, verdict := range result.Verdicts {
		for _, guard := range verdict.guards {
			if !guard.Converges() || verdict.Fails(false) {
				continue
			}
			owner := finding.Printable(fmt.Sprintf("%s %q", verdict.Kind, verdict.Name))
			children, err := children(scheme, guard, verdict)
			if err != nil {
				return fmt.Errorf("rendering %s: %w", owner, err)
			}
			if len(children) == 0 {
				children = []string{"# None, or none that can be known without a cluster.\n"}
			}
			for _, text := range children {
				if _, err := fmt.Fprintf(out, "---\n# Child of %s\n%s", owner, text); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func children(scheme *runtime.Scheme, guard *pipeline.Guard, verdict Verdict) ([]string, error) {
	object, err := verdict.admitted()
	if err != nil {
		return nil, err
	}
	owner, rendered, err := guard.CRD.Renderer.Preview(object)
	if err != nil {
		return nil, err
	}
	var texts []string
	for _, c := range rendered {
		manifest, err := owner.Manifest(scheme, c)
		if err != nil {
			return nil, err
		}
		if object.GetUID() == "" {
			// A reference is not valid until its owner is stored.
			manifest.SetOwnerReferences(nil)
		}
		note := ""
		if manifest.GroupVersionKind() == contract.SecretKind {
			note = "# The values are left out.\n"
			blank(manifest.Object["data"])
			blank(manifest.Object["stringData"])
		}
		text, err := yaml.Marshal(manifest.Object)
		if err != nil {
			return nil, err
		}
		texts = append(texts, note+string(text))
	}
	return texts, nil
}

func blank(field any) {
	values, _ := field.(map[string]any)
	for key := range values {
		values[key] = ""
	}
}
