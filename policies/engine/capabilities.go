package engine

import (
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
)

// allowedBuiltins are pure: none reaches the network, the clock, randomness or
// the process. A list of what is allowed stays safe when OPA adds more.
const allowedBuiltins = `
	eq assign equal neq gt gte lt lte plus minus mul div rem and or
	internal.member_2 internal.member_3 internal.template_string internal.test_case internal.print print
	abs ceil floor round numbers.range numbers.range_step to_number units.parse units.parse_bytes
	bits.and bits.or bits.xor bits.negate
	count sum product max min sort intersection union
	array.concat array.flatten array.reverse array.slice
	object.filter object.get object.keys object.remove object.subset object.union object.union_n
	json.filter json.patch json.remove walk graph.reachable graph.reachable_paths
	is_array is_boolean is_null is_number is_object is_set is_string type_name
	concat contains endswith format_int indexof indexof_n lower replace split sprintf startswith substring upper
	trim trim_left trim_prefix trim_right trim_space trim_suffix
	strings.any_prefix_match strings.any_suffix_match strings.count strings.replace_n strings.reverse
	regex.find_all_string_submatch_n regex.find_n regex.is_valid regex.match regex.replace regex.split
	glob.match glob.quote_meta semver.compare semver.is_valid
	base64.decode base64.encode base64.is_valid base64url.decode base64url.encode hex.decode hex.encode
	json.is_valid json.marshal json.unmarshal urlquery.decode urlquery.encode
	crypto.md5 crypto.sha1 crypto.sha256
	net.cidr_contains net.cidr_intersects net.cidr_is_valid
	time.parse_duration_ns time.parse_rfc3339_ns
	rego.metadata.chain rego.metadata.rule
`

// templateBuiltins are what Gatekeeper's templates may use besides: those that Rego v1 has dropped, and more that are pure.
const templateBuiltins = `
	all any re_match set_diff cast_array cast_boolean cast_null cast_object cast_set cast_string trace
	net.cidr_overlap regex.globs_match regex.template_match base64url.encode_no_pad uuid.parse yaml.is_valid yaml.marshal yaml.unmarshal
	time.add_date time.clock time.date time.diff time.parse_ns time.weekday time.format bits.rsh
	net.cidr_contains_matches net.cidr_merge crypto.x509.parse_certificates crypto.hmac.sha256 io.jwt.decode
	urlquery.decode_object urlquery.encode_object
`

var (
	capabilities = sync.OnceValue(func() *ast.Capabilities { return allowing(ast.RegoV1, allowedBuiltins) })

	templateCapabilities = map[ast.RegoVersion]func() *ast.Capabilities{
		ast.RegoV0: sync.OnceValue(func() *ast.Capabilities { return allowing(ast.RegoV0, allowedBuiltins+templateBuiltins) }),
		ast.RegoV1: sync.OnceValue(func() *ast.Capabilities { return allowing(ast.RegoV1, allowedBuiltins+templateBuiltins) }),
	}
)

func allowing(version ast.RegoVersion, builtins string) *ast.Capabilities {
	names := strings.Fields(builtins)
	allowed := ast.CapabilitiesForThisVersion(ast.CapabilitiesRegoVersion(version))
	allowed.Builtins = slices.DeleteFunc(allowed.Builtins, func(builtin *ast.Builtin) bool {
		return !slices.Contains(names, builtin.Name)
	})
	allowed.AllowNet = []string{}
	return allowed
}
