// The admin's powers over a game.
import { useSignal } from "@preact/signals";
import { api } from "../api/client";
import { sideName } from "../chess/placement";
import { Color, type Game, Status } from "../gen/boardd/v1/game_pb";
import { report } from "../state/notice";
import { seatLink } from "../state/route";
import type { Session } from "../state/session";
import { Button, Copyable, Form, Input, Select } from "../ui/fields";
import { Confirm } from "./Actions";

interface Props {
  session: Session;
  game: Game;
}

const SIDES = [Color.WHITE, Color.BLACK];
const VERDICTS = [
  { label: "1–0", result: "1-0", winner: Color.WHITE },
  { label: "½–½", result: "1/2-1/2", winner: Color.UNSPECIFIED },
  { label: "0–1", result: "0-1", winner: Color.BLACK },
];

function Ending({ session, game }: Props) {
  const over = game.status !== Status.ONGOING;
  const remove = async () => {
    if (await session.call((ids, options) => api.games.deleteGame(ids, options)).catch(report)) location.hash = "#/";
  };
  const decide = (result: string, winner: Color) =>
    session.change((ids, options) =>
      over
        ? api.admin.correctResult({ ...ids, result }, options)
        : api.admin.adjudicateGame({ ...ids, winner }, options),
    );
  return (
    <details>
      <summary>End or delete</summary>
      <div class="row small">
        {!game.lab && over && <small>Correct the result to</small>}
        {!game.lab &&
          VERDICTS.map(({ label, result, winner }) => (
            <Confirm key={label} label={label} onClick={() => decide(result, winner)} />
          ))}
        {!game.lab && !over && (
          <Confirm label="Abort" onClick={() => session.change((ids, options) => api.admin.abortGame(ids, options))} />
        )}
        <Confirm label="Delete" onClick={remove} />
      </div>
    </details>
  );
}

function ClockForm({ session }: { session: Session }) {
  const [side, action, time] = [useSignal("White"), useSignal("Add"), useSignal("")];
  const submit = () => {
    const seconds = time.value.split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
    const value = { seconds: BigInt(action.value === "Subtract" ? -seconds : seconds) };
    const adjustment = { case: action.value === "Set" ? ("set" as const) : ("add" as const), value };
    const color = side.value === "White" ? Color.WHITE : Color.BLACK;
    void session.change((ids, options) => api.admin.adjustClock({ ...ids, color, adjustment }, options));
  };
  return (
    <Form look="stack" onSubmit={submit}>
      <div class="row tight">
        <Select label="Whose clock" bare value={side} options={["White", "Black"]} />
        <Select label="Adjustment" bare value={action} options={["Add", "Subtract", "Set"]} />
      </div>
      <div class="row tight">
        <Input label="Time" bare required value={time} placeholder="2:00" pattern="\d{1,4}(:[0-5]\d){1,2}" />
        <button type="submit">Adjust</button>
      </div>
    </Form>
  );
}

function TagForm({ session }: { session: Session }) {
  const [name, value] = [useSignal("White"), useSignal("")];
  const submit = () => {
    const tags = [{ name: name.value.trim(), value: value.value.trim() }];
    void session.change((ids, options) => api.admin.editGame({ ...ids, tags }, options));
  };
  return (
    <Form look="stack" onSubmit={submit}>
      <div class="row tight">
        <Input label="Tag" required value={name} placeholder="White, Event, …" />
        <Input label="Value" value={value} placeholder="none" />
      </div>
      <button type="submit">Set the name or tag</button>
    </Form>
  );
}

function Reissue({ session, game }: Props) {
  const issued = useSignal<{ label: string; text: string } | undefined>(undefined);
  const reissue = async (color: Color) => {
    const answer = await session
      .call((ids, options) => api.admin.reissueSeat({ ...ids, color }, options))
      .catch(report);
    if (answer) issued.value = { label: `${sideName(color)}'s new link`, text: seatLink(game.id, answer.token) };
  };
  return (
    <>
      {SIDES.map((color) => (
        <Confirm key={color} label={`Replace ${sideName(color)}'s link`} onClick={() => reissue(color)} />
      ))}
      {issued.value && <Copyable {...issued.value} />}
    </>
  );
}

export function Arbiter({ session, game }: Props) {
  const act = (name: "stopClocks" | "restartClocks" | "lockGame" | "unlockGame") => () =>
    session.change((ids, options) => api.admin[name](ids, options));
  const playing = game.status === Status.ONGOING;
  return (
    <>
      {!game.lab && (
        <details>
          <summary>Arbiter</summary>
          <div class="stack small">
            <div class="row tight even">
              {playing && (game.clocks || game.firstMoveTimeout) && (
                <Button onClick={act(game.clocksStopped ? "restartClocks" : "stopClocks")}>
                  {game.clocksStopped ? "Restart clocks" : "Stop clocks"}
                </Button>
              )}
              <Button onClick={act(game.locked ? "unlockGame" : "lockGame")}>{game.locked ? "Unlock" : "Lock"}</Button>
            </div>
            {playing && game.clocks && <ClockForm session={session} />}
            <TagForm session={session} />
            {game.seated && <Reissue session={session} game={game} />}
          </div>
        </details>
      )}
      <Ending session={session} game={game} />
    </>
  );
}
