package decode

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/podwright/podwright/internal/quantity"
)

var (
	quantityType    = reflect.TypeFor[resource.Quantity]()
	intOrStringType = reflect.TypeFor[intstr.IntOrString]()

	// Lengths and exponents are bounded because 1e999999999 takes minutes to expand.
	jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d{0,39})(\.\d{1,40})?([eE][-+]?\d{1,2})?$`)
	// 3.0 and 1e+06 come from tools that hold every number as a float. 1.000 could mean a thousand.
	wholeNumber = regexp.MustCompile(`^[-+]?(\d{1,30}(\.00?)?|\d(\.\d{1,20})?[eE]\+?\d{1,2}|\d{1,3}(_\d{3}){1,6}|0x[0-9a-fA-F]{1,16}|0o[0-7]{1,22})$`)
	leadingZero = regexp.MustCompile(`^[-+]?0\d+$`)
)

func (d *Document) appendScalar(out []byte, at *place, t reflect.Type) []byte {
	if at.node.Kind != yaml.ScalarNode {
		return d.refuse(out, at, "use a single value, not a list or mapping; text that starts with [ or {, or holds a colon, needs quotes")
	}
	if t.Kind() == reflect.String {
		return appendQuoted(out, at.node.Value)
	}
	token, err := scalarToken(strings.TrimSpace(at.node.Value), at.name, t)
	if err != nil {
		return d.refuse(out, at, err.Error())
	}
	return append(out, token...)
}

// scalarToken returns text, quoted or not, as the JSON for the field name of type t.
func scalarToken(text, name string, t reflect.Type) (string, error) {
	switch {
	case t == quantityType:
		return quantityToken(text)
	case t == intOrStringType && wholeNumber.MatchString(text):
		return integer(text, name, reflect.TypeFor[int32]())
	case t == intOrStringType:
		return string(appendQuoted(nil, text)), nil
	case t.Kind() == reflect.Bool:
		return boolean(text)
	case t.Kind() == reflect.Float32, t.Kind() == reflect.Float64:
		if !jsonNumber.MatchString(text) {
			return "", errors.New("use a number such as 0.5")
		}
		return text, nil
	case reflect.Zero(t).CanInt(), reflect.Zero(t).CanUint():
		return integer(text, name, t)
	}
	return "", fmt.Errorf("a file cannot hold a %s", t)
}

func quantityToken(text string) (string, error) {
	if _, ok := quantity.Parse(text); ok {
		return strconv.Quote(text), nil
	}
	example := "10Gi, 10G or 500m"
	if match := byteSize.FindStringSubmatch(text); match != nil {
		unit := strings.ToUpper(match[2])
		example = match[1] + unit + "i or " + match[1] + strings.Replace(unit, "K", "k", 1)
	}
	return "", errors.New("use a Kubernetes quantity such as " + example)
}

var byteSize = regexp.MustCompile(`^(\d{1,30}(?:\.\d{1,30})?)\s*(?i:([kmgtp])i?b?)$`)

// boolean takes YAML 1.1's words too, as kubectl does.
func boolean(text string) (string, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "y", "on":
		return "true", nil
	case "false", "no", "n", "off":
		return "false", nil
	}
	return "", errors.New("use true or false")
}

func integer(text, name string, t reflect.Type) (string, error) {
	if !wholeNumber.MatchString(text) {
		return "", errors.New("use a whole number in plain digits, such as 3")
	}
	if leadingZero.MatchString(text) {
		octal, err := strconv.ParseInt(text, 8, 64)
		switch isMode := name == "mode" || name == "defaultMode"; {
		case isMode && err != nil:
			return "", errors.New("use an octal file mode such as 0640")
		case isMode:
			text = strconv.FormatInt(octal, 10)
		case err == nil && (octal > 7 || octal < -7):
			return "", fmt.Errorf("drop the leading zero, with which some tools read this as %d", octal)
		}
	}
	low, high := int64(math.MinInt64)>>(64-t.Bits()), int64(math.MaxInt64)>>(64-t.Bits())
	if reflect.Zero(t).CanUint() {
		low, high = 0, high<<1&math.MaxInt64|1
	}
	number, ok := new(big.Rat).SetString(strings.ReplaceAll(text, "_", ""))
	if !ok || !number.IsInt() || !number.Num().IsInt64() || number.Num().Int64() < low || number.Num().Int64() > high {
		return "", fmt.Errorf("use a whole number from %d to %d", low, high)
	}
	return number.Num().String(), nil
}
