package guards

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"upfront.dev/upfront/webhooks/pipeline"
)

func TestTheCatalogsWritersAreOptionalOnlyWhileItIsOff(t *testing.T) {
	g := NewWithT(t)
	entry := Builtin{Kind: corev1.SchemeGroupVersion.WithKind("Pod"), Webhook: pipeline.WebhookCatalog}

	g.Expect(New(nil, nil, nil).Writers()).To(HaveEach(HaveField("Optional", true)))
	g.Expect(New([]Builtin{entry}, nil, nil).Writers()).To(HaveEach(HaveField("Optional", false)))
}
