package sasl

// This file is the mechanism DIGEST-MD5 of RFC 2831, with which Hadoop checks a token.

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/rand"
	"crypto/rc4" // the mechanism's other ciphers are kinds of DES
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Token logs in with a delegation token.
func Token(identifier, password []byte) Mechanism {
	return &digest{user: base64.StdEncoding.EncodeToString(identifier), password: base64.StdEncoding.EncodeToString(password), nonce: rand.Text()}
}

type digest struct {
	user, password, nonce string
	proof                 string // what the server must reply
	chosen, agreed        Protection
	out, in               direction
}

func (*digest) method() string      { return "TOKEN" }
func (d *digest) level() Protection { return d.agreed }

var (
	qualities = map[Protection]string{Authentication: "auth", Integrity: "auth-int", Privacy: "auth-conf"}
	directive = regexp.MustCompile(`([\w-]+)=(?:"([^"]*)"|([^,]*))`)
)

func hash(parts ...string) string {
	sum := md5.Sum([]byte(strings.Join(parts, ":")))
	return string(sum[:])
}

func (d *digest) start(o offer, accepted []Protection) (first []byte, err error) {
	said := map[string]string{"qop": "auth"}
	for _, found := range directive.FindAllStringSubmatch(string(o.challenge), -1) {
		said[found[1]] = found[2] + found[3]
	}
	lists := func(name, item string) bool { return slices.Contains(strings.Split(said[name], ","), item) }
	if d.chosen, err = choose(accepted, func(level Protection) bool { return lists("qop", qualities[level]) }); err != nil {
		return nil, err
	}
	const count = "00000001"
	uri, quality := o.service+"/"+o.host, qualities[d.chosen]
	secret := hash(hash(d.user, said["realm"], d.password), said["nonce"], d.nonce)
	sign := func(verb string) string { // section 2.1.2.1
		request := []string{verb, uri}
		if d.chosen != Authentication {
			request = append(request, strings.Repeat("0", 32))
		}
		return fmt.Sprintf("%x", hash(fmt.Sprintf("%x:%s:%s:%s:%s:%x", secret, said["nonce"], count, d.nonce, quality, hash(request...))))
	}
	d.proof = "rspauth=" + sign("")
	first = fmt.Appendf(nil, `charset=utf-8,username="%s",realm="%s",nonce="%s",nc=%s,cnonce="%s",digest-uri="%s",response=%s,qop=%s`,
		d.user, said["realm"], said["nonce"], count, d.nonce, uri, sign("AUTHENTICATE"), quality)
	if d.chosen == Privacy {
		if !lists("cipher", "rc4") {
			return nil, Mismatch("it encrypts for a token with " + said["cipher"] + ", and gevreg only with rc4")
		}
		first = append(first, ",cipher=rc4"...)
	}
	return first, errors.Join(d.out.init(secret, "client-to-server", d.chosen), d.in.init(secret, "server-to-client", d.chosen))
}

func (d *digest) answer(reply []byte) ([]byte, error) {
	if !hmac.Equal(reply, []byte(d.proof)) {
		return nil, errUnproved
	}
	d.agreed = d.chosen
	return nil, nil
}

// direction has the keys for one side's messages (sections 2.3 and 2.4).
type direction struct {
	signingKey []byte
	cipher     *rc4.Cipher // nil unless they are encrypted
	count      uint32
}

func (d *direction) init(secret, name string, level Protection) (err error) {
	d.signingKey = []byte(hash(secret + "Digest session key to " + name + " signing key magic constant"))
	if level == Privacy {
		d.cipher, err = rc4.NewCipher([]byte(hash(secret + "Digest H(A1) to " + name + " sealing key magic constant")))
	}
	return err
}

// A message is followed by its signature, and then by a trailer that is never encrypted.
const signatureSize, trailerSize = 10, 6

// next returns what follows the next message.
func (d *direction) next(message []byte) []byte {
	number := binary.BigEndian.AppendUint32(nil, d.count)
	d.count++
	mac := hmac.New(md5.New, d.signingKey)
	mac.Write(number)
	mac.Write(message)
	return slices.Concat(mac.Sum(nil)[:signatureSize], []byte{0, 1}, number)
}

// crypt encrypts or decrypts a token in place.
func (d *direction) crypt(token []byte) {
	if body := token[:len(token)-trailerSize]; d.cipher != nil {
		d.cipher.XORKeyStream(body, body)
	}
}

func (d *digest) wrap(message []byte) ([]byte, error) {
	token := slices.Concat(message, d.out.next(message))
	d.out.crypt(token)
	return token, nil
}

func (d *digest) unwrap(token []byte) ([]byte, error) {
	end := len(token) - signatureSize - trailerSize
	if end < 0 {
		return nil, errGarbled
	}
	if d.in.crypt(token); !hmac.Equal(token[end:], d.in.next(token[:end])) {
		return nil, errors.New("a message does not bear the NameNode's signature")
	}
	return token[:end], nil
}
