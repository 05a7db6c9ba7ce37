# Only the catalog and your own policies: no built-in kind, and no right to write workloads or Nodes.
# Pass this file to Helm with --values. docs/guides/install.md says what it gives up.

kinds:
  GreptimeDBStandalone: {mode: "off"}
  LMCacheEngine: {mode: "off"}
  WorkloadMonitor: {mode: "off"}
  ServicePackage: {mode: "off"}
  Persistence: {mode: "off"}

catalog:
  # RBAC cannot tell a dry-run from a real request, so rehearsal would need the right to create pods.
  rehearsal: false
