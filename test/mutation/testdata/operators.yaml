# These count where UPFRONT_PUBLIC_DATA has their CRDs, which are rich in CEL and in alternatives.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: edge, sectionName: https}]
  hostnames: [shop.example.com]
  rules:
    - matches: [{path: {type: PathPrefix, value: /cart}, method: GET, headers: [{name: version, value: two}]}]
      filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /}}}]
      backendRefs: [{name: cart, port: 80, weight: 1}]
      timeouts: {request: 10s, backendRequest: 5s}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: shop}
spec:
  hosts: [shop]
  http:
    - match: [{uri: {prefix: /cart}, headers: {version: {exact: two}}}]
      fault: {delay: {fixedDelay: 2s, percentage: {value: 0.5}}}
      timeout: 5s
      route: [{destination: {host: cart, port: {number: 80}}, weight: 100}]
---
apiVersion: security.istio.io/v1
kind: PeerAuthentication
metadata: {name: strict}
spec: {selector: {matchLabels: {app: web}}, mtls: {mode: STRICT}, portLevelMtls: {"8080": {mode: DISABLE}}}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: spot}
spec:
  weight: 10
  limits: {cpu: 100}
  disruption: {consolidateAfter: 30s, budgets: [{nodes: 10%, schedule: "@daily", duration: 1h}]}
  template:
    spec:
      nodeClassRef: {group: example.com, kind: NodeClass, name: default}
      requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64], minValues: 1}]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop}
spec:
  project: default
  source: {repoURL: "https://example.com/shop.git", path: deploy}
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {prune: true}, retry: {limit: 3}}
---
apiVersion: velero.io/v1
kind: Schedule
metadata: {name: nightly}
spec: {schedule: 0 3 * * *, template: {includedNamespaces: [shop], ttl: 72h0m0s, snapshotVolumes: true}}
