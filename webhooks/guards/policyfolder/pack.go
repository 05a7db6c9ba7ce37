package policyfolder

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kyaml "sigs.k8s.io/yaml"

	"upfront.dev/upfront/api/upfront/v1alpha1"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/policies"
	"upfront.dev/upfront/webhooks/guards"
	"upfront.dev/upfront/webhooks/guards/catalog"
)

// Pack writes a Policy as YAML.
func Pack(out io.Writer, policy *manifest.Object) error {
	content := policy.DeepCopy().Object
	if modules, _, _ := unstructured.NestedStringMap(content, "spec", "modules"); len(modules) > 0 {
		content["spec"].(map[string]any)["modules"] = asBlocks(modules) //nolint:forcetypeassert // It has a field.
	}
	return encode(out, content)
}

// PackWithRole writes the ClusterRole that a Policy needs, and then the Policy, which must have been admitted.
func PackWithRole(out io.Writer, settings guards.Settings, object *manifest.Object) error {
	var policy v1alpha1.Policy
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &policy); err != nil {
		return err
	}
	text, err := kyaml.Marshal(settings.Role(&policy))
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s---\n", text)
	return Pack(out, object)
}

// Show writes an entry of the catalog as a Policy. Its comments stay, since they give the reasons.
func Show(out io.Writer, entry *catalog.Entry) error {
	text, err := policies.Files.ReadFile(path.Join(entry.Folder(), ManifestFile))
	if err != nil {
		return err
	}
	var reads []string
	for _, read := range entry.Reads {
		reads = append(reads, read.GroupVersionKind().GroupKind().String())
	}
	if len(reads) > 0 {
		const annotations = "  annotations:\n"
		listed := fmt.Sprintf("%s    %s: %s\n", annotations, catalog.ReadsAnnotation, strings.Join(reads, ", "))
		text = bytes.Replace(text, []byte(annotations), []byte(listed), 1)
	}
	source, err := entry.Source()
	if err != nil {
		return err
	}
	modules := map[string]string{}
	for name, module := range source.Modules {
		if own, isOwn := strings.CutPrefix(name, entry.Folder()+"/"); isOwn {
			modules[own] = module
		}
	}
	if len(modules) > 0 {
		// An entry's manifest ends in its spec.
		var more bytes.Buffer
		if err := encode(&more, map[string]any{"spec": map[string]any{"modules": asBlocks(modules)}}); err != nil {
			return err
		}
		text = append(text, bytes.TrimPrefix(more.Bytes(), []byte("spec:\n"))...)
	}
	_, err = out.Write(text)
	return err
}

// asBlocks returns modules as blocks of text that a reviewer can read.
func asBlocks(modules map[string]string) map[string]*yaml.Node {
	blocks := map[string]*yaml.Node{}
	for name, text := range modules {
		blocks[name] = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text, Style: yaml.LiteralStyle}
		if strings.IndexFunc(text, unicode.IsSpace) == 0 {
			// The encoder's blocks do not keep leading white space.
			blocks[name].Style = yaml.DoubleQuotedStyle
		}
	}
	return blocks
}

func encode(out io.Writer, object map[string]any) error {
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	return errors.Join(encoder.Encode(object), encoder.Close())
}
