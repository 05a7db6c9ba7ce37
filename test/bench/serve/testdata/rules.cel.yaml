# The rules of rules.rego, in their order, for a ValidatingAdmissionPolicy and for Kyverno's ValidatingPolicy.
# The variables look each field up once. As in Rego, a missing field breaks no rule.
variables:
  - name: ports
    expression: >-
      [object.?spec.?httpPort.orValue(0), object.?spec.?rpcPort.orValue(0),
      object.?spec.?mysqlPort.orValue(0), object.?spec.?postgreSQLPort.orValue(0)]
  - {name: env, expression: "object.?spec.?base.?main.?env.orValue([])"}
  - {name: storage, expression: "object.?spec.?objectStorage.orValue({})"}
  - {name: image, expression: "object.?spec.?base.?main.?image.orValue('')"}
validations:
  - message: port 0
    expression: "!(1 in variables.ports)"
  - message: name 1
    expression: object.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')
  - message: env 2
    expression: variables.env.all(e, !has(e.name) || e.name != 'BAD2')
  - message: one 3
    expression: >-
      ['s3', 'oss', 'gcs', 'azblob'].filter(p, p in variables.storage && variables.storage[p] != false).size() <= 1
  - message: img 4
    expression: "!variables.image.endsWith(':bad4')"
  - message: port 5
    expression: "!(6 in variables.ports)"
  - message: name 6
    expression: object.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')
  - message: env 7
    expression: variables.env.all(e, !has(e.name) || e.name != 'BAD7')
  - message: one 8
    expression: >-
      ['s3', 'oss', 'gcs', 'azblob'].filter(p, p in variables.storage && variables.storage[p] != false).size() <= 1
  - message: img 9
    expression: "!variables.image.endsWith(':bad9')"
  - message: port 10
    expression: "!(11 in variables.ports)"
  - message: name 11
    expression: object.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')
  - message: env 12
    expression: variables.env.all(e, !has(e.name) || e.name != 'BAD12')
  - message: one 13
    expression: >-
      ['s3', 'oss', 'gcs', 'azblob'].filter(p, p in variables.storage && variables.storage[p] != false).size() <= 1
  - message: img 14
    expression: "!variables.image.endsWith(':bad14')"
  - message: port 15
    expression: "!(16 in variables.ports)"
  - message: name 16
    expression: object.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')
  - message: env 17
    expression: variables.env.all(e, !has(e.name) || e.name != 'BAD17')
  - message: one 18
    expression: >-
      ['s3', 'oss', 'gcs', 'azblob'].filter(p, p in variables.storage && variables.storage[p] != false).size() <= 1
  - message: img 19
    expression: "!variables.image.endsWith(':bad19')"
  - message: port 20
    expression: "!(21 in variables.ports)"
  - message: name 21
    expression: object.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')
  - message: env 22
    expression: variables.env.all(e, !has(e.name) || e.name != 'BAD22')
  - message: one 23
    expression: >-
      ['s3', 'oss', 'gcs', 'azblob'].filter(p, p in variables.storage && variables.storage[p] != false).size() <= 1
  - message: img 24
    expression: "!variables.image.endsWith(':bad24')"
