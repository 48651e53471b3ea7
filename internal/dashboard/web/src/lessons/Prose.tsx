// Draws Markdown as elements. None of it is ever handed to the browser as HTML.
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { Arrows } from "../panels/Diagram";
import { route } from "../state/route";
import { type Entry, entryOf } from "./glossary";
import { Term, withTerms } from "./Term";
import { addressOf, anchorOf, highlight, readMermaid } from "./text";

const HEADINGS = ["h1", "h2", "h3"] as const;

/** The entries that a section has linked so far. Where it is undefined, no term is linked. */
type Linked = Set<Entry> | undefined;

function Code({ text, lang = "" }: Tokens.Code) {
  const lines = text.replaceAll("\t", "  ").split("\n");
  return (
    <pre class={lang}>
      {lines.map((line, i) => (
        <code key={i} style={{ "--indent": String(line.search(/\S|$/)) }}>
          {highlight(line, lang).map(([kind, piece], j) => (
            <span key={j} class={kind}>
              {piece}
            </span>
          ))}
          {"\n"}
        </code>
      ))}
    </pre>
  );
}

function drawTable({ header, rows }: Tokens.Table, linked: Linked) {
  const cells = (Cell: "th" | "td", row: Tokens.TableCell[]) =>
    row.map((cell, i) => <Cell key={i}>{draw(cell.tokens, Cell === "td" ? linked : undefined)}</Cell>);
  return (
    <div class="scroll">
      <table>
        <thead>
          <tr>{cells("th", header)}</tr>
        </thead>
        <tbody>
          {rows.map((row, i) => (
            <tr key={i}>{cells("td", row)}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function drawLink({ href, text, tokens }: Tokens.Link) {
  const address = addressOf(href, route.peek().gameId);
  if (address) return <a href={address}>{draw(tokens)}</a>;
  const path = new URL(href, "file:///docs/lessons/").pathname.slice(1);
  if (text === path) return <code>{path}</code>;
  return (
    <>
      {draw(tokens)} (<code>{path}</code>)
    </>
  );
}

/** A term in bold is being introduced. Other bold text is a title or the name of a control, such as Mirror. */
function drawBold({ text, tokens }: Tokens.Strong, linked: Linked) {
  const entry = /^[A-Z][a-z]/.test(text) ? undefined : entryOf(text);
  if (!entry || !linked) return <b>{draw(tokens)}</b>;
  linked.add(entry);
  return (
    <b>
      <Term entry={entry}>{text}</Term>
    </b>
  );
}

function drawOne(token: MarkedToken, linked: Linked): ComponentChildren {
  switch (token.type) {
    case "heading": {
      const Heading = HEADINGS[token.depth - 1] ?? "h3";
      linked?.clear();
      const defined = entryOf(token.text);
      if (defined?.term === token.text) linked?.add(defined); // The glossary does not link an entry to itself.
      return <Heading data-section={anchorOf(token.text)}>{draw(token.tokens)}</Heading>;
    }
    case "paragraph": {
      const look = /^From \[/.test(token.raw) ? "source" : /^\*\*Remember/.test(token.raw) ? "remember" : undefined;
      return <p class={look}>{draw(token.tokens, linked)}</p>;
    }
    case "list": {
      const List = token.ordered ? "ol" : "ul";
      return (
        <List>
          {token.items.map((item, i) => (
            <li key={i}>{draw(item.tokens, linked)}</li>
          ))}
        </List>
      );
    }
    case "table":
      return drawTable(token, linked);
    case "code":
      if (token.lang !== "mermaid") return <Code {...token} />;
      return (
        <figure class="card">
          <Arrows arrows={readMermaid(token.text)} stamps />
        </figure>
      );
    case "link":
      return drawLink(token);
    case "strong":
      return drawBold(token, linked);
    case "em":
      return <em>{draw(token.tokens, linked)}</em>;
    case "codespan":
      return <code>{token.text}</code>;
    case "text":
      if (token.tokens) return draw(token.tokens, linked);
      return linked ? withTerms(token.text, linked) : token.text;
    case "html": // the markers of the generated parts
    case "space":
      return null;
    default:
      return token.raw;
  }
}

const draw = (tokens: Token[], linked?: Linked) => tokens.map((token) => drawOne(token as MarkedToken, linked));

/** Each term of the glossary is a link where a section first uses it, except the term that the text is `about`. */
export function Prose({ text, about }: { text: string; about?: Entry }) {
  return <>{useMemo(() => draw(Lexer.lex(text), new Set(about && [about])), [text, about])}</>;
}

export const Inline = ({ text }: { text: string }) => <>{draw(Lexer.lexInline(text), new Set())}</>;
