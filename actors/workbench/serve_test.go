package workbench_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"

	"github.com/boardd/boardd/actors/workbench"
)

func post(handler http.Handler, route, body string) string {
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequest(http.MethodPost, "/workbench/"+route, strings.NewReader(body)))
	return http.StatusText(response.Code) + ": " + strings.ReplaceAll(response.Body.String(), `\u003e`, ">")
}

func TestHandler(t *testing.T) {
	handler := workbench.Handler(func(start string) (workbench.Scene, error) {
		if start != "" {
			return workbench.Scene{}, errors.New("no such program")
		}
		return workbench.Scene{Program: race, Script: []workbench.Decision{"deliver b>counter"}, Notes: map[int]string{1: "b is first"}}, nil
	})
	for _, c := range [][]string{
		{"run", `{}`, "OK", `"decision":"deliver b>counter read"`, `"atRest":true`, "b is first"},
		{"run", `{"decisions":["drop a>counter"]}`, "OK", `"fate":"dropped"`, `"notes":{}`},
		{"run", `{"decisions":["fly"]}`, "OK", `"error":"step 1 (fly) cannot be taken`},
		{"run", `{"start":"other"}`, "Bad Request: no such program"},
		{"run", `[`, "Bad Request: that is no run"},
		{"run", `{"start":"` + strings.Repeat("x", 128<<10) + `"}`, "Bad Request", "too large"},
		{"run", `{"decisions":[` + strings.Repeat(`"",`, workbench.MaxSteps) + `""]}`, "Bad Request", "at most 1000 steps"},
		{"run", `{"decisions":[` + strings.Repeat(`"repeat a>counter",`, 99) + `"repeat a>counter"]}`, "OK", "at most 32 faults"},
		{"search", `{}`, `OK: {"holds":false`, "the counter is 1", `"run":["deliver a>counter read"`},
		{"search", `{"faults":3}`, "Bad Request", "0 to 2 faults"},
	} {
		contains(t, post(handler, c[0], c[1]), c[2:]...)
	}
}

func TestAClassSharesOneSearch(t *testing.T) {
	var opened atomic.Int32
	newHandler := func() http.Handler {
		return workbench.Handler(func(string) (workbench.Scene, error) {
			return workbench.Scene{Program: func(b *workbench.Bench) { opened.Add(1); race(b) }}, nil
		})
	}
	post(newHandler(), "search", `{}`)
	once, handler := opened.Swap(0), newHandler()
	everyone := func(route, want string) {
		var class sync.WaitGroup
		for range 100 {
			class.Go(func() { contains(t, post(handler, route, `{}`), "OK", want) })
		}
		class.Wait()
	}
	if everyone("search", "the counter is 1"); opened.Load() != once {
		t.Errorf("the class opened the program %d times, and one learner %d", opened.Load(), once)
	}
	everyone("run", `"atRest":true`)
}

func TestLink(t *testing.T) {
	got := workbench.Run{Start: "a=b&c", Decisions: []workbench.Decision{"drop a>b#2", "fire b"}}.Link("http://here/")
	if want := "http://here/#/run?start=a%3Db%26c&do=drop+a%3Eb%232,fire+b&at=2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// Each timeout of a future needs a replay, so a run that never rests is not followed to its last step.
func TestAServedRunThatNeverRestsStopsEarly(t *testing.T) {
	notUnderRace(t)
	handler := workbench.Handler(func(string) (workbench.Scene, error) {
		return workbench.Scene{Program: driving(func(ctx actor.Context, _, deaf *actor.PID) {
			for ctx.RequestFuture(deaf, "hi", time.Second).Wait() != nil {
			}
		})}, nil
	})
	contains(t, post(handler, "run", `{}`), "OK", `"decision":"fire a"`, "take a decision to follow them")
}
