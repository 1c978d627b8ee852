package main

import (
	"errors"
	"flag"
	"fmt"
	"time"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/internal/decode"
	"github.com/podwright/podwright/internal/zone"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

var planCommand = command{
	name:    "plan",
	summary: "print what an operator would do next",
	help: `Usage: podwright plan FILE [--observed FILE] [--state FILE] [--deleting] [--now TIME] [-o text|yaml|json]

Prints the next actions for one cluster, and why. It changes nothing. The exit status is 0
whenever there is a plan, even a blocked one.

Flags:
  --observed FILE       what kubectl get -o yaml or -o json prints. It answers every query, so
                        what it lacks counts as absent. Without it, nothing exists yet
  --state FILE          the output of the last plan in YAML or JSON, or only its state
  --deleting            plan the cluster's teardown
  --now TIME            the present time, such as 2030-01-02T15:04:05Z. Without it,
                        no wait ever becomes Blocked, no check grows stale,
                        and no window opens
  -o, --output FORMAT   text (the default), yaml or json

Examples:
  podwright plan cluster.yaml
  kubectl get -n store -o yaml all,cm,pvc,sa,role,rolebinding,pdb,endpoints,endpointslices,netpol > now.yaml
  podwright plan cluster.yaml --observed now.yaml --state last.json -o json > next.json
`,
	bind: func(flags *flag.FlagSet) action {
		output := outputFlag(flags, "text", "yaml", "json")
		observedFile, stateFile := fileFlag(flags, "observed"), fileFlag(flags, "state")
		deleting := flags.Bool("deleting", false, "")
		var now time.Time
		flags.TextVar(&now, "now", time.Time{}, "")
		return func(in *input, files []string) ([]byte, error) {
			if len(files) > 1 {
				return nil, usageError("name one cluster file")
			}
			documents, loadErr := in.clusters(files)
			state, stateErr := in.state(*stateFile)
			request := podwright.Input{State: state, Deleting: *deleting}
			var queries []plan.Query
			if len(documents) > 0 {
				var err error
				request.Cluster, request.Now = documents[0].Cluster, zone.OfWindow(documents[0].Cluster, now)
				queries, err = podwright.Queries(request)
				loadErr = errors.Join(loadErr, documents[0].Locate(err))
			}
			seen, observedErr := in.observed(*observedFile, queries)
			if err := errors.Join(loadErr, observedErr, stateErr); err != nil {
				return nil, err
			}
			if len(documents) > 1 {
				return nil, documents[1].Locate(errors.New("a plan is for one cluster: move this second one to a file of its own"))
			}
			request.Observed = plan.Observe(queries, seen.objects)
			result, err := next(documents[0], request, seen, *observedFile)
			if err != nil {
				return nil, err
			}
			if *output == "text" {
				return []byte(result.Text()), nil
			}
			return encode(result, *output)
		}
	},
}

// next plans for a document's cluster. observedFile is the name that seen was read from, if any.
func next(document clusterfile.Document, input podwright.Input, seen observed, observedFile string) (podwright.Result, error) {
	var notes []plan.Note
	if observedFile != "" {
		var err error
		if notes, err = seen.checkBelonging(shownName(observedFile), input.Cluster, input.Observed); err != nil {
			return podwright.Result{}, err
		}
	}
	result, err := podwright.Next(input)
	if err != nil {
		return podwright.Result{}, document.Locate(err)
	}
	result.Notes = append(result.Notes, notes...)
	return result, nil
}

// state reads the file of --state, if one is named.
func (in *input) state(name string) (model.State, error) {
	var state model.State
	if name == "" {
		return state, nil
	}
	documents, file, err := in.documents(name)
	if err != nil {
		return state, err
	}
	if len(documents) != 1 {
		return state, fmt.Errorf("%s: the file holds %d documents: give the output of one plan in YAML or JSON, or leave --state out", file.Name, len(documents))
	}
	document := documents[0]
	if inner := document.Child("state"); inner != nil {
		document = inner
	}
	decode.Decode(document, &state)
	return state, document.Err()
}
