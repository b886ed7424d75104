package sasl

// This file is the mechanism GSSAPI of RFC 4752, which uses a Kerberos ticket.

import (
	"slices"

	"github.com/gevreg/gevreg/internal/data/store/kerberos"
)

// Kerberos logs in with a ticket. The server says which service and host it is,
// and principal gives its whole name, or refuses it.
func Kerberos(ticket *kerberos.Ticket, principal func(service, host string) (string, error)) Mechanism {
	return &gssapi{ticket: ticket, principal: principal}
}

type gssapi struct {
	ticket    *kerberos.Ticket
	principal func(service, host string) (string, error)
	session   *kerberos.Session
	accepted  []Protection
	agreed    Protection
}

func (*gssapi) method() string      { return "KERBEROS" }
func (g *gssapi) level() Protection { return g.agreed }

func (g *gssapi) start(o offer, accepted []Protection) ([]byte, error) {
	name, err := g.principal(o.service, o.host)
	if err != nil {
		return nil, err
	}
	if g.session, err = g.ticket.Open(name); err != nil {
		return nil, err
	}
	g.accepted = accepted
	return g.session.Request, nil
}

// answer reads the levels on offer, a bit for each, and then a buffer's size. Only
// the holder of the service's key can have signed them.
func (g *gssapi) answer(reply []byte) ([]byte, error) {
	terms, err := g.session.Unwrap(reply, false)
	if err != nil || len(terms) != 4 {
		return nil, errUnproved
	}
	bit := func(level Protection) byte { return 1 << slices.Index(Levels, level) }
	if g.agreed, err = choose(g.accepted, func(level Protection) bool { return terms[0]&bit(level) != 0 }); err != nil {
		return nil, err
	}
	terms[0] = bit(g.agreed)
	return g.session.Wrap(terms, false)
}

func (g *gssapi) wrap(message []byte) ([]byte, error) {
	return g.session.Wrap(message, g.agreed == Privacy)
}

func (g *gssapi) unwrap(token []byte) ([]byte, error) {
	return g.session.Unwrap(token, g.agreed == Privacy)
}
