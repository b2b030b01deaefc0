package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// variable names the browser, in place of the search.
const variable = "REPLAY_BROWSER"

const install = "install Chromium or Chrome (Debian: apt install chromium; macOS: brew install --cask google-chrome; " +
	"Windows: winget install Google.Chrome), or set " + variable + " to the path of one"

// Find returns the path of the browser.
func Find() (string, error) {
	if name := os.Getenv(variable); name != "" {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", fmt.Errorf("%s is %q, which is no browser that can be run; %s", variable, name, install)
		}
		return path, nil
	}
	for _, name := range candidates() {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("a page needs a browser, and there is none on PATH; " + install)
}

// candidates adds the places of installers that leave PATH alone.
func candidates() []string {
	names := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chrome-headless-shell"}
	switch runtime.GOOS {
	case "darwin":
		for _, app := range []string{"Chromium", "Google Chrome"} {
			names = append(names, "/Applications/"+app+".app/Contents/MacOS/"+app)
		}
	case "windows":
		for _, folder := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
			if dir := os.Getenv(folder); dir != "" {
				names = append(names, filepath.Join(dir, `Google\Chrome\Application\chrome.exe`))
			}
		}
	}
	return names
}
