// Package sasl logs in to a NameNode, with a Kerberos ticket or a delegation token, and
// protects the calls that follow. The client library then uses the connection as if
// the cluster had no security. Its own login protects only the NameNode's replies,
// and with a token it protects nothing.
package sasl

// This file negotiates, and wraps the connection.

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
)

// Protection is a value of hadoop.rpc.protection.
type Protection string

// Each level includes the one before.
const (
	Authentication Protection = "authentication"
	Integrity      Protection = "integrity" // messages are signed
	Privacy        Protection = "privacy"   // and encrypted
)

// Levels lists them from the weakest.
var Levels = []Protection{Authentication, Integrity, Privacy}

// Mechanism is one login, by Kerberos or by a token.
type Mechanism interface {
	// method is Hadoop's name for it.
	method() string
	// start returns the first message. The level of protection must be one of accepted.
	start(o offer, accepted []Protection) ([]byte, error)
	// answer checks the server's reply, and returns the next message if there is one.
	answer(reply []byte) ([]byte, error)
	// level is empty until the server has proved who it is.
	level() Protection
	wrap(message []byte) ([]byte, error)
	unwrap(token []byte) ([]byte, error)
}

// Mismatch is a disagreement between the site files and the server.
type Mismatch string

func (m Mismatch) Error() string { return string(m) }

// choose returns the first of accepted that the server offers.
func choose(accepted []Protection, offered func(Protection) bool) (Protection, error) {
	if i := slices.IndexFunc(accepted, offered); i >= 0 {
		return accepted[i], nil
	}
	var names []string
	for _, level := range Levels {
		if offered(level) {
			names = append(names, string(level))
		}
	}
	return "", Mismatch(fmt.Sprintf("it offers %s, which hadoop.rpc.protection does not list", strings.Join(names, " and ")))
}

// greeting opens a connection: the protocol's name and version, a class of service, and the choice of SASL.
const greeting = "hrpc\x09\x00\xdf"

func open(raw net.Conn) (packet, error) {
	if _, err := raw.Write([]byte(greeting)); err != nil {
		return packet{}, err
	}
	return exchange(raw, packet{state: negotiate})
}

// Required reports whether a server says that it takes Kerberos. It uses up the connection.
func Required(raw net.Conn) bool {
	reply, _ := open(raw) // a failure offers nothing
	return slices.ContainsFunc(reply.offers, func(o offer) bool { return o.method == new(gssapi).method() })
}

// Login returns a connection that drops the greeting of whoever writes to it next.
func Login(raw net.Conn, m Mechanism, accepted []Protection) (net.Conn, error) {
	reply, err := open(raw)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(reply.offers, func(o offer) bool { return o.method == m.method() })
	if i < 0 {
		return nil, Mismatch("it does not use Kerberos, though hadoop.security.authentication says so")
	}
	next := packet{state: initiate, offers: reply.offers[i : i+1]}
	if next.token, err = m.start(reply.offers[i], accepted); err != nil {
		return nil, err
	}
	for ; reply.state != success; next.state, next.offers = response, nil {
		if reply, err = exchange(raw, next); err != nil {
			return nil, err
		}
		if m.level() == "" {
			next.token, err = m.answer(reply.token)
		} else if reply.state != success {
			err = errGarbled
		}
		if err != nil {
			return nil, err
		}
	}
	if m.level() == "" {
		return nil, errUnproved
	}
	return &conn{Conn: raw, mechanism: m, toDrop: len(greeting)}, nil
}

var errUnproved = errors.New("it did not prove that it is the NameNode")

func exchange(raw net.Conn, p packet) (packet, error) {
	if err := writePacket(raw, p); err != nil {
		return packet{}, err
	}
	return readPacket(raw)
}

// conn carries a stream of calls, in wrapped packets if the level asks for that.
type conn struct {
	net.Conn
	mechanism Mechanism
	toDrop    int
	unread    []byte
}

// largestWrap leaves room for a signature in the 64 KiB that Java's SASL accepts.
const largestWrap = 60 << 10

func (c *conn) Write(p []byte) (int, error) {
	dropped := min(c.toDrop, len(p))
	c.toDrop -= dropped
	if c.mechanism.level() == Authentication {
		n, err := c.Conn.Write(p[dropped:])
		return dropped + n, err
	}
	for piece := range slices.Chunk(p[dropped:], largestWrap) {
		token, err := c.mechanism.wrap(piece)
		if err == nil {
			err = writePacket(c.Conn, packet{state: wrapped, token: token})
		}
		if err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

func (c *conn) Read(p []byte) (int, error) {
	if c.mechanism.level() == Authentication {
		return c.Conn.Read(p)
	}
	for len(c.unread) == 0 {
		reply, err := readPacket(c.Conn)
		if err == nil {
			c.unread, err = c.mechanism.unwrap(reply.token)
		}
		if err != nil {
			return 0, err
		}
	}
	n := copy(p, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}
