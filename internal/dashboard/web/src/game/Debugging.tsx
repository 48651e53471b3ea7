// The debugger of a live game, which can be paused and given breakpoints.
import { useSignal } from "@preact/signals";
import { api } from "../api/client";
import type { Breakpoint, DebugState } from "../gen/boardd/v1/debugger_pb";
import { Debugger } from "../panels/Debugger";
import { ACTORS, ANY } from "../panels/Log";
import type { Subject } from "../panels/subject";
import { report } from "../state/notice";
import type { Session } from "../state/session";
import { Button, Form, Select } from "../ui/fields";
import { Icon } from "../ui/Icon";
import { faultsOf, idsOf, isStuck, step } from "./debug";

// What the post carries. The supervisor's signals, and the answer to a call, cannot be held or struck.
const TO_SQUARES = ["testmove", "testcapture", "moveto", "what_am_i", "i_am", "replace", "done", "unknown"];
const TO_COORDINATOR = ["call", "yes", "no", "i_am", "changed", "opened", "entries", "appended"];
const BREAKABLE = [...new Set([...TO_SQUARES, ...TO_COORDINATOR, "open", "read", "append"])];

interface Props {
  session: Session;
  state: DebugState;
}

function Breakpoints({ session, state }: Props) {
  const name = useSignal("replace");
  const actor = useSignal("");
  const set = (breakpoints: Pick<Breakpoint, "name" | "actor">[]) =>
    session.ifConnected(() => api.debug.setBreakpoints({ ...idsOf(session), breakpoints })).catch(report);
  const textOf = (point: Pick<Breakpoint, "name" | "actor">) =>
    `${point.name || "any message"} at ${point.actor || "any actor"}`;
  const without = (text: string) => state.breakpoints.filter((point) => textOf(point) !== text);
  const add = () => {
    const point = { name: name.value, actor: actor.value };
    void set([...without(textOf(point)), point]);
  };
  return (
    <section>
      <h3>Breakpoints</h3>
      <Form onSubmit={add}>
        <Select label="Break on message" value={name} options={[ANY, ...BREAKABLE]} />
        <Select label="To or from" value={actor} options={[ANY, ...ACTORS]} />
        <button type="submit">Add</button>
      </Form>
      <div class="row small">
        {state.breakpoints.map(textOf).map((text) => (
          <Button key={text} title="Remove" onClick={() => set(without(text))}>
            {text} <Icon icon="close" />
          </Button>
        ))}
      </div>
    </section>
  );
}

function quietText(state: DebugState): string {
  if (state.game?.clocks) return "A game with clocks cannot be paused, but its actors can still be broken.";
  if (!state.paused)
    return "Pausing stops the real actors, and holds each message until you let it go. Try it: pause, castle, crash the rook's square halfway, and step on. The board always ends whole.";
  if (isStuck(state)) return "Nothing is in flight, yet something is stuck. Fire the deadline to see the watchdog act.";
  return "Move a piece. Its first message will stop here.";
}

export function Debugging({ session, state, subject }: Props & { subject: Subject }) {
  const onMessage = useSignal("");
  const names = subject.chosen === "coordinator" ? TO_COORDINATOR : TO_SQUARES;
  if (!names.includes(onMessage.value)) onMessage.value = "";
  const later = names.map((name): [string, string] => [name, `at its next ${name}`]);
  const timed = state.game?.clocks !== undefined;
  const { pause, resume, fireDeadline } = api.debug;
  const control = (method: typeof pause | typeof resume | typeof fireDeadline) => () => {
    session.player.goLive();
    session.pausedHere ||= method === pause;
    session.ifConnected<unknown>(() => method(idsOf(session))).catch(report);
  };
  return (
    <>
      <div class="row">
        {state.paused ? (
          <Button onClick={control(resume)}>
            <Icon icon="play" /> Resume
          </Button>
        ) : (
          <Button class="primary" disabled={timed} onClick={control(pause)}>
            <Icon icon="pause" /> Pause game
          </Button>
        )}
        <Button
          class={state.paused ? "primary steps" : undefined}
          disabled={state.held.length === 0}
          onClick={() => step(session)}
        >
          Deliver next
        </Button>
        <Button disabled={!state.paused} onClick={control(fireDeadline)}>
          Fire deadline
        </Button>
      </div>
      <Debugger
        subject={{ ...subject, faults: faultsOf(session, subject.chosen, onMessage.value) }}
        quiet={quietText(state)}
        when={<Select label="When" bare value={onMessage} options={[["", "now"], ...later]} />}
      >
        {!timed && <Breakpoints session={session} state={state} />}
      </Debugger>
    </>
  );
}
