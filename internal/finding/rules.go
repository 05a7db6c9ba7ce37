package finding

// Rule documents what a rule ID stands for.
type Rule struct {
	ID       string
	Severity Severity
	// Title says what must hold, Reason why, and Fix what to do.
	Title, Reason, Fix string
	// Waivable is false for access checks and for rules that rendering depends on.
	Waivable bool
}

// The rules that the pipeline raises itself, for any kind.
const (
	RuleSchema           = "schema"
	RuleDocumentLimit    = "document-limit"
	RuleNotChecked       = "not-checked"
	RuleInvalidChild     = "invalid-child"
	RulePodSecurity      = "pod-security"
	RuleNameTaken        = "name-taken"
	RuleMissingReference = "missing-reference"
	RuleQuotaFull        = "quota-full"
	RulePolicyCompile    = "policy-compile"
	RulePolicyTest       = "policy-test"
	RulePolicyInput      = "policy-input"
	RulePolicyParameters = "policy-parameters"
	RuleDefaultIgnored   = "default-ignored"
	RuleExceptionUnused  = "exception-unused"
	RuleDeclaration      = "declaration"
	RuleDeclarationPath  = "declaration-path"
	RuleMatchScope       = "match-scope"
)

// WaivablePipelineRules returns the IDs of the errors outside Rego that an exception can waive. They are rehearsal's.
func WaivablePipelineRules() (ids []string) {
	for _, rule := range PipelineRules {
		if rule.Waivable && rule.Severity == Error {
			ids = append(ids, rule.ID)
		}
	}
	return ids
}

// PipelineRules documents the rules that are not written in Rego.
var PipelineRules = []Rule{
	{
		ID: RuleSchema, Severity: Error,
		Title:  "The object fits its CRD's schema",
		Reason: "The API server would answer with this fault alone and hide the others.",
		Fix:    "Give the field the type, range or value that the message names.",
	},
	{
		ID: RuleDocumentLimit, Severity: Error,
		Title:  "An object is within the limits on embedded documents, schema faults, look-ups and children",
		Reason: "Unbounded work would hold up other requests.",
		Fix:    "Shorten the document, or split the object.",
	},
	{
		ID: RuleNotChecked, Severity: Warning, Waivable: true,
		Title:  "Every fact that a rule needs is known",
		Reason: "Without a cluster, a Secret, another object or an access check cannot be looked up.",
		Fix:    "Add the object to the inputs, or pass --cluster.",
	},
	{
		ID: RuleInvalidChild, Severity: Error, Waivable: true,
		Title:  "The API server accepts every child, pods and claims included",
		Reason: "A child that is rejected later leaves the resource stuck, with the cause in an event.",
		Fix:    "Correct the field as the API server's message says.",
	},
	{
		ID: RulePodSecurity, Severity: Error, Waivable: true,
		Title:  "Pods meet the namespace's Pod Security level",
		Reason: "The workload would be accepted and never get a pod.",
		Fix:    "Change the settings that the message lists, or use another namespace.",
	},
	{
		ID: RuleNameTaken, Severity: Error, Waivable: true,
		Title:  "No other object holds a child's name",
		Reason: "upfront never touches an object that is not its own.",
		Fix:    "Choose another name, or remove the other object.",
	},
	{
		ID: RuleMissingReference, Severity: Warning, Waivable: true,
		Title:  "A pod's ServiceAccount, PriorityClass and RuntimeClass exist",
		Reason: "No pod is created until they do.",
		Fix:    "Create the object, or correct its name.",
	},
	{
		ID: RuleQuotaFull, Severity: Warning, Waivable: true,
		Title:  "The namespace's quota has room for the children",
		Reason: "They are not created until it has.",
		Fix:    "Raise the quota, or ask for less.",
	},
	{
		ID: RulePolicyCompile, Severity: Error,
		Title:  "A Policy compiles, follows the contract and uses only allowed built-ins",
		Reason: "It could not be put in force.",
		Fix:    "Correct the module at the line that the message names.",
	},
	{
		ID: RuleDeclaration, Severity: Error,
		Title:  "A Policy's references and documents are well formed",
		Reason: "It could not be put in force.",
		Fix:    "Correct the field as the message says.",
	},
	{
		ID: RuleDeclarationPath, Severity: Warning, Waivable: true,
		Title:  "The path of a declaration is in the schema of a matched kind",
		Reason: "The declaration would never apply. Another release of the CRD may have the field, so this only warns.",
		Fix:    "Correct the path.",
	},
	{
		ID: RuleMatchScope, Severity: Warning, Waivable: true,
		Title:  "A Policy that is limited to some namespaces matches no cluster-scoped kind",
		Reason: "Such objects lie in no namespace, so the limit does not hold for them, and all are judged.",
		Fix:    "Set `match.scope: Namespaced`. If cluster-scoped kinds are meant too, give them a Policy of their own.",
	},
	{
		ID: RulePolicyInput, Severity: Warning, Waivable: true,
		Title:  "A Policy's Rego reads only what it is given",
		Reason: "To Rego anything else is undefined, so the rule never fires and admits everything.",
		Fix:    "Correct the name. docs/reference/policy-contract.md lists the input.",
	},
	{
		ID: RulePolicyParameters, Severity: Error,
		Title:  "A Policy's parameters fit its parametersSchema",
		Reason: "A rule that reads a misspelt or mistyped parameter never fires.",
		Fix:    "Correct the parameter, or the schema.",
	},
	{
		ID: RuleDefaultIgnored, Severity: Warning, Waivable: true,
		Title:  "A Policy's default can be set",
		Reason: "Defaults come before facts are gathered, and never add an item to a list.",
		Fix:    "Read no fact in a default, and give an absent list whole.",
	},
	{
		ID: RuleExceptionUnused, Severity: Warning, Waivable: true,
		Title:  "An exception can match something",
		Reason: "One that has expired, or that names no rule or kind, waives nothing.",
		Fix:    "Correct the field, unless its Policy is about to be applied.",
	},
	{
		ID: RulePolicyTest, Severity: Error,
		Title:  "A Policy passes its own tests",
		Reason: "A policy that does not do what its author expects refuses the wrong objects.",
		Fix:    "Run `opa test` on its folder, and correct the rule or the test.",
	},
}

// RuleViolation is the one rule of a Policy that holds a Gatekeeper template.
const RuleViolation = "violation"
