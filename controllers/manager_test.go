package controllers

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"upfront.dev/upfront/internal/child"
)

func TestTheCacheKeepsNoAnnotationThatCouldHoldASecretsValue(t *testing.T) {
	ours := metav1.ManagedFieldsEntry{Manager: child.FieldManager, Operation: metav1.ManagedFieldsOperationApply}
	NewWithT(t).Expect(trim(&metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{
		Annotations: map[string]string{
			corev1.LastAppliedConfigAnnotation: "value",
			"other":                            "value",
			child.DigestAnnotation:             "digest",
		},
		ManagedFields: []metav1.ManagedFieldsEntry{{Manager: "kubectl"}, ours},
	}})).To(HaveField("ObjectMeta", metav1.ObjectMeta{
		Annotations: map[string]string{child.DigestAnnotation: "digest"}, ManagedFields: []metav1.ManagedFieldsEntry{ours},
	}))
}
