package cloud

import (
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/json"

	"tenon/internal/doc"
)

// AssumedKey is the access key that AssumeRole hands out.
const AssumedKey = "ASSUMED"

// serveQuery answers STS, CloudFormation and EC2, which take a form and return XML.
func (s *Server) serveQuery(w http.ResponseWriter, call Call, region, service string) {
	form, _ := url.ParseQuery(call.Body)
	call.Operation = form.Get("Action")
	_, err := s.receive(call)
	var result string
	if err == nil {
		result, err = s.query(service+":"+call.Operation, form, call.AccessKey, region)
	}
	w.Header().Set("Content-Type", "text/xml")
	refused, _ := errors.AsType[refusal](err)
	failure := element("Error", element("Code", strings.TrimSuffix(refused.name, "Exception"))+element("Message", html.EscapeString(refused.message)))
	switch {
	case err != nil && service == "ec2":
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, element("Response", element("Errors", failure)))
	case err != nil:
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, element("ErrorResponse", failure))
	case service == "ec2":
		fmt.Fprint(w, element(call.Operation+"Response", result))
	default:
		fmt.Fprint(w, element(call.Operation+"Response", element(call.Operation+"Result", result)))
	}
}

func element(name, content string) string { return "<" + name + ">" + content + "</" + name + ">" }

func (s *Server) query(action string, form url.Values, accessKey, region string) (string, error) {
	switch action {
	case "sts:GetCallerIdentity":
		return element("Account", Account), nil
	case "sts:AssumeRole":
		return element("Credentials", element("AccessKeyId", AssumedKey)+element("SecretAccessKey", "none")+element("SessionToken", "none")+
			element("Expiration", time.Now().Add(time.Hour).UTC().Format(time.RFC3339))), nil
	case "ec2:DescribeAvailabilityZones":
		zone := func(letter string) string {
			return element("item", element("zoneName", html.EscapeString(region)+letter))
		}
		return element("availabilityZoneInfo", zone("a")+zone("b")+zone("c")), nil
	case "cloudformation:ListExports":
		return element("Exports", element("member", element("Name", "sandbox")+element("Value", "exported"))), nil
	case "cloudformation:DescribeType":
		if accessKey == NoDescribeKey {
			return "", refuse("AccessDenied", "not authorized to perform: %s", action)
		}
		t, err := s.typeOf(form.Get("TypeName"))
		if err != nil {
			return "", err
		}
		schema, err := json.Marshal(t.schema)
		return element("Schema", html.EscapeString(string(schema))), err
	}
	return "", refuse("InvalidAction", "the stand-in does not serve %s", action)
}

// getParameter reads the parameters that were made through Cloud Control.
func (s *Server) getParameter(body []byte) (any, error) {
	var in struct{ Name string }
	if json.Unmarshal(body, &in) != nil || s.resources[key{"AWS::SSM::Parameter", in.Name}] == nil {
		return nil, refuse("ParameterNotFound", "the parameter does not exist")
	}
	model := s.resources[key{"AWS::SSM::Parameter", in.Name}].model
	return doc.Object{"Parameter": doc.Object{"Name": in.Name, "Type": model["Type"], "Value": model["Value"]}}, nil
}
