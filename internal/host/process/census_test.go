package process

import (
	"errors"
	"net"
	"os"
	"testing"
	"time"
)

// census tells which test programs are alive. Each holds a connection to it, which the system
// closes when the program dies. That works on every OS, and is not fooled by a zombie.
type census struct {
	listener *net.TCPListener
	members  []net.Conn
}

var lifeline net.Conn // kept from the garbage collector

func checkIn() {
	if address := os.Getenv(addressKey); address != "" {
		lifeline, _ = net.Dial("tcp", address)
	}
}

func newCensus(t *testing.T) *census {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return &census{listener: listener}
}

func (c *census) env() string { return addressKey + "=" + c.listener.Addr().String() }

// await waits until n more programs have started.
func (c *census) await(t *testing.T, n int) {
	t.Helper()
	_ = c.listener.SetDeadline(time.Now().Add(20 * time.Second))
	for range n {
		conn, err := c.listener.Accept()
		if err != nil {
			t.Fatalf("a program did not start: %v", err)
		}
		c.members = append(c.members, conn)
	}
}

func (c *census) wantAllDead(t *testing.T) {
	t.Helper()
	for i, conn := range c.members {
		_ = conn.SetDeadline(time.Now().Add(10 * time.Second))
		if _, err := conn.Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("program %d of %d is still alive", i+1, len(c.members))
		}
		_ = conn.Close()
	}
}
