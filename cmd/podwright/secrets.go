package main

import (
	"errors"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/clusterfile"
)

var secretsCommand = command{
	name:    "secrets",
	summary: "list the Secrets that clusters need, with commands that create them",
	help: `Usage: podwright secrets FILE... [-o text|yaml|json]

Lists the Secrets that must exist before the clusters can start. The text is a shell script of
kubectl commands, which draws new passwords as it runs and reads other keys from files. For
tls: {} it makes a certificate with openssl. It never changes a Secret that exists.

Flags:
  -o, --output FORMAT   text (the default), yaml or json

Examples:
  podwright secrets cluster.yaml
  podwright secrets cluster.yaml | sh
  podwright secrets cluster.yaml -o json | jq -r '.[].name'
`,
	bind: func(flags *flag.FlagSet) action {
		output := outputFlag(flags, "text", "yaml", "json")
		return func(in *input, files []string) ([]byte, error) {
			documents, err := in.clusters(files)
			if err != nil {
				return nil, err
			}
			secrets, err := neededSecrets(documents)
			if err != nil {
				return nil, err
			}
			if *output == "text" {
				return secretScript(secrets), nil
			}
			return encode(secrets, *output)
		}
	},
}

// secret is a Secret that one or more clusters need.
type secret struct {
	Namespace string `json:"namespace"`
	podwright.Secret
	Clusters []string `json:"clusters"`
}

// neededSecrets lists a Secret that clusters share once, with the keys of all of them.
func neededSecrets(documents []clusterfile.Document) ([]*secret, error) {
	all := []*secret{}
	byName := map[[2]string]*secret{}
	var errs []error
	for _, document := range documents {
		cluster, namespace := document.Cluster, namespaceOf(document.Cluster)
		needs, err := podwright.Secrets(cluster)
		errs = append(errs, document.Locate(err))
		for _, need := range needs {
			errs = append(errs, document.Locate(checkNames(need)))
			s := byName[[2]string{namespace, need.Name}]
			if s == nil {
				s = &secret{Namespace: namespace, Secret: need}
				byName[[2]string{namespace, need.Name}], all = s, append(all, s)
			}
			s.Keys = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Keys, need.Keys))))
			s.Generated = s.Generated && need.Generated
			s.Clusters = append(s.Clusters, cluster.Name)
		}
	}
	return all, errors.Join(errs...)
}

// checkNames refuses what only an overlay can write. Quoting keeps it from the shell, but kubectl would
// take a name for a flag, and a key for the path of a file to read.
func checkNames(need podwright.Secret) error {
	overlays := field.NewPath("spec", "overlays")
	if len(validation.IsDNS1123Subdomain(need.Name)) > 0 {
		return field.Invalid(overlays, need.Name, "no Secret can have this name: use lower-case letters, digits, hyphens and dots")
	}
	for _, key := range need.Keys {
		if len(validation.IsConfigMapKey(key)) > 0 {
			return field.Invalid(overlays, key, "no Secret can have this key: use letters, digits and -_.")
		}
	}
	return nil
}

// randomPassword needs only POSIX tools: a missing openssl would leave the password empty.
const randomPassword = `$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')`

// certificateScript takes the extension with the names, and the command that creates the Secret. It brings its own
// configuration, since the system's differs between OpenSSL and LibreSSL, and keeps the keys in a folder that only it can read.
const certificateScript = `a certificate for ten years, and its authority, whose key is not kept. Nothing renews them.
(
  dir=$(mktemp -d) && trap 'rm -rf "$dir"' EXIT &&
  printf '%%s\n' '[req]' distinguished_name=name '[name]' \
    '[authority]' basicConstraints=critical,CA:TRUE keyUsage=critical,keyCertSign subjectKeyIdentifier=hash \
    '[server]' extendedKeyUsage=serverAuth,clientAuth authorityKeyIdentifier=keyid \
    %s >"$dir/config" &&
  openssl ecparam -name prime256v1 -genkey -noout -out "$dir/ca.key" &&
  openssl ecparam -name prime256v1 -genkey -noout -out "$dir/tls.key" &&
  openssl req -x509 -config "$dir/config" -extensions authority -subj /CN=authority -days 3650 -key "$dir/ca.key" -out "$dir/ca.crt" &&
  openssl req -new -config "$dir/config" -subj /CN=server -key "$dir/tls.key" |
    openssl x509 -req -extfile "$dir/config" -extensions server -days 3650 -CA "$dir/ca.crt" -CAkey "$dir/ca.key" -CAserial "$dir/serial" -CAcreateserial -out "$dir/tls.crt" &&
  %s --from-file="$dir/ca.crt" --from-file="$dir/tls.crt" --from-file="$dir/tls.key"
)
`

func secretScript(secrets []*secret) []byte {
	if len(secrets) == 0 {
		return []byte("# No Secrets are needed.\n")
	}
	var out []byte
	for i, s := range secrets {
		if i > 0 {
			out = append(out, '\n')
		}
		create := fmt.Sprintf("kubectl --namespace %s create secret generic %s", shellWord(s.Namespace), shellWord(s.Name))
		out = fmt.Appendf(out, "# For %s: ", strings.ReplaceAll(strings.Join(s.Clusters, ", "), "\n", " "))
		switch {
		case len(s.DNSNames) > 0:
			out = fmt.Appendf(out, certificateScript, shellWord("subjectAltName=DNS:"+strings.Join(s.DNSNames, ",DNS:")), create)
		case len(s.Keys) == 0:
			out = fmt.Appendf(out, "each file in the directory becomes a key.\n%s --from-file=%s\n", create, shellWord(s.Name+"/"))
		case s.Generated:
			// On standard input, the passwords stay out of the list of processes. printf is part of the shell.
			out = fmt.Appendf(out, "new passwords. For data from a backup or from kept PVCs, clients know only the old ones.\nprintf '%%s=%%s\\n'")
			for _, key := range s.Keys {
				out = fmt.Appendf(out, " \\\n  %s \"%s\"", shellWord(key), randomPassword)
			}
			out = fmt.Appendf(out, " |\n  %s --from-env-file=/dev/stdin\n", create)
		default:
			out = fmt.Appendf(out, "put each value in its file first; a key or password must not end in a newline.\n%s", create)
			for _, key := range s.Keys {
				out = fmt.Appendf(out, " \\\n  --from-file=%s", shellWord(key+"="+s.Name+"/"+key))
			}
			out = append(out, '\n')
		}
	}
	return out
}

var plainWord = regexp.MustCompile(`^[-./=\w]+$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
