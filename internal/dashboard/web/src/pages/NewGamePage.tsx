// A game with all its options, and the links for its seats.
import { useSignal } from "@preact/signals";
import { api } from "../api/client";
import { failureOf } from "../api/errors";
import { insist } from "../api/patience";
import type { CreateGameResponse } from "../gen/boardd/v1/game_service_pb";
import { role } from "../state/role";
import { gameLink, linkWith, param } from "../state/route";
import { durationOf } from "../state/time";
import { sentence } from "../trace/narrate";
import { Checkbox, Form, Input, Select } from "../ui/fields";
import { PlayersOnly } from "./PlayersOnly";
import { Seats } from "./Seats";

const KINDS: [string, string][] = [
  ["standard", "Standard chess"],
  ["chess960", "Chess960"],
  ["lab", "Lab board, with no referee"],
];

/** The fields that the next game of an evening is likely to share. The address gives their first values. */
function useSettings() {
  return {
    kind: useSignal(param("kind") || "standard"),
    fen: useSignal(param("fen")),
    event: useSignal(param("event")),
    minutes: useSignal(param("minutes")),
    increment: useSignal(param("increment")),
    control: useSignal(param("control")),
    blackControl: useSignal(param("blackControl")),
    showUp: useSignal(param("showUp")),
    forfeit: useSignal(param("forfeit") !== ""),
    seated: useSignal(param("seated") !== ""),
  };
}

/** The seats get an address of their own, so that New leads back to the form. Their tokens stay out of it. */
function showSeats(created: CreateGameResponse, settings: ReturnType<typeof useSettings>) {
  const params = Object.entries(settings).map(([name, { value }]) => [name, String(value || "")]);
  location.hash = linkWith({ ...Object.fromEntries(params), game: created.game?.id });
  history.replaceState(created, "");
}

function GameForm() {
  const settings = useSettings();
  const { kind, fen, event, minutes, increment, control, blackControl, showUp, forfeit, seated } = settings;
  const [white, black, position] = [useSignal(""), useSignal(""), useSignal("")];
  const kinds = KINDS.filter(([name]) => name !== "lab" || role.value === "admin");
  const problem = useSignal("");
  const lab = kind.value === "lab" && role.value === "admin";
  const chess960 = kind.value === "chess960";

  const submit = async () => {
    if (!lab && Number(increment.value) > 0 && !minutes.value) {
      problem.value = "Seconds can be added only to a clock: give the minutes too.";
      return;
    }
    const drawn = position.value ? Number(position.value) : Math.floor(Math.random() * 960);
    const timeControl = {
      base: durationOf(60 * Number(minutes.value)),
      increment: durationOf(Number(increment.value)),
      notation: control.value,
      black: blackControl.value ? { notation: blackControl.value } : undefined,
    };
    const refereed = {
      chess960,
      chess960Position: chess960 && !fen.value ? drawn : undefined,
      white: white.value,
      black: black.value,
      tags: event.value.trim() ? [{ name: "Event", value: event.value.trim() }] : [],
      seated: seated.value,
      timeControl: minutes.value || control.value || blackControl.value ? timeControl : undefined,
      firstMoveTimeout: showUp.value ? durationOf(60 * Number(showUp.value)) : undefined,
      forfeitNoShow: forfeit.value && showUp.value !== "",
    };
    try {
      const answer = await insist((requestId) =>
        api.games.createGame({ requestId, fen: fen.value, ...(lab ? { lab } : refereed) }),
      );
      if (answer.whiteToken) showSeats(answer, settings);
      else location.hash = gameLink(answer.game?.id ?? "");
    } catch (error) {
      problem.value = sentence(failureOf(error).message);
    }
  };

  return (
    <main class="narrow card">
      <Form look="stack roomy" onSubmit={submit}>
        <h1>New game</h1>
        <div class="row">
          <Select label="Kind" value={kind} options={kinds} />
          {chess960 && !fen.value && (
            <Input label="Position, 0 to 959" value={position} placeholder="random" pattern="\d{1,3}" />
          )}
        </div>
        <Input label="FEN" value={fen} placeholder={lab ? "an empty board" : "the starting position"} />
        {!lab && (
          <>
            <div class="row">
              <Input label="White" value={white} placeholder="name" />
              <Input label="Black" value={black} placeholder="name" />
              <Input label="Event" value={event} placeholder="none" />
            </div>
            <div class="row">
              <Input label="Minutes each" value={minutes} placeholder="no clocks" pattern="\d{1,5}(\.\d+)?" />
              <Input label="Seconds added a move" value={increment} placeholder="0" pattern="\d{1,5}(\.\d+)?" />
            </div>
            <div class="row">
              <Input label="Or a control as in PGN" value={control} placeholder="40/5400+30:1800+30" />
              <Input label="Black's, if another" value={blackControl} placeholder="300d5, 300b5, 1/86400" />
            </div>
            <Input label="Minutes for a first move" value={showUp} placeholder="no limit" pattern="\d{1,5}(\.\d+)?" />
            {showUp.value && <Checkbox label="A no-show loses, and is not just aborted" value={forfeit} />}
            <Checkbox label="Seated: each side gets a private link" value={seated} />
          </>
        )}
        {problem.value && (
          <p class="warning" role="alert">
            {problem.value}
          </p>
        )}
        <div class="row">
          <button type="submit" class="primary">
            Create
          </button>
        </div>
      </Form>
    </main>
  );
}

export function NewGamePage() {
  const created: CreateGameResponse | null = history.state;
  if (created?.whiteToken) return <Seats created={created} />;
  return (
    <PlayersOnly what="Creating a game">
      <GameForm />
    </PlayersOnly>
  );
}
