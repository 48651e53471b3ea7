// The admin's powers over a game.
import { useSignal } from "@preact/signals";
import { api } from "../api/client";
import { sideName } from "../chess/placement";
import { Color, type Game, Status } from "../gen/boardd/v1/game_pb";
import { issuedToken, keepIssued } from "../state/links";
import { notify, report } from "../state/notice";
import { seatLink } from "../state/route";
import type { Session } from "../state/session";
import { Button, Copyable, Form, Input, Select } from "../ui/fields";
import { Confirm } from "./Actions";

interface Props {
  session: Session;
  game: Game;
}

const SIDES = [Color.WHITE, Color.BLACK];
const NOT_BLANK = ".*\\S.*";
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
      {/* A verdict that waits for its second click must not overrule an ending that comes meanwhile. */}
      <div class="row small" key={game.status}>
        {!game.lab && over && <small>Correct the result to</small>}
        {!game.lab &&
          VERDICTS.filter(({ result }) => result !== game.result).map(({ label, result, winner }) => (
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

/** Makes a change or reports its refusal, and says which it was. */
async function succeeds(session: Session, send: Parameters<Session["change"]>[0]): Promise<boolean> {
  const answer = await session.call(send).catch(report);
  session.see(answer?.game);
  return answer !== undefined;
}

/** The game's page tells everyone of an adjustment, the arbiter too. */
function ClockForm({ session }: { session: Session }) {
  const [side, action, time] = [useSignal("White"), useSignal("Add"), useSignal("")];
  const submit = async () => {
    const seconds = time.value.split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
    const value = { seconds: BigInt(action.value === "Subtract" ? -seconds : seconds) };
    const adjustment = { case: action.value === "Set" ? ("set" as const) : ("add" as const), value };
    const color = side.value === "White" ? Color.WHITE : Color.BLACK;
    const done = await succeeds(session, (ids, options) =>
      api.admin.adjustClock({ ...ids, color, adjustment }, options),
    );
    if (done) time.value = ""; // so that a second Enter does not do it again
  };
  return (
    <Form look="stack" onSubmit={submit}>
      <div class="row tight">
        <Select label="Whose clock" bare value={side} options={["White", "Black"]} />
        <Select label="Adjustment" bare value={action} options={["Add", "Subtract", "Set"]} />
      </div>
      <div class="row tight">
        <Input
          label="Time"
          bare
          required
          value={time}
          placeholder="m:ss"
          title="Minutes and seconds, such as 2:00"
          pattern="\d{1,4}(:[0-5]\d){1,2}"
        />
        <button type="submit">Adjust</button>
      </div>
    </Form>
  );
}

function TagForm({ session }: { session: Session }) {
  const [name, value] = [useSignal("White"), useSignal("")];
  const tag = name.value.trim();
  const isName = /^(white|black)$/i.test(tag);
  const subject = isName ? `${tag}'s name` : `the ${tag} tag`;
  const edit = async (text: string) => {
    const tags = [{ name: tag, value: text }];
    const done = await succeeds(session, (ids, options) => api.admin.editGame({ ...ids, tags }, options));
    if (!done) return;
    value.value = "";
    notify(text ? `You have set ${subject} to “${text}”.` : `You have removed ${subject}.`);
  };
  // The server takes an empty value as a removal, so that has a button of its own.
  return (
    <Form look="stack" onSubmit={() => edit(value.value.trim())}>
      <div class="row tight">
        <Input label="Tag" required value={name} placeholder="White, Event, …" pattern={NOT_BLANK} />
        <Input label="Value" required value={value} placeholder="new value" pattern={NOT_BLANK} />
      </div>
      <div class="row even">
        <button type="submit">Set the name or tag</button>
        {tag && <Confirm key={tag} label={isName ? "Remove the name" : "Remove the tag"} onClick={() => edit("")} />}
      </div>
    </Form>
  );
}

function Reissue({ session, game, color }: Props & { color: Color }) {
  const reissue = async () => {
    const answer = await session
      .call((ids, options) => api.admin.reissueSeat({ ...ids, color }, options))
      .catch(report);
    if (!answer?.game) return;
    keepIssued(answer.game, color, answer.token);
    session.see(answer.game);
    notify(`${sideName(color)}'s old link no longer works. Send the new one.`);
  };
  const token = issuedToken(game, color);
  return (
    <>
      <Confirm label={`Replace ${sideName(color)}'s link`} onClick={reissue} />
      {token && <Copyable label={`${sideName(color)}'s new link`} text={seatLink(game.id, token)} />}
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
            {game.seated && SIDES.map((color) => <Reissue key={color} session={session} game={game} color={color} />)}
          </div>
        </details>
      )}
      <Ending session={session} game={game} />
    </>
  );
}
