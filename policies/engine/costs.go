package engine

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"upfront.dev/upfront/internal/language"
)

// arguments are those of a built-in. One of the wrong type counts as empty, and the built-in then refuses it.
type arguments []*ast.Term

func (a arguments) text(i int) string {
	text, _ := a[i].Value.(ast.String)
	return string(text)
}

func (a arguments) number(i int) float64 {
	number, _ := a[i].Value.(ast.Number)
	value, _ := strconv.ParseFloat(string(number), 64)
	return value
}

// builtinCosts estimates what each built-in builds. The other allowed ones return a scalar, or a part of an argument.
var builtinCosts = func() map[string]func(arguments) int {
	costs := map[string]func(arguments) int{
		"concat": concatCost, "sprintf": sprintfCost, "split": splitCost, "graph.reachable_paths": pathsCost,
		"replace": replaceCost, "strings.replace_n": replaceAllCost, "regex.replace": regexReplaceCost,
		"regex.find_all_string_submatch_n": submatchCost, "net.cidr_contains_matches": pairsCost,
		"numbers.range": rangeCost, "numbers.range_step": rangeCost, "mul": productCost, "product": productCost,
		"units.parse": exponentCost, "units.parse_bytes": exponentCost, "to_number": exponentCost,
		"yaml.unmarshal": yamlCost, "yaml.is_valid": yamlCost,
	}
	// proportional is for those that build factor times the first levels of their arguments.
	proportional := func(depth, factor int, names ...string) {
		for _, name := range names {
			costs[name] = func(a arguments) (size int) {
				for _, argument := range a {
					size = min(size+sizeTo(argument, depth), overBudget)
				}
				return times(size, factor)
			}
		}
	}
	proportional(1, 1, "and", "or", "minus", "sort", "array.concat", "array.reverse", "object.filter", "object.keys",
		"object.remove", "graph.reachable", "set_diff", "cast_array", "cast_set")
	proportional(2, 1, "array.flatten", "union", "intersection", "net.cidr_merge")
	proportional(3, 3, "time.format", "urlquery.encode_object")
	proportional(1, 1, "lower", "upper", "substring", "strings.reverse", "base64.decode", "base64url.decode",
		"hex.decode", "urlquery.decode")
	proportional(1, 3, "base64.encode", "base64url.encode", "base64url.encode_no_pad", "hex.encode", "urlquery.encode",
		"glob.quote_meta")
	// These may make a value of every other byte.
	proportional(1, itemBytes/2, "json.unmarshal", "urlquery.decode_object", "io.jwt.decode",
		"crypto.x509.parse_certificates", "regex.split", "regex.find_n", "indexof_n")
	proportional(math.MaxInt, 1, "object.union", "object.union_n", "json.filter", "json.remove", "json.patch",
		"json.marshal", "yaml.marshal", "internal.template_string", "walk")
	return costs
}()

// yamlCost is that of JSON, unless aliases make a huge value of a short text.
func yamlCost(a arguments) int {
	cost := times(len(a.text(0)), itemBytes/2)
	if cost < memoryBudget && language.CheckAliases(a.text(0)) != nil {
		return overBudget
	}
	return cost
}

func pairsCost(a arguments) int { return times(sizeTo(a[0], 1), sizeTo(a[1], 1)/itemBytes+1) }

// sizeTo is the size of the first levels of a value.
func sizeTo(term *ast.Term, depth int) int {
	if depth == math.MaxInt {
		return deepSize(term)
	}
	size := shallowSize(term)
	if depth > 1 {
		eachPart(term, func(part *ast.Term) bool {
			size += sizeTo(part, depth-1)
			return size > memoryBudget
		})
	}
	return size
}

func concatCost(a arguments) (size int) {
	eachPart(a[1], func(part *ast.Term) bool {
		text, _ := part.Value.(ast.String)
		size += len(text) + len(a.text(0))
		return size > memoryBudget
	})
	return itemBytes + size
}

// padding finds the verbs that ask for a width, a precision or an argument out of turn.
var padding = regexp.MustCompile(`%[^a-zA-Z%]+`)

func sprintfCost(a arguments) int {
	format, values := a.text(0), deepSize(a[1])
	size := len(format) + values
	for _, verb := range padding.FindAllString(format, -1) {
		// fmt pads to a million characters at most.
		if strings.Contains(verb, "[") {
			size += values
		}
		if len(verb) > len("%-10.10") || strings.Contains(verb, "*") {
			size += 2 << 20
		} else {
			size += int(math.Pow10(len(verb) - 1))
		}
		size = min(size, overBudget)
	}
	return size
}

func splitCost(a arguments) int {
	return times(strings.Count(a.text(0), a.text(1))+1, itemBytes)
}

func replaceCost(a arguments) int {
	return itemBytes + len(a.text(0)) + times(strings.Count(a.text(0), a.text(1)), len(a.text(2)))
}

func replaceAllCost(a arguments) int {
	size := itemBytes + len(a.text(1))
	if patterns, ok := a[0].Value.(ast.Object); ok {
		patterns.Foreach(func(old, replacement *ast.Term) {
			size = min(size+replaceCost(arguments{a[1], old, replacement})-len(a.text(1)), overBudget)
		})
	}
	return size
}

// regexReplaceCost counts the matches only where the worst case, one at every byte, would be large.
func regexReplaceCost(a arguments) int {
	text, replacement := a.text(0), a.text(2)
	copies := times(len(text), 1+strings.Count(replacement, "$"))
	worst := times(len(text)+1, len(replacement))
	if worst > largeEvaluation {
		if pattern, err := regexp.Compile(a.text(1)); err == nil {
			worst = times(len(pattern.FindAllStringIndex(text, min(overBudget/len(replacement)+1, 1<<20))), len(replacement))
		}
	}
	return itemBytes + copies + worst
}

func submatchCost(a arguments) int {
	matches := len(a.text(1)) + 1
	if limit := a.number(2); limit >= 0 {
		matches = int(min(limit, float64(matches)))
	}
	return times(matches, itemBytes*(2+strings.Count(a.text(0), "(")))
}

// pathsCost walks the graph as the built-in will, since the number of its paths can grow exponentially.
func pathsCost(a arguments) (size int) {
	graph, isObject := a[0].Value.(ast.Object)
	if !isObject {
		return 0
	}
	onPath := map[*ast.Term]bool{}
	var visit func(*ast.Term) bool
	visit = func(node *ast.Term) (stop bool) {
		size += entryBytes + len(onPath)*16
		if edges := graph.Get(node); edges != nil && !onPath[edges] && size <= memoryBudget {
			onPath[edges] = true
			eachPart(edges, visit)
			delete(onPath, edges)
		}
		return size > memoryBudget
	}
	eachPart(a[1], visit)
	return size
}

func rangeCost(a arguments) int {
	count := math.Abs(a.number(1) - a.number(0))
	if len(a) > 2 {
		count /= max(a.number(2), 1)
	}
	if count < overBudget {
		return times(int(count)+1, itemBytes)
	}
	return overBudget
}

// productCost is the square of the digits, since writing a long number out takes that much time.
func productCost(a arguments) int {
	digits := 0
	var add func(*ast.Term) bool
	add = func(term *ast.Term) bool {
		number, isNumber := term.Value.(ast.Number)
		digits += len(number)
		return digits > memoryBudget || (!isNumber && eachPart(term, add))
	}
	_ = slices.ContainsFunc(a, add)
	return times(digits, digits)
}

var exponent = regexp.MustCompile(`[eE][+-]?(\d{3,})`)

// exponentCost is productCost for the number that a text such as "1e999999" stands for.
func exponentCost(a arguments) int {
	digits := len(a.text(0))
	if match := exponent.FindStringSubmatch(a.text(0)); match != nil {
		// Out of range, this is the largest int.
		value, _ := strconv.Atoi(match[1])
		digits += min(value, overBudget)
	}
	return times(digits, digits)
}
