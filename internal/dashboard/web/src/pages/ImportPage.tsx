// PGN in, by drop or paste, with a line for each game.
import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { api } from "../api/client";
import { failureOf } from "../api/errors";
import { pliesText, statusText, titleOf } from "../chess/status";
import type { ImportGamesResponse } from "../gen/boardd/v1/game_service_pb";
import { role } from "../state/role";
import { gameLink } from "../state/route";
import { sentence } from "../trace/narrate";
import { Checkbox, Form, Select } from "../ui/fields";
import { DropZone } from "../ui/files";
import { useLeaving, useRemembered } from "../ui/hooks";
import { PlayersOnly } from "./PlayersOnly";

const MAX_ROWS = 100; // of games, and as many of errors and of warnings
const MAX_BYTES = 4_000_000; // the server takes no larger request
const ENCODINGS: [string, string][] = [
  ["", "Unicode, or Western (Windows-1252)"],
  ["windows-1250", "Central European (Windows-1250)"],
  ["iso-8859-2", "Central European (ISO 8859-2)"],
  ["windows-1251", "Cyrillic (Windows-1251)"],
  ["koi8-r", "Cyrillic (KOI8-R)"],
  ["windows-1252", "Western (Windows-1252)"],
  ["windows-1253", "Greek (Windows-1253)"],
  ["windows-1254", "Turkish (Windows-1254)"],
  ["windows-1257", "Baltic (Windows-1257)"],
];
const NOTHING = {
  imported: 0,
  existed: 0,
  updated: 0,
  failed: 0,
  games: [] as ImportGamesResponse[],
  errors: [] as ImportGamesResponse[],
  warnings: [] as string[],
};

/** Keeps the first errors, so that they are not pushed out by the games that follow. */
function count(before: typeof NOTHING, result: ImportGamesResponse): typeof NOTHING {
  const warnings = result.warnings.map((warning) => `Game ${result.number}: ${warning}`);
  const tally = { ...before, warnings: [...before.warnings, ...warnings].slice(0, MAX_ROWS) };
  if (result.error) return { ...tally, failed: tally.failed + 1, errors: [...tally.errors, result].slice(0, MAX_ROWS) };
  const games = [...tally.games, result].slice(-MAX_ROWS);
  if (result.updated) return { ...tally, games, updated: tally.updated + 1 };
  return result.existed
    ? { ...tally, games, existed: tally.existed + 1 }
    : { ...tally, games, imported: tally.imported + 1 };
}

/** Names the file or the text that was refused. The server knows it only as its field "pgn". */
function problemWith(file: Blob, error: unknown): string {
  const source = file instanceof File ? `“${file.name}”` : "This text";
  const reason = failureOf(error).message.replace(/^pgn: /, "");
  if (reason === "holds no game") return `${source} holds no game. A game in PGN looks like this: 1. e4 e5 2. Nf3 *`;
  return `${source} could not be imported. ${sentence(reason)}`;
}

function Importer() {
  const pasted = useSignal("");
  const fileEncoding = useSignal("");
  const tally = useRemembered<typeof NOTHING>();
  const [busy, lock] = [useSignal(false), useSignal(false)];
  const problems = useSignal<string[]>([]);
  const leaving = useLeaving();

  const importFile = async (file: Blob, encoding: string) => {
    if (file.size > MAX_BYTES)
      throw new Error("this is over 4 MB; compress it, or use “boardd import”, which takes any size");
    // As bytes, since the server knows the encodings and compressions of PGN files.
    const pgn = new Uint8Array(await file.arrayBuffer());
    for await (const result of api.games.importGames({ pgn, lock: lock.value, encoding }, { signal: leaving }))
      tally.value = count(tally.value ?? NOTHING, result);
  };
  const run = async (files: Blob[], encoding: string) => {
    if (busy.value) return;
    busy.value = true;
    problems.value = [];
    tally.value = undefined;
    for (const file of files) {
      if (leaving.aborted) break;
      await importFile(file, encoding).catch((error) => {
        problems.value = [...problems.value, problemWith(file, error)].slice(0, MAX_ROWS);
      });
    }
    busy.value = false;
  };

  const done = tally.value ?? (busy.value ? NOTHING : undefined);
  const page = useRef<HTMLElement>(null);
  useEffect(() => {
    page.current?.querySelector("[role=alert], h2")?.scrollIntoView({ block: "center" });
  }, [busy.value]);
  return (
    <main class="narrow card stack roomy" ref={page}>
      <h1>Import games</h1>
      <p class="muted">
        Each game is played through the squares, move by move. Importing a file again doubles nothing, and brings its
        unfinished games up to date.
      </p>
      <Select label="Encoding of the file" value={fileEncoding} options={ENCODINGS} />
      {role.value === "admin" && <Checkbox label="Lock the games, so that players cannot change them" value={lock} />}
      <DropZone onFiles={(files) => run(files, fileEncoding.value)}>
        <b>Drop a PGN file here</b> or choose one. It may be gzip or zstd.
      </DropZone>
      <Form look="stack" onSubmit={() => run([new Blob([pasted.value])], "")}>
        <label class="field">
          <span>Or paste PGN</span>
          <textarea
            class="mono"
            aria-label="PGN"
            rows={5}
            required
            placeholder="1. e4 e5 2. Nf3 Nc6 3. Bb5 *"
            value={pasted.value}
            onInput={(event) => {
              pasted.value = event.currentTarget.value;
            }}
          />
        </label>
        <div class="row">
          <button type="submit" class="primary" disabled={busy.value}>
            Import
          </button>
        </div>
      </Form>
      {problems.value.map((problem) => (
        <p key={problem} class="warning" role="alert">
          {problem}
        </p>
      ))}
      {done && (
        <section class="stack">
          <h2 aria-live="polite">
            {busy.value && "Importing… "}
            {done.imported} imported, {done.existed} already here, {done.failed} failed
            {done.updated > 0 && `, ${done.updated} updated`}
          </h2>
          {done.errors.map(({ number, line, error }) => (
            <p key={`${number} ${error}`} class="warning">
              Game {number}, line {line}: {error}
            </p>
          ))}
          {done.warnings.map((warning) => (
            <p key={warning} class="warning">
              {warning}
            </p>
          ))}
          <ol class="results">
            {done.games.map(
              ({ number, game, existed, updated }) =>
                game && (
                  <li key={`${number} ${game.id}`} value={number}>
                    <a href={`${gameLink(game.id)}?ply=0`}>{titleOf(game)}</a>{" "}
                    <small>
                      {statusText(game)} · {pliesText(game.ply)}
                      {existed && " · already here"}
                      {updated && " · updated"}
                    </small>
                  </li>
                ),
            )}
          </ol>
        </section>
      )}
    </main>
  );
}

export function ImportPage() {
  return (
    <PlayersOnly what="Importing">
      <Importer />
    </PlayersOnly>
  );
}
