package repository_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/randfill"

	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/overlay"
	"github.com/podwright/podwright/plan"
)

// contractCase is an exported function, and how to call it.
type contractCase struct {
	name     string
	function any
	// samples each return fresh arguments on which the function succeeds.
	samples []contractSample
	// plainErrors excuses a function that reads bytes or arbitrary objects, whose faults have no field.
	plainErrors bool
}

type contractSample func() []any

// TestContract holds every exported generator to the contract in the package's documentation.
func TestContract(t *testing.T) {
	for _, c := range contractCases() {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			for _, breach := range c.breaches() {
				t.Error(breach)
			}
		})
	}
}

func (c contractCase) breaches() []string {
	var breaches []string
	try := func(what string, arguments func() []reflect.Value, mustSucceed bool) {
		if err := c.check(arguments, mustSucceed); err != nil && len(breaches) < 5 {
			breaches = append(breaches, fmt.Sprintf("%s: %v", what, err))
		}
	}
	try("zero values", func() []reflect.Value { return c.zeros(false) }, false)
	try("pointers to zero values", func() []reflect.Value { return c.zeros(true) }, false)
	for seed := range int64(8) {
		try(fmt.Sprint("garbage ", seed), func() []reflect.Value {
			arguments, filler := c.zeros(true), contractFiller(seed)
			for _, argument := range arguments {
				filler.Fill(argument.Addr().Interface())
			}
			return arguments
		}, false)
	}
	if len(c.samples) == 0 {
		return append(breaches, "no sample")
	}
	for i, sample := range c.samples {
		try(fmt.Sprint("sample ", i), func() []reflect.Value { return c.values(sample()) }, true)
	}
	// Garbage throughout stops at validation. Garbage in one field reaches the code behind it.
	for seed := range 40 {
		try(fmt.Sprint("one spoilt field ", seed), func() []reflect.Value {
			return contractSpoil(c.values(c.samples[seed%len(c.samples)]()), int64(seed))
		}, false)
	}
	return breaches
}

func (c contractCase) zeros(allocate bool) []reflect.Value {
	signature := reflect.TypeOf(c.function)
	arguments := make([]reflect.Value, signature.NumIn())
	for i := range arguments {
		arguments[i] = reflect.New(signature.In(i)).Elem()
		if allocate && signature.In(i).Kind() == reflect.Pointer {
			arguments[i].Set(reflect.New(signature.In(i).Elem()))
		}
	}
	return arguments
}

func (c contractCase) values(sample []any) []reflect.Value {
	arguments := c.zeros(false)
	for i, value := range sample {
		arguments[i].Set(reflect.ValueOf(value).Convert(arguments[i].Type()))
	}
	return arguments
}

func contractFiller(seed int64) *randfill.Filler {
	return randfill.New().RandSource(rand.NewSource(seed)).NilChance(0.3).NumElements(0, 2).MaxDepth(9).Funcs(
		func(obj *plan.Object, c randfill.Continue) {
			choices := []plan.Object{nil, (*corev1.Pod)(nil), &corev1.Pod{}, &corev1.Service{}, &unstructured.Unstructured{}}
			if i := c.Intn(len(choices)); i == 2 || i == 3 {
				c.Fill(choices[i])
				*obj = choices[i]
			} else {
				*obj = choices[i]
			}
		},
		func(value *any, c randfill.Continue) { *value = c.String(0) },
		func(*[]overlay.Func, randfill.Continue) {},
		func(*field.Path, randfill.Continue) {},
	)
}

// contractSpoil fills one field with garbage, or zeroes it.
func contractSpoil(arguments []reflect.Value, seed int64) []reflect.Value {
	var fields []reflect.Value
	for _, argument := range arguments {
		testcluster.WalkValue(argument, make([]string, 0, 32), func(v reflect.Value, path []string) {
			// Most fields of a Kubernetes type are unset, and would crowd out the ones in use.
			if v.CanSet() && v.Kind() != reflect.Func && (!v.IsZero() || len(path) <= 3) {
				fields = append(fields, v)
			}
		})
	}
	if target := fields[rand.New(rand.NewSource(seed)).Intn(len(fields))]; seed%3 == 0 {
		target.SetZero()
	} else {
		contractFiller(seed).Fill(target.Addr().Interface())
	}
	return arguments
}

// contractOutcome is what one call gave.
type contractOutcome struct {
	results  []any
	err      error
	panicked error
}

func (c contractCase) call(arguments []reflect.Value) (outcome contractOutcome) {
	defer func() {
		if r := recover(); r != nil {
			outcome.panicked = fmt.Errorf("panics: %v\n%s", r, debug.Stack())
		}
	}()
	for _, result := range reflect.ValueOf(c.function).Call(arguments) {
		if result.Type() == reflect.TypeFor[error]() {
			outcome.err, _ = result.Interface().(error)
		} else {
			outcome.results = append(outcome.results, result.Interface())
		}
	}
	return outcome
}

func (o contractOutcome) bytes() string {
	data, err := json.Marshal(o.results)
	return fmt.Sprint(string(data), err, o.err)
}

// check calls the function twice at once on the same arguments, which lets -race see any write to them.
func (c contractCase) check(fresh func() []reflect.Value, mustSucceed bool) error {
	arguments := fresh()
	var first, second contractOutcome
	var running sync.WaitGroup
	running.Add(1)
	go func() {
		defer running.Done()
		second = c.call(arguments)
	}()
	first = c.call(arguments)
	running.Wait()

	inputs := contractInterfaces(arguments)
	var fault *field.Error
	switch {
	case first.panicked != nil || second.panicked != nil:
		return errors.Join(first.panicked, second.panicked)
	case !reflect.DeepEqual(inputs, contractInterfaces(fresh())):
		return errors.New("changes its input")
	case first.bytes() != second.bytes():
		return errors.New("gives different bytes twice")
	case first.err == nil:
	case mustSucceed:
		return fmt.Errorf("fails: %w", first.err)
	case slices.ContainsFunc(first.results, func(result any) bool { return result != nil && !reflect.ValueOf(result).IsZero() }):
		return fmt.Errorf("gives a result beside the error: %w", first.err)
	case !c.plainErrors && !errors.As(first.err, &fault):
		return fmt.Errorf("names no field: %w", first.err)
	}
	if shared := testcluster.SharedMemory(inputs, []any{first.results, second.results}); shared != "" {
		return errors.New(shared)
	}
	return nil
}

func contractInterfaces(values []reflect.Value) []any {
	interfaces := make([]any, len(values))
	for i, value := range values {
		interfaces[i] = value.Interface()
	}
	return interfaces
}

func TestContractCoversEveryExportedFunction(t *testing.T) {
	var listed, exported []string
	for _, c := range contractCases() {
		listed = append(listed, c.name)
	}
	for _, pattern := range []string{".", "model", "overlay", "podspec", "services", "volumes", "restore", "clone", "component", "engine/*"} {
		names, err := filepath.Glob(filepath.Join(pattern, "*.go"))
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			for _, declaration := range file.Decls {
				if f, ok := declaration.(*ast.FuncDecl); ok && f.Recv == nil && f.Name.IsExported() {
					exported = append(exported, file.Name.Name+"."+f.Name.Name)
				}
			}
		}
	}
	if !slices.Contains(exported, "podwright.Render") {
		t.Fatalf("found only %v", exported)
	}
	for _, name := range exported {
		if !slices.Contains(listed, name) {
			t.Errorf("%s is not held to the contract: add it to contractCases", name)
		}
	}
}

func TestContractCatchesEachBreach(t *testing.T) {
	type labels = map[string]string
	var lock sync.Mutex
	calls, global := 0, labels{}
	for want, function := range map[string]any{
		"panics": func(m *model.Metadata) int { return len(m.Labels) },
		"changes its input": func(m *model.Metadata) {
			lock.Lock()
			defer lock.Unlock()
			if m != nil {
				clear(m.Labels)
			}
		},
		"different bytes": func(*model.Metadata) int {
			lock.Lock()
			defer lock.Unlock()
			calls++
			return calls
		},
		"[input":           func(m *model.Metadata) *model.Metadata { return m },
		"share memory":     func(*model.Metadata) labels { return global },
		"beside the error": func(*model.Metadata) (int, error) { return 1, field.Required(nil, "") },
		"names no field":   func(*model.Metadata) error { return errors.New("bad") },
	} {
		c := contractCase{function: function, samples: []contractSample{func() []any { return []any{&model.Metadata{Labels: labels{"a": "b"}}} }}}
		if got := strings.Join(c.breaches(), "\n"); !strings.Contains(got, want) {
			t.Errorf("want %q, got %q", want, got)
		}
	}
}
