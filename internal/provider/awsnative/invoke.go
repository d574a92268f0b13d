package awsnative

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"net/netip"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"tenon/internal/aws/cloudcontrol"
	"tenon/internal/aws/schema"
	"tenon/internal/doc"
	"tenon/internal/provider/wire"
)

// Invoke implements the protocol.
func (p *Provider) Invoke(ctx context.Context, req *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
	args, err := wire.Decode(req.GetArgs())
	if err != nil {
		return nil, err
	}
	if p.client == nil {
		return nil, errors.New("the provider has not been configured")
	}
	object, err := p.invoke(ctx, req.GetTok(), args.Object)
	if err != nil {
		return nil, errors.New(wire.NewRedactor(args).Redact(req.GetTok() + ": " + err.Error()))
	}
	result := wire.Document{Object: object}
	for key := range object { // what a secret finds is secret
		if len(args.Secrets) > 0 {
			result.Secrets = append(result.Secrets, doc.Keys(key))
		}
	}
	return &pulumirpc.InvokeResponse{Return: result.Encode()}, nil
}

func (p *Provider) invoke(ctx context.Context, token string, args doc.Object) (doc.Object, error) {
	region, name := p.settings.aws.Region, doc.String(args, "name")
	switch strings.TrimPrefix(token, "aws-native:index:") {
	case "getRegion":
		return doc.Object{"region": region}, nil
	case "getPartition":
		partition, domain, err := cloudcontrol.Partition(region)
		return doc.Object{"partition": partition, "dnsSuffix": domain}, err
	case "getUrlSuffix":
		_, domain, err := cloudcontrol.Partition(region)
		return doc.Object{"urlSuffix": domain}, err
	case "getAccountId":
		account, err := p.client.Account(ctx)
		return doc.Object{"accountId": account}, err
	case "getAzs":
		zones, err := p.client.Zones(ctx, cmp.Or(doc.String(args, "region"), region))
		return doc.Object{"azs": asList(zones)}, err
	case "getSsmParameterString":
		value, err := p.client.Parameter(ctx, name, "String")
		return doc.Object{"value": value}, err
	case "getSsmParameterList":
		value, err := p.client.Parameter(ctx, name, "StringList")
		return doc.Object{"value": asList(strings.Split(value, ","))}, err
	case "importValue":
		value, err := p.client.Export(ctx, name)
		return doc.Object{"value": value}, err
	case "cidr":
		blocks, err := subnets(doc.String(args, "ipBlock"), doc.Int(args, "count"), doc.Int(args, "cidrBits"))
		return doc.Object{"subnets": asList(blocks)}, err
	}
	return p.get(ctx, token, args)
}

func asList(texts []string) []any {
	list := make([]any, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	return list
}

// get is each type's getter, which takes the properties of its identifier.
func (p *Provider) get(ctx context.Context, token string, args doc.Object) (doc.Object, error) {
	c := &call{Provider: p, typeName: schema.TypeName(strings.Replace(token, ":get", ":", 1)), log: p.Engine.Log("", wire.Redactor{})}
	if c.typeName == "" || !strings.Contains(token, ":get") {
		return nil, errors.New("there is no such function")
	}
	if err := c.load(ctx, sufficient); err != nil {
		return nil, err
	}
	id, err := identifier(c.kind.schema(), args)
	if err != nil { // AWS has given some types another identifier since the table was made
		if err = c.load(ctx, recent); err == nil {
			id, err = identifier(c.kind.schema(), args)
		}
	}
	if err != nil {
		return nil, err
	}
	live, err := c.resources().Get(ctx, id)
	if err != nil || live == nil {
		return nil, cmp.Or(err, fmt.Errorf("%s %s does not exist", c.typeName, id))
	}
	if err := c.loadFor(ctx, live); err != nil {
		return nil, err
	}
	result := c.kind.asOutputs(live)
	if live["Id"] != nil { // a function's result has no ID of Pulumi's to make room for
		result["id"] = result["awsId"]
		delete(result, "awsId")
	}
	return result, nil
}

func identifier(t *schema.Type, args doc.Object) (string, error) {
	var parts []string
	for _, pointer := range t.Identifier {
		argument := schema.PropertyName(pointer[len(pointer)-1])
		if args[argument] == nil {
			return "", fmt.Errorf("argument %s is required", argument)
		}
		parts = append(parts, fmt.Sprint(args[argument]))
	}
	return strings.Join(parts, "|"), nil
}

// subnets returns the first count blocks of an address range, each with the given number of host bits.
func subnets(block string, count, hostBits int64) ([]string, error) {
	prefix, err := netip.ParsePrefix(block)
	if err != nil {
		return nil, fmt.Errorf("ipBlock %q is not a range such as 10.0.0.0/16", block)
	}
	width := int64(prefix.Addr().BitLen())
	spare := width - int64(prefix.Bits()) - hostBits
	if count < 1 || count > 256 || hostBits < 0 || spare < 0 || spare < 8 && count > 1<<spare {
		return nil, fmt.Errorf("%d blocks (count, 1 to 256) of %d host bits (cidrBits) do not fit in %s", count, hostBits, block)
	}
	next, step := new(big.Int).SetBytes(prefix.Masked().Addr().AsSlice()), new(big.Int).Lsh(big.NewInt(1), uint(hostBits))
	blocks := make([]string, count)
	for i := range blocks {
		address, _ := netip.AddrFromSlice(next.FillBytes(make([]byte, width/8)))
		blocks[i] = netip.PrefixFrom(address, int(width-hostBits)).String()
		next.Add(next, step)
	}
	return blocks, nil
}
