// Pauses the real game, and deals with its messages one at a time.
import { useSignal } from "@preact/signals";
import { api } from "../api/client";
import { Fault } from "../gen/boardd/v1/debug_service_pb";
import { ActorState, type Breakpoint, CheckResult, type DebugState, StepAction } from "../gen/boardd/v1/debugger_pb";
import type { Message } from "../gen/boardd/v1/trace_pb";
import { notify, report } from "../state/notice";
import type { Session } from "../state/session";
import { Button, Form, Select } from "../ui/fields";
import { Icon } from "../ui/Icon";
import { Checks } from "./Checks";
import { Held } from "./Held";
import { inspected } from "./Inspector";
import { ACTORS, ANY } from "./Log";

const ACTIONS = {
  Deliver: StepAction.DELIVER,
  Drop: StepAction.DROP,
  Delay: StepAction.DELAY,
  Repeat: StepAction.REPEAT,
};
// What the post carries. The supervisor's signals, and the answer to a call, cannot be held or struck.
const TO_SQUARES = ["testmove", "testcapture", "moveto", "what_am_i", "i_am", "replace", "done", "unknown"];
const TO_COORDINATOR = ["call", "yes", "no", "i_am", "changed", "opened", "entries", "appended"];
const BREAKABLE = [...new Set([...TO_SQUARES, ...TO_COORDINATOR, "append"])];

const RESULTS: Record<CheckResult, string> = {
  [CheckResult.UNSPECIFIED]: "unknown",
  [CheckResult.HOLDS]: "holds",
  [CheckResult.PENDING]: "pending",
  [CheckResult.BROKEN]: "broken",
};

interface Props {
  session: Session;
  state: DebugState;
}

const idsOf = ({ gameId, debuggerId }: Session) => ({ gameId, debuggerId });

function step(session: Session, messageId = 0n, action = StepAction.DELIVER) {
  session.player.goLive();
  api.debug.step({ ...idsOf(session), messageId, action }).catch(report);
}

function InFlight({ session, state: { held, queuedCalls, actors } }: Props) {
  const empty =
    queuedCalls > 0 || actors.some(({ state }) => state === ActorState.BUSY)
      ? "Nothing is in flight, yet something is stuck. Fire the deadline to see the watchdog act."
      : "Move a piece. Its first message will stop here.";
  const actions = ({ id }: Message) =>
    Object.entries(ACTIONS).map(([label, action]) => (
      <Button key={label} onClick={() => step(session, id, action)}>
        {label}
      </Button>
    ));
  return <Held title="In flight" messages={held} empty={empty} actions={actions} />;
}

function Faults({ session }: { session: Session }) {
  const onMessage = useSignal("");
  const names = inspected.value === "coordinator" ? TO_COORDINATOR : TO_SQUARES;
  if (!names.includes(onMessage.value)) onMessage.value = "";
  const inject = (fault: Fault) => {
    const request = { gameId: session.gameId, actor: inspected.value, fault, onMessage: onMessage.value };
    session.player.goLive();
    api.debug.injectFault(request).then(() => {
      if (request.onMessage) notify(`The fault waits for the next ${request.onMessage} to ${request.actor}.`);
    }, report);
  };
  const later = names.map((name): [string, string] => [name, `at its next ${name}`]);
  return (
    <section>
      <h3>Break an actor</h3>
      <div class="row">
        <Select label="Victim" bare value={inspected} options={ACTORS} />
        <Select label="When" bare value={onMessage} options={[["", "now"], ...later]} />
        <Button class="danger" onClick={() => inject(Fault.CRASH)}>
          Crash
        </Button>
        <Button class="danger" onClick={() => inject(Fault.HANG)}>
          Hang
        </Button>
      </div>
    </section>
  );
}

function Breakpoints({ session, state }: Props) {
  const name = useSignal("replace");
  const actor = useSignal("");
  const set = (breakpoints: Pick<Breakpoint, "name" | "actor">[]) =>
    api.debug.setBreakpoints({ ...idsOf(session), breakpoints }).catch(report);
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

export function Debugger({ session, state }: Props) {
  const timed = state.game?.clocks !== undefined;
  const { pause, resume, fireDeadline } = api.debug;
  const control = (method: typeof pause | typeof resume | typeof fireDeadline) => () => {
    session.player.goLive();
    method(idsOf(session)).catch(report);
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
      <div class="scroll stack roomy">
        <Checks
          title="Guarantees, checked live"
          checks={state.checks.map((check) => ({ ...check, result: RESULTS[check.result] }))}
        />
        {state.paused ? (
          <InFlight session={session} state={state} />
        ) : (
          <p class="hint">
            {timed
              ? "A game with clocks cannot be paused, but its actors can still be broken."
              : "Pausing stops the real actors, and holds each message until you let it go. Try it: pause, castle, crash the rook's square halfway, and step on. The board always ends whole."}
          </p>
        )}
        <Faults session={session} />
        {!timed && <Breakpoints session={session} state={state} />}
      </div>
    </>
  );
}
