// Package config embeds the chart's CRDs, which the server installs and admission checks against.
package config

import (
	"embed"
	"fmt"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/yaml"
)

// CRDs holds chart/files/crds.
//
//go:embed chart/files/crds/*.yaml
var CRDs embed.FS

//go:embed chart/Chart.yaml
var chart []byte

// Release returns the version of the chart that the CRDs belong to, which even an unstamped build knows.
func Release() (*version.Version, error) {
	var metadata struct {
		Version string `json:"version"`
	}
	if err := yaml.Unmarshal(chart, &metadata); err != nil {
		return nil, err
	}
	return version.ParseSemantic(metadata.Version)
}

// CRD returns a CRD that the chart ships.
func CRD(group, plural string) (*apiextensionsv1.CustomResourceDefinition, error) {
	text, err := CRDs.ReadFile(fmt.Sprintf("chart/files/crds/%s_%s.yaml", group, plural))
	if err != nil {
		return nil, err
	}
	crd := &apiextensionsv1.CustomResourceDefinition{}
	return crd, yaml.Unmarshal(text, crd)
}
