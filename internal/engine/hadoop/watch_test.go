package hadoop

import (
	"net"
	"testing"
)

func TestOnlyALiveMasterAnswers(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().String()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			_ = conn.Close()
		}
	}()
	live, frozen := answers(address), answers(address)
	_ = listener.Close()
	if dead := answers(address); !live || frozen || dead {
		t.Errorf("live: %v, frozen: %v, dead: %v", live, frozen, dead)
	}
}
