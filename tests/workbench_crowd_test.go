package tests

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/boardd/boardd/actors/workbench"
	"github.com/boardd/boardd/internal/lessons"
	"github.com/boardd/boardd/internal/testkit"
)

// askWorkbench returns once the request is sent. The channel gets the answer's status and its beginning.
func (s *server) askWorkbench(route string, asked map[string]any) <-chan string {
	sent, answer := make(chan struct{}), make(chan string, 1)
	markSent := sync.OnceFunc(func() { close(sent) })
	ctx := httptrace.WithClientTrace(s.t.Context(), &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { markSent() }})
	body := bytes.NewReader(must(json.Marshal(asked))(s.t))
	request := must(http.NewRequestWithContext(ctx, http.MethodPost, s.url+"/workbench/"+route, body))(s.t)
	go func() {
		defer markSent()
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			answer <- err.Error()
			return
		}
		defer func() { _ = response.Body.Close() }()
		text, _ := io.ReadAll(io.LimitReader(response.Body, 200)) // The caller looks at what has come.
		answer <- response.Status + ": " + string(text)
		<-ctx.Done() // The rest stays unread, as with a slow client.
	}()
	<-sent
	return answer
}

func TestShortWorkIsAnsweredBeforeLongSearches(t *testing.T) {
	t.Parallel()
	s := serve(t)
	var long []<-chan string
	for _, scene := range []string{"castle", "commit", "late"} {
		long = append(long, s.askWorkbench("search", map[string]any{"start": "scene=" + scene, "faults": 2}))
	}
	contains(t, <-s.askWorkbench("run", map[string]any{"start": "scene=transfer"}), "200 OK", "A receipt is lost")
	for faults := range 3 {
		answer := <-s.askWorkbench("search", map[string]any{"start": "scene=standoff&break=1", "faults": faults})
		contains(t, answer, "200 OK", "No actor waits for ever")
	}
	for _, answer := range long {
		// On a very slow machine a long search may have been refused by now, but it cannot have ended.
		if len(answer) > 0 && strings.HasPrefix(<-answer, "200") {
			t.Error("a long search was answered first")
		}
	}
}

// repeatAll makes a long run: it repeats messages while it may, and leaves the copies in flight for as long as it can.
func repeatAll(trace *workbench.Trace) (decision workbench.Decision) {
	const maxFaults = 32
	for _, pending := range trace.Last().InFlight {
		for _, choice := range pending.Choices {
			if strings.HasPrefix(string(choice.Decision), "repeat") && trace.Last().Faults < maxFaults {
				return choice.Decision
			}
			if !choice.Fault {
				decision = choice.Decision
			}
		}
	}
	return decision
}

func TestLongRunLinksTakeBoundedMemory(t *testing.T) {
	testkit.OnlyLong(t, "200 long runs take half a minute")
	if runtime.GOOS != "linux" || testkit.Race {
		t.Skip("needs Linux's count of a process's memory, without the race detector's")
	}
	const start, mostMiB = "fen=&move=e4&move=e5&move=Nf3&move=Nc6&move=Bc4&move=Bc5&move=O-O&move=undo&retry=1", 400
	decisions := must(workbench.Play(must(lessons.Find(start))(t).Program, repeatAll))(t).Decisions()
	s := serve(t)
	var answers []<-chan string
	for learner := range 200 {
		answers = append(answers, s.askWorkbench("run", map[string]any{"start": fmt.Sprint(start, "&learner=", learner), "decisions": decisions}))
	}
	contains(t, <-s.askWorkbench("run", map[string]any{"start": "scene=transfer"}), "200 OK")
	for _, answer := range answers {
		text := <-answer
		if !strings.HasPrefix(text, "200 OK") {
			contains(t, text, "503", "the workbench is busy")
		}
	}
	status := readText(t, fmt.Sprintf("/proc/%d/status", s.process.Process.Pid))
	peak := must(strconv.Atoi(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(status)[1]))(t) >> 10
	if peak > mostMiB {
		t.Errorf("the server took %d MiB", peak)
	}
}

func TestRunPageExplainsARefusal(t *testing.T) {
	ofThePageAlone(t)
	t.Parallel()
	const largeRequests, large = 64, 16 << 10
	s, padding := serve(t, "--client-timeout", "1h"), strings.Repeat(" ", large)
	var uploads []net.Conn
	for range largeRequests {
		upload := must((&net.Dialer{}).DialContext(t.Context(), "tcp", strings.TrimPrefix(s.url, "http://")))(t)
		t.Cleanup(func() { _ = upload.Close() })
		must(fmt.Fprintf(upload, "POST /workbench/run HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", 2*large, padding))(t)
		uploads = append(uploads, upload)
	}
	p := openTab(t, s.url+"/#/run?start=scene%3Dstandoff%26break%3D1&tab=search")
	p.stands("scene=standoff&break=1", 0)
	await[bool](p, `((real) => window.fetch = (url, init) => real(url, {...init, body: init.body + %s}))(fetch) && true`, padding)
	p.click("Find a bad run")
	p.sees(".warning", "The workbench is busy with other")
	for _, upload := range uploads {
		_ = upload.(*net.TCPConn).CloseWrite() // The server's answer shows that it has seen this.
		_, _ = io.Copy(io.Discard, upload)
	}
	p.click("Try again")
	p.sees(".finding.trouble", "breaks")
}
