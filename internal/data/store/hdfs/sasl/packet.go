package sasl

// This file reads and writes the SASL packets of Hadoop's RPC, which RpcHeader.proto defines.

import (
	"encoding/binary"
	"errors"
	"io"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// state is the kind of a packet.
type state uint64

const (
	success state = iota
	negotiate
	initiate
	challenge
	response
	wrapped
)

// packet is an RpcSaslProto.
type packet struct {
	state  state
	token  []byte
	offers []offer
}

// offer is a SaslAuth: one way in which the server lets clients log in.
type offer struct {
	method, mechanism, service, host string
	challenge                        []byte
}

// Exception is the server's refusal.
type Exception struct{ Class, Message string }

func (e *Exception) Error() string {
	line, _, _ := strings.Cut(e.Message, "\n")
	return line
}

func appendNumber(b []byte, field protowire.Number, value uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(b, field, protowire.VarintType), value)
}

func appendBytes(b []byte, field protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(b, field, protowire.BytesType), value)
}

func writePacket(w io.Writer, p packet) error {
	const protobufKind, saslCall = 2, -33
	header := appendNumber(nil, 1, protobufKind)
	header = appendNumber(header, 2, 0) // the final packet of its call
	header = appendNumber(header, 3, protowire.EncodeZigZag(saslCall))
	header = appendBytes(header, 4, nil) // no client's id

	body := appendNumber(nil, 2, uint64(p.state))
	if p.token != nil {
		body = appendBytes(body, 3, p.token)
	}
	for _, o := range p.offers {
		var chosen []byte
		for i, text := range []string{o.method, o.mechanism, o.service, o.host} {
			chosen = appendBytes(chosen, protowire.Number(i+1), []byte(text))
		}
		body = appendBytes(body, 4, chosen)
	}
	both := protowire.AppendBytes(protowire.AppendBytes(nil, header), body)
	_, err := w.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(both))), both...))
	return err
}

// largestPacket is the default of ipc.maximum.response.length.
const largestPacket = 128 << 20

var errGarbled = errors.New("its reply is not in Hadoop's protocol")

func readPacket(r io.Reader) (p packet, err error) {
	var size uint32
	if err := binary.Read(r, binary.BigEndian, &size); err != nil {
		return p, err
	}
	if size > largestPacket {
		return p, errGarbled
	}
	both := make([]byte, size)
	if _, err := io.ReadFull(r, both); err != nil {
		return p, err
	}
	header, both, err := nextMessage(both)
	if err != nil {
		return p, err
	}
	if header.numbers[2] != 0 { // the status
		return p, &Exception{Class: string(header.first(4)), Message: string(header.first(5))}
	}
	body, _, err := nextMessage(both)
	if err != nil {
		return p, err
	}
	p = packet{state: state(body.numbers[2]), token: body.first(3)}
	for _, encoded := range body.bytes[4] {
		o, err := decode(encoded)
		if err != nil {
			return p, err
		}
		p.offers = append(p.offers, offer{string(o.first(1)), string(o.first(2)), string(o.first(3)), string(o.first(4)), o.first(5)})
	}
	return p, nil
}

// message holds a protocol buffer's fields by their numbers.
type message struct {
	numbers map[protowire.Number]uint64
	bytes   map[protowire.Number][][]byte
}

func (m message) first(field protowire.Number) []byte {
	if len(m.bytes[field]) == 0 {
		return nil
	}
	return m.bytes[field][0]
}

// nextMessage takes one that is led by its length.
func nextMessage(b []byte) (m message, rest []byte, err error) {
	encoded, n := protowire.ConsumeBytes(b)
	if n < 0 {
		return m, nil, errGarbled
	}
	m, err = decode(encoded)
	return m, b[n:], err
}

func decode(b []byte) (message, error) {
	m := message{map[protowire.Number]uint64{}, map[protowire.Number][][]byte{}}
	for len(b) > 0 {
		field, kind, size := protowire.ConsumeField(b)
		if size < 0 {
			return m, errGarbled
		}
		_, _, tagSize := protowire.ConsumeTag(b)
		switch value := b[tagSize:size]; kind {
		case protowire.VarintType:
			m.numbers[field], _ = protowire.ConsumeVarint(value)
		case protowire.BytesType:
			content, _ := protowire.ConsumeBytes(value)
			m.bytes[field] = append(m.bytes[field], content)
		}
		b = b[size:]
	}
	return m, nil
}
