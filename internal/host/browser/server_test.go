package browser

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestServerGivesOutOnlyItsFolder(t *testing.T) {
	above := t.TempDir()
	dir := filepath.Join(above, "game")
	err := errors.Join(
		os.MkdirAll(filepath.Join(dir, "art"), 0o700),
		os.WriteFile(filepath.Join(above, "secret.txt"), []byte("secret"), 0o600),
		os.WriteFile(filepath.Join(dir, "index.html"), []byte("game"), 0o600),
		os.WriteFile(filepath.Join(dir, "art", "a b.txt"), []byte("art"), 0o600),
	)
	if err != nil {
		t.Fatal(err)
	}
	served := map[string]string{"/": "game", "/index.html?level=2": "game", "/art/a%20b.txt": "art"}
	refused := []string{"/../secret.txt", "/%2e%2e/secret.txt", "/art/..%2f..%2fsecret.txt", `/..%5csecret.txt`, "/" + filepath.ToSlash(above) + "/secret.txt", "/art/"}
	if errors.Join(os.Symlink("..", filepath.Join(dir, "up")), os.Symlink("index.html", filepath.Join(dir, "link.html"))) == nil {
		served["/link.html"], refused = "game", append(refused, "/up/secret.txt")
	}
	s, err := serve(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.close() })
	if !strings.HasPrefix(s.url.Host, "127.0.0.1:") {
		t.Fatalf("it listens on %s", s.url.Host)
	}

	// The request is written by hand, since a client would tidy its path.
	get := func(target, host string) (int, string) {
		conn, err := net.Dial("tcp", s.url.Host)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = conn.Close() }()
		_, _ = fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: %s\r\n\r\n", target, host)
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		return response.StatusCode, string(body)
	}
	for target, want := range served {
		if status, body := get(target, s.url.Host); status != http.StatusOK || body != want {
			t.Errorf("%s: %d %q, want %q", target, status, body, want)
		}
	}
	for _, target := range refused {
		if status, body := get(target, s.url.Host); status != http.StatusNotFound {
			t.Errorf("%s: %d %q", target, status, body)
		}
	}
	if status, _ := get("/", "other.test"); status != http.StatusMisdirectedRequest {
		t.Errorf("under another name: %d", status)
	}
}
