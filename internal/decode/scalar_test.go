package decode

import "testing"

func TestTextStaysAsTyped(t *testing.T) {
	for _, text := range []string{
		"on", "off", "yes", "No", "y", "n", "True", "1.10", "010", "0x1F", "1e3", "1_000", "+1", ".inf", ".NaN", "12:30:45",
		"2030-03-04", "2030-03-04 14:06:07.250+09", "123456789012345678901234567890", "<<", "=",
	} {
		wantValues(t, []readCase{
			{"a field", "text: " + text, `{"text":"` + text + `"}`},
			{"a map's value", "labels:\n  k: " + text, `{"labels":{"k":"` + text + `"}}`},
			{"a list's item", "args:\n- " + text, `{"args":["` + text + `"]}`},
		})
	}
	wantValues(t, []readCase{
		{"keys too", "labels: {on: a, 1.10: b, null: c, '<<': d}", `{"labels":{"1.10":"b","<<":"d","null":"c","on":"a"}}`},
		{"awkward characters", `text: "a\"'$(b)%s\\\n\t\0é😀"`, `{"text":"a\"'$(b)%s\\\n\t\u0000é😀"}`},
		{"a quoted null is text", `labels: {a: "null", b: ""}`, `{"labels":{"a":"null","b":""}}`},
		{"null leaves a field out", "text: null\nsize: ~\nlabels:", `{}`},
	})
}

func TestScalarsFitTheirFields(t *testing.T) {
	wantValues(t, []readCase{
		{"a quoted number", `members: "3"`, `{"members":3}`},
		{"a float that is whole", `members: 3.0`, `{"members":3}`},
		{"as Helm prints a million", `members: 1e+06`, `{"members":1000000}`},
		{"grouped digits", `members: 1_000`, `{"members":1000}`},
		{"a leading zero with one reading", `members: 03`, `{"members":3}`},
		{"a leading zero that cannot be octal", `members: 09`, `{"members":9}`},
		{"a mode is octal, as in kubectl", `mode: 0640`, `{"mode":416}`},
		{"and in YAML 1.2", `mode: 0o640`, `{"mode":416}`},
		{"a float", `ratio: "0.5"`, `{"ratio":0.5}`},
		{"a YAML 1.1 boolean", `flag: Yes`, `{"flag":true}`},
		{"a quoted boolean", `flag: "false"`, `{"flag":false}`},
		{"a bare quantity", `size: 0.5`, `{"size":"500m"}`},
		{"a quantity keeps digits that a float would lose", `size: 9007199254740993`, `{"size":"9007199254740993"}`},
		{"a port's number", `port: "8080"`, `{"port":8080}`},
		{"a port's name", `port: on`, `{"port":"on"}`},
		{"a percentage", `port: 25%`, `{"port":"25%"}`},
		{"a time", `time: 2030-03-04T05:06:07Z`, `{"time":"2030-03-04T05:06:07Z"}`},
		{"without a type, YAML 1.2 decides", `raw: [1.10, on, true, 2030-03-04, 010, "1", null]`, `{"raw":[1.10,"on",true,"2030-03-04","010","1",null]}`},
	})
}

func TestScalarsThatAreWrongOrAmbiguous(t *testing.T) {
	wantFault(t, []readCase{
		{"a disk's unit", "\nsize: 10GB", `f:2: size: Invalid value: "10GB": use a Kubernetes quantity such as 10Gi or 10G`},
		{"a unit with a space", "size: 512 kib", `f:1: size…512Ki or 512k`},
		{"a unit alone", "size: Gi", `f:1: size…quantity`},
		{"an exponent that would hang", "size: 1e999999999", `f:1: size…quantity`},
		{"the same in a number", "members: 1e999999999", `f:1: members…whole number`},
		{"octal or decimal", "members: 010", `f:1: members…drop the leading zero`},
		{"one or a thousand", "members: 1.000", `f:1: members…whole number`},
		{"a fraction", "members: 2.5", `f:1: members…whole number`},
		{"too large", "members: 2147483648", `f:1: members…from -2147483648 to 2147483647`},
		{"negative", "small: -1", `f:1: small…from 0 to 255`},
		{"no octal digit", "mode: 0680", `f:1: mode…octal`},
		{"no boolean", "flag: maybe", `f:1: flag…true or false`},
		{"no time", "time: noon", `f:1: time…Time`},
	})
}
