package sasl

import (
	"errors"
	"strings"
	"testing"
)

// The values are those of the example in section 4 of RFC 2831.
func TestDigestOfTheRFC(t *testing.T) {
	t.Parallel()
	d := &digest{user: "chris", password: "secret", nonce: "OA6MHXh6VqTrRk"}
	first, err := d.start(offer{service: "imap", host: "elwood.innosoft.com",
		challenge: []byte(`realm="elwood.innosoft.com",nonce="OA6MG9tEQGm2hh",qop="auth",algorithm=md5-sess,charset=utf-8`)}, Levels)
	if err != nil || !strings.Contains(string(first), ",response=d388dad90d4bbd760a152321f2143af7,") {
		t.Fatalf("got %s and %v", first, err)
	}
	if _, err := d.answer([]byte("rspauth=0")); err == nil || d.level() != "" {
		t.Error("a wrong proof was taken")
	}
	if _, err := d.answer([]byte("rspauth=ea40f60335c427b5527b84dbabcdfffd")); err != nil || d.level() != Authentication {
		t.Errorf("the proof was refused: %v", err)
	}
}

func TestWeakerProtectionIsRefused(t *testing.T) {
	t.Parallel()
	_, err := Token(nil, nil).start(offer{challenge: []byte(`qop="auth,auth-int"`)}, []Protection{Privacy})
	if mismatch, _ := errors.AsType[Mismatch](err); !strings.Contains(string(mismatch), "offers authentication and integrity") {
		t.Errorf("got %v", err)
	}
}

func TestDamagedOrRepeatedMessagesAreRefused(t *testing.T) {
	t.Parallel()
	for _, level := range []Protection{Integrity, Privacy} {
		for fault, spoil := range map[string]func(first, second []byte) []byte{
			"none":     func(_, second []byte) []byte { return second },
			"repeated": func(first, _ []byte) []byte { return first },
			"cut":      func(_, second []byte) []byte { return second[:5] },
			"altered":  func(_, second []byte) []byte { second[0]++; return second },
		} {
			var d digest // it talks to itself
			if err := errors.Join(d.out.init("key", "one", level), d.in.init("key", "one", level)); err != nil {
				t.Fatal(err)
			}
			first, _ := d.wrap([]byte("first"))
			second, _ := d.wrap([]byte("second"))
			if strings.Contains(string(second), "second") == (level == Privacy) {
				t.Errorf("with %s, the message is %q", level, second)
			}
			_, _ = d.unwrap([]byte(string(first)))
			if got, err := d.unwrap(spoil(first, second)); (err == nil && string(got) == "second") != (fault == "none") || (err == nil) != (fault == "none") {
				t.Errorf("%s, %s: got %q and %v", level, fault, got, err)
			}
		}
	}
}
