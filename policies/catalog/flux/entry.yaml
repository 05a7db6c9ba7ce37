statuses: [Kustomization, HelmRelease]
