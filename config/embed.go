// Package config embeds the chart's CRDs, which the server installs and admission checks against.
package config

import (
	"embed"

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
