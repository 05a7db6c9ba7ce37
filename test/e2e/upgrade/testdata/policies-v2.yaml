# What v0.2.0 stores besides. Never adapt this file to a later version: its users cannot either.
apiVersion: upfront.dev/v1alpha1
kind: Policy
metadata: {name: declared}
spec:
  match: {kinds: [{apiVersion: example.com/v1, kind: Widget}], namespaces: [stored]}
  references: [{path: spec.token, kind: Secret}]
  documents: [{path: spec.config, format: toml}]
---
apiVersion: upfront.dev/v1alpha1
kind: Policy
metadata: {name: needsowner-widgets}
spec:
  match: {kinds: [{apiVersion: example.com/v1, kind: Widget}], namespaces: [stored], names: [other]}
  gatekeeper: {kind: NeedsOwner}
  parameters: {label: owner}
  modules:
    template.rego: |
      package needsowner

      violation[{"msg": "add the label"}] {
        not input.review.object.metadata.labels[input.parameters.label]
      }
