# A CRD with each kind of constraint, and a resource of it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}, scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}}
      additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.max}]
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            status: {type: object, properties: {replicas: {type: integer}}}
            spec:
              type: object
              required: [min]
              x-kubernetes-validations: [{rule: self.min <= self.max, message: min may not exceed max}]
              properties:
                replicas: {type: integer}
                min: {type: integer, format: int32, minimum: 0}
                max: {type: integer, default: 10}
                mode: {type: string, enum: [fast, safe], x-kubernetes-validations: [{rule: self == oldSelf}]}
                host: {type: string, pattern: "^[a-z.]+$", maxLength: 20}
                since: {type: string, format: date-time}
                port: {x-kubernetes-int-or-string: true}
                extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
                template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
                weights: {type: object, additionalProperties: {type: number}}
                source:
                  type: object
                  properties: {url: {type: string}, urls: {type: string}}
                  oneOf: [{required: [url]}, {required: [urls]}]
                parts:
                  type: array
                  minItems: 1
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items: {type: object, required: [name], properties: {name: {type: string}, url: {type: string}}}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: w, labels: {app: w}}
spec:
  replicas: 1
  min: 1
  max: 3
  mode: fast
  host: example.com
  since: "2030-01-31T00:00:00Z"
  port: http
  extra: {any: [thing]}
  template: {apiVersion: v1, kind: ConfigMap, metadata: {name: inner, labels: {a: b}}, data: {a: b}}
  weights: {a: 0.5}
  source: {urls: a}
  parts: [{name: a, url: b}]
