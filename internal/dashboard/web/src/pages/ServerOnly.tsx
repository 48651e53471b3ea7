// What the static site shows at an address that only a server can answer.
export function ServerOnly() {
  return (
    <main class="narrow card empty">
      <h1>This page needs a boardd server</h1>
      <p>This site has the lessons and the puzzles, but it keeps no games.</p>
      <a href="#/lesson">Go to the lessons</a>
    </main>
  );
}
