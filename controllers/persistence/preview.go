package persistence

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/child"
)

// sampleNode stands for all nodes at admission. The policy uses the same name.
const sampleNode = "sample-node"

// preview renders the instance of sampleNode, which can name the real ones given a cluster.
func preview(p *persistence) ([]child.Child, error) {
	sample, err := renderAt(p, placement{node: sampleNode, instance: hashedName(baseOf(p), sampleNode)})
	if err != nil {
		return nil, err
	}
	sample.Instances = func(ctx context.Context, cluster client.Reader) ([]child.Instance, error) {
		placements, err := readPlacements(ctx, cluster, p)
		instances := make([]child.Instance, len(placements))
		for i, at := range placements {
			instances[i] = child.Instance{
				Name: at.instance, Invalid: checkInstanceName(at.instance, at.node),
				Render: func() (child.Child, error) { return renderAt(p, at) },
			}
		}
		return instances, err
	}
	return []child.Child{sample}, nil
}
