// A scene on show: its board, its controls and its messages.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { failureOf, isDenied } from "../api/errors";
import { readPlacement } from "../chess/placement";
import { Table } from "../game/Table";
import { CheckResult } from "../gen/boardd/v1/debugger_pb";
import { Debugger } from "../panels/Debugger";
import { Diagram } from "../panels/Diagram";
import { Inspector } from "../panels/Inspector";
import { Mirror } from "../panels/Mirror";
import { Tabs } from "../panels/Tabs";
import type { Mark } from "../stage/Board";
import { Caption } from "../stage/Caption";
import { Stage } from "../stage/Stage";
import { notify } from "../state/notice";
import { SPEEDS, speed } from "../state/preferences";
import { narrate, sentence } from "../trace/narrate";
import { Button, Select } from "../ui/fields";
import { Icon } from "../ui/Icon";
import { fetchRun, type Scene } from "./course";
import { LiveShow } from "./live";
import { SandboxShow, type Show, TicTacToeShow } from "./show";
import { TicTacToe } from "./TicTacToe";

/** Opens a scene on a real game where it can, with its first message in flight. */
async function open(scene: Scene, broken: boolean, closed: AbortSignal): Promise<Show> {
  const run = await fetchRun(scene.name, broken);
  closed.throwIfAborted();
  if (run.commands) return kept(new TicTacToeShow(run));
  let show: Show = kept(new SandboxShow(run));
  if (run.game && !broken) {
    const live = kept(new LiveShow(run));
    try {
      await live.open();
      show = live;
    } catch (error) {
      live.close();
      closed.throwIfAborted();
      const failure = failureOf(error);
      if (!isDenied(failure)) notify(`The scene cannot have a game of its own: ${failure.message}.`);
    }
  }
  await show.next();
  return show;

  function kept<S extends Show>(made: S) {
    closed.addEventListener("abort", () => made.close());
    return made;
  }
}

function Board({ show }: { show: Show }) {
  if (show instanceof TicTacToeShow) return <TicTacToe show={show} />;
  if (show instanceof LiveShow) {
    const game = show.session.game.value;
    return game ? <Table session={show.session} game={game} flipped={false} /> : null;
  }
  const { player } = show;
  const { placement = "", held, stuck = [] } = show.steps[show.at.value - 1] ?? {};
  const past = player.mode.value !== "live" && player.placement.value;
  if (past) return <Stage player={player} placement={past} />;
  const marks = stuck.map((square): Mark => ({ square, kind: "down", badge: "stuck" }));
  return <Stage player={player} placement={readPlacement(placement)} held={held} marks={marks} />;
}

function hint(show: Show): string {
  const [step, beat] = [show.steps[show.at.value], show.coming.value];
  if (show.trouble.value) return `${sentence(show.trouble.value)} Start again.`;
  if (show instanceof TicTacToeShow) {
    const command = show.canGoOn.value && show.run.commands?.[show.at.value];
    return `${sentence(show.reply.value)} ${command ? `Next: ${command}.` : "Click a square to play on."}`;
  }
  if (show.strayed.value) return "The game has left the script. Go on under Debugger, or start again.";
  if (!step || !beat) return `That is the end. ${show instanceof LiveShow ? "The game is running, and is yours." : ""}`;
  return step.note ?? `Next: ${step.message ? narrate(beat) : `The client calls ${step.method}.`}`;
}

function Verdict({ show }: { show: Show }) {
  if (!show.over.value || show instanceof TicTacToeShow) return null;
  if (!(show instanceof LiveShow)) {
    return <output class={`verdict ${show.run.damaged ? "trouble" : "answer"}`}>{show.run.verdict}</output>;
  }
  const checks = show.session.debug.value?.checks ?? [];
  const holding = checks.filter(({ result }) => result === CheckResult.HOLDS).length;
  return (
    <output class={`verdict ${holding === checks.length ? "answer" : "order"}`}>
      {holding} of the {checks.length} guarantees hold, checked live.
    </output>
  );
}

function Controls({ show, onRestart }: { show: Show; onRestart(): void }) {
  const stop = () => {
    show.running.value = false;
  };
  const [running, canGoOn] = [show.running.value, show.canGoOn.value];
  return (
    <>
      <div class="row even tight">
        <Button class="primary" disabled={!canGoOn || running} onClick={() => show.next()}>
          <Icon icon="forward" /> Step
        </Button>
        <Button disabled={!canGoOn} onClick={running ? stop : () => show.play()}>
          <Icon icon={running ? "pause" : "play"} /> {running ? "Hold" : "Play"}
        </Button>
      </div>
      <div class="row even tight">
        <Button onClick={onRestart}>Start again</Button>
        <Select label="Speed" bare value={speed} options={Object.keys(SPEEDS)} />
      </div>
    </>
  );
}

function Messages({ show }: { show: Show }) {
  if (show.player.beats.value.length > 0) return <Diagram player={show.player} story />;
  return (
    <div class="empty">
      <p>Nothing has been delivered yet. Press Step, and each message is drawn here.</p>
    </div>
  );
}

function Views({ show }: { show: Show }) {
  const tabs: Record<string, () => ComponentChildren> = { Sequence: () => <Messages show={show} /> };
  if (show instanceof LiveShow) {
    const { session } = show;
    const state = session.debug.value;
    tabs.Actor = () => <Inspector session={session} />;
    tabs.Debugger = () => state && <Debugger session={session} state={state} />;
    tabs.Mirror = () => state && <Mirror session={session} state={state} />;
  }
  return <Tabs tabs={tabs} />;
}

function origin(show: Show): string {
  if (show instanceof LiveShow) return "A real game, made for this page and deleted when you leave.";
  if (show instanceof TicTacToeShow) return "Nine real actors on the server.";
  const own = show.run.broken || !show.run.game;
  return `A run of real actors in the server's sandbox${own ? "." : ". A game of your own needs the admin token."}`;
}

interface Props {
  scene: Scene;
  broken: boolean;
  autoplay: boolean;
  onOver(): void;
  onRestart(): void;
}

export function Theatre({ scene, broken, autoplay, onOver, onRestart }: Props) {
  const opened = useSignal<Show | string>("Setting the scene…");
  useEffect(() => {
    const closing = new AbortController();
    open(scene, broken, closing.signal).then(
      (show) => {
        opened.value = show;
        show.over.subscribe((over) => over && onOver());
        if (autoplay) void show.play();
      },
      (error) => {
        opened.value = sentence(failureOf(error).message);
      },
    );
    return () => closing.abort();
  }, []);
  const show = opened.value;
  if (typeof show === "string") return <p class="card empty waiting">{show}</p>;
  return (
    <>
      <section class={broken ? "show broken" : "show"} data-scene={scene.name} data-step={show.at.value}>
        <Board show={show} />
        <div class="stack">
          <Controls show={show} onRestart={onRestart} />
          <Caption player={show.player} quiet={show instanceof TicTacToeShow}>
            {hint(show)}
          </Caption>
          <Verdict show={show} />
          <small>{origin(show)}</small>
        </div>
      </section>
      <Views show={show} />
    </>
  );
}
