// Makes the link to a teacher's scene, after a trial run of it.
import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { failureOf } from "../api/errors";
import { useCourse } from "../lessons/useCourse";
import { brokenIn, callsOf } from "../run/steps";
import { workbench } from "../run/workbench";
import { capital, sentence } from "../trace/narrate";
import { Button, Checkbox, Copyable, Form, Input, Select, TextArea } from "../ui/fields";
import { useLeaving, useRemembered } from "../ui/hooks";
import { Solvable } from "./Solvable";
import { sceneLink, startOfScene, textProblem } from "./scene";
import { wholeLink } from "./solution";

const KINDS = {
  drop: "Lose a message",
  repeat: "Deliver one twice",
  reorder: "Let one overtake another",
  crash: "Crash an actor",
  hang: "Hang an actor",
  deadline: "Fire a timer early",
  fail: "Fail a write",
  "fail-after": "Fail a write that was done",
};

const BLANK = {
  title: "",
  question: "",
  fen: "",
  moves: "",
  lab: false,
  faults: "1",
  kinds: Object.keys(KINDS),
  safeguard: "",
};
type Draft = typeof BLANK;

interface Outcome {
  /** What was tried. The outcome is shown only while the form still says that. */
  draft: Draft;
  link?: string;
  problems: string[];
}

/** Moves may be written as in a book, with their numbers. */
const movesIn = (text: string) => text.split(/[\s,]+|\b\d+\.+/).filter(Boolean);

function paramsOf({ title, question, fen, moves, lab, faults, kinds, safeguard }: Draft): URLSearchParams {
  const allowed = faults === "0" || kinds.length === BLANK.kinds.length ? [] : kinds;
  const pairs = [
    ["title", title.trim()],
    ["question", question.trim()],
    ["fen", fen.trim()],
    ["lab", lab ? "1" : ""],
    ...movesIn(moves).map((move) => ["move", move]),
    ["faults", faults],
    ...allowed.map((kind) => ["allow", kind]),
    ["break", safeguard],
  ];
  return new URLSearchParams(pairs.filter(([, value]) => value));
}

function problemOf(draft: Draft): string | undefined {
  if (movesIn(draft.moves).length === 0) return "Give at least one move. Without one, no message is sent.";
  if (draft.faults !== "0" && draft.kinds.length === 0) return "Choose at least one kind of fault, or allow no faults.";
  return textProblem(paramsOf(draft));
}

async function tryOut(draft: Draft, signal: AbortSignal): Promise<Outcome> {
  const problem = problemOf(draft);
  if (problem) return { draft, problems: [problem] };
  const params = paramsOf(draft);
  try {
    const { steps } = await workbench.run(startOfScene(params), [], signal);
    const moves = params.getAll("move");
    const problems = callsOf(steps).flatMap(({ error }, i) =>
      error ? [`The move ${moves[i]} is refused. ${sentence(error)}`] : [],
    );
    if (steps.some((step) => brokenIn(step).length > 0)) {
      problems.push("A check breaks even if the messages arrive in order, so students need only press Forward.");
    }
    return { draft, link: sceneLink(params), problems };
  } catch (error) {
    return { draft, problems: [sentence(failureOf(error).message)] };
  }
}

function Result({ outcome: { draft, link, problems } }: { outcome: Outcome }) {
  const result = useRef<HTMLDivElement>(null);
  useEffect(() => {
    result.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
  }, []);
  return (
    <div class="stack" ref={result}>
      {problems.map((problem, i) => (
        <p key={i} class="warning" role="alert">
          {problem}
        </p>
      ))}
      {link && <Solvable start={startOfScene(paramsOf(draft))} faults={Number(draft.faults)} />}
      {link && <Copyable label="Link to the scene" text={wholeLink(link)} />}
      {link && <a href={link}>Open the scene</a>}
    </div>
  );
}

export function SceneForm() {
  const { course, problem, retry } = useCourse();
  const kept = useRemembered<Draft>();
  const outcome = useSignal<Outcome | undefined>(undefined);
  const trying = useSignal(false);
  const leaving = useLeaving();
  const draft = kept.value ?? BLANK;
  const bind = <K extends keyof Draft>(name: K) => ({
    get value() {
      return draft[name];
    },
    set value(value: Draft[K]) {
      kept.value = { ...(kept.value ?? BLANK), [name]: value };
    },
  });
  const bindKind = (kind: string) => ({
    get value() {
      return draft.kinds.includes(kind);
    },
    set value(allowed: boolean) {
      bind("kinds").value = BLANK.kinds.filter((other) => (other === kind ? allowed : draft.kinds.includes(other)));
    },
  });
  const submit = async () => {
    trying.value = true;
    outcome.value = undefined;
    outcome.value = await tryOut(kept.value ?? BLANK, leaving);
    trying.value = false;
  };
  const safeguards = (course?.safeguards ?? []).map(({ name, title }): [string, string] => [name, capital(title)]);
  return (
    <main class="narrow card stack scene-form">
      <h1>Make a scene of your own</h1>
      <p class="muted">
        The whole scene is in its link, so nothing is stored. Your students play the network. When they break a check,
        they get a link to hand in.
      </p>
      <Form look="stack" onSubmit={submit}>
        <Input label="Title" value={bind("title")} />
        <TextArea label="Question" value={bind("question")} />
        <Input label="Position, as a FEN" value={bind("fen")} placeholder="The start position" />
        <Input label="Moves" value={bind("moves")} placeholder="e4 e5 Nf3" />
        <Checkbox label="Lab board: no turns and no kings needed. Write moves as a1a4." value={bind("lab")} />
        <div class="row">
          <Select
            label="Faults allowed"
            value={bind("faults")}
            options={[
              ["0", "None"],
              ["1", "Up to 1"],
              ["2", "Up to 2"],
            ]}
          />
          <Select label="Safeguard to turn off" value={bind("safeguard")} options={[["", "None"], ...safeguards]} />
        </div>
        {problem && (
          <p class="warning row small">
            <span>The safeguards could not be listed. {problem}</span> <Button onClick={retry}>Try again</Button>
          </p>
        )}
        <fieldset disabled={draft.faults === "0"}>
          <legend>Kinds of fault</legend>
          {Object.entries(KINDS).map(([kind, label]) => (
            <Checkbox key={kind} label={label} value={bindKind(kind)} />
          ))}
        </fieldset>
        <button type="submit" class="primary">
          {trying.value ? "Trying the scene…" : "Make the link"}
        </button>
      </Form>
      {outcome.value?.draft === draft && <Result outcome={outcome.value} />}
    </main>
  );
}
