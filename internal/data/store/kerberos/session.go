package kerberos

// This file opens a session with one service, and protects its messages as RFC 4121 says.

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/crypto/etype"
	"github.com/jcmturner/gokrb5/v8/gssapi"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/iana/nametype"
	"github.com/jcmturner/gokrb5/v8/spnego"
	"github.com/jcmturner/gokrb5/v8/types"

	"github.com/gevreg/gevreg/internal/base/notice"
	"github.com/gevreg/gevreg/internal/data/store"
)

// Session has a key that only this process and the service know. Wrap and Unwrap may run at once.
type Session struct {
	// Request is the first message to the service, which proves who the user is.
	Request []byte

	cipher         etype.EType
	key            []byte
	sent, received uint64 // the next sequence numbers
	heard          bool   // the service's first number is its own choice
}

func grantor(realm string) types.PrincipalName {
	return types.PrincipalName{NameType: nametype.KRB_NT_SRV_INST, NameString: []string{"krbtgt", realm}}
}

// Open asks the KDC for a ticket to a service, such as nn/host@EXAMPLE.COM. The realm may be left out.
func (t *Ticket) Open(service string) (*Session, error) {
	s, err := t.open(service)
	if err != nil {
		cause := err.Error() // the library nests its causes as text
		if _, verdict, ok := strings.Cut(cause, "KRB Error: "); ok {
			cause = verdict
		} else {
			cause = strings.TrimSpace(cause[strings.LastIndex(cause, ": ")+1:])
		}
		return nil, notice.New(store.Kerberos, "the KDC gave %s no ticket for %s (%s); check the realm in krb5.conf, and the principal in Hadoop's site files", t.Principal, service, cause)
	}
	return s, nil
}

// open makes the exchanges itself, as the library's GetServiceTicket fails in the last sixth of a ticket's life.
func (t *Ticket) open(service string) (*Session, error) {
	name, realm, _ := strings.Cut(service, "@")
	_, host, _ := strings.Cut(name, "/")
	home := t.user.Realm()
	realm = cmp.Or(realm, t.settings.realmOf(host), t.settings.get("libdefaults/default_realm"), home)

	kdc := client.NewWithPassword("", home, "", t.settings.forLibrary())
	kdc.Credentials = t.user
	defer kdc.Destroy()
	granting, key := t.granting, t.key
	if realm != home {
		_, reply, err := kdc.TGSREQGenerateAndExchange(grantor(realm), home, granting, key, false)
		if err != nil {
			return nil, err
		}
		granting, key = reply.Ticket, reply.DecryptedEncPart.Key
	}
	_, reply, err := kdc.TGSREQGenerateAndExchange(types.NewPrincipalName(nametype.KRB_NT_PRINCIPAL, name), realm, granting, key, false)
	if err != nil {
		return nil, err
	}
	key = reply.DecryptedEncPart.Key
	flags := []int{gssapi.ContextFlagInteg, gssapi.ContextFlagConf, gssapi.ContextFlagReplay, gssapi.ContextFlagSequence}
	token, err := spnego.NewKRB5TokenAPREQ(kdc, reply.Ticket, key, flags, nil)
	if err != nil {
		return nil, err
	}
	s := &Session{key: key.KeyValue}
	if s.Request, err = token.Marshal(); err != nil {
		return nil, err
	}
	if err := token.APReq.DecryptAuthenticator(key); err != nil {
		return nil, err
	}
	s.sent = uint64(token.APReq.Authenticator.SeqNumber)
	s.cipher, err = crypto.GetEtype(key.KeyType)
	return s, err
}

// A wrapped message starts with its type, flags, a filler, a count of extra bytes,
// a count by which the rest is rotated, and a sequence number (section 4.2.6.2).
const (
	headerSize  = 16
	fromService = 1
	sealed      = 2
)

var wrapType = []byte{5, 4}

// Wrap signs a message, and encrypts it too if it is secret.
func (s *Session) Wrap(message []byte, secret bool) ([]byte, error) {
	header := binary.BigEndian.AppendUint64(slices.Concat(wrapType, []byte{0, 0xff, 0, 0, 0, 0}), s.sent)
	s.sent++
	if secret {
		header[2] = sealed
		_, body, err := s.cipher.EncryptMessage(s.key, slices.Concat(message, header), keyusage.GSSAPI_INITIATOR_SEAL)
		return slices.Concat(header, body), err
	}
	sum, err := s.cipher.GetChecksumHash(s.key, slices.Concat(message, header), keyusage.GSSAPI_INITIATOR_SEAL)
	binary.BigEndian.PutUint16(header[4:], uint16(len(sum)))
	return slices.Concat(header, message, sum), err
}

var errForged = errors.New("a message does not bear the service's signature")

// Unwrap checks that a message is the service's next, and that it was encrypted if it is secret.
func (s *Session) Unwrap(token []byte, secret bool) ([]byte, error) {
	if len(token) <= headerSize || !bytes.HasPrefix(token, wrapType) || token[2]&fromService == 0 || secret && token[2]&sealed == 0 {
		return nil, errForged
	}
	header, body := slices.Clone(token[:headerSize]), token[headerSize:]
	extra, rotation := int(binary.BigEndian.Uint16(header[4:])), int(binary.BigEndian.Uint16(header[6:]))%len(body)
	body = slices.Concat(body[rotation:], body[:rotation])
	clear(header[6:8])
	number := binary.BigEndian.Uint64(header[8:])
	if s.heard && number != s.received {
		return nil, errForged
	}
	s.heard, s.received = true, number+1

	if header[2]&sealed == 0 {
		clear(header[4:6])
		end := len(body) - extra
		if end < 0 || !s.cipher.VerifyChecksum(s.key, slices.Concat(body[:end], header), body[end:], keyusage.GSSAPI_ACCEPTOR_SEAL) {
			return nil, errForged
		}
		return body[:end], nil
	}
	if len(body) < s.cipher.GetConfounderByteSize()+extra+headerSize+s.cipher.GetHMACBitLength()/8 {
		return nil, errForged
	}
	plain, err := s.cipher.DecryptMessage(s.key, body, keyusage.GSSAPI_ACCEPTOR_SEAL)
	if err != nil || !bytes.HasSuffix(plain, header) {
		return nil, errForged
	}
	return plain[:len(plain)-extra-headerSize], nil
}
