// Draws Markdown as elements. None of it is ever handed to the browser as HTML.
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { Arrows } from "../panels/Diagram";
import { addressOf, highlight, readMermaid } from "./text";

const HEADINGS = ["h1", "h2", "h3"] as const;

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

function Table({ header, rows }: Tokens.Table) {
  const cells = (Cell: "th" | "td", row: Tokens.TableCell[]) =>
    row.map((cell, i) => <Cell key={i}>{draw(cell.tokens)}</Cell>);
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

function drawOne(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "heading": {
      const Heading = HEADINGS[token.depth - 1] ?? "h3";
      return <Heading>{draw(token.tokens)}</Heading>;
    }
    case "paragraph": {
      const look = /^From \[/.test(token.raw) ? "source" : /^\*\*Remember/.test(token.raw) ? "remember" : undefined;
      return <p class={look}>{draw(token.tokens)}</p>;
    }
    case "list": {
      const List = token.ordered ? "ol" : "ul";
      return (
        <List>
          {token.items.map((item, i) => (
            <li key={i}>{draw(item.tokens)}</li>
          ))}
        </List>
      );
    }
    case "table":
      return <Table {...token} />;
    case "code":
      if (token.lang !== "mermaid") return <Code {...token} />;
      return (
        <figure class="card">
          <Arrows arrows={readMermaid(token.text)} stamps />
        </figure>
      );
    case "link": {
      const address = addressOf(token.href);
      if (address) return <a href={address}>{draw(token.tokens)}</a>;
      const path = new URL(token.href, "file:///docs/lessons/").pathname.slice(1);
      if (token.text === path) return <code>{path}</code>;
      return (
        <>
          {draw(token.tokens)} (<code>{path}</code>)
        </>
      );
    }
    case "strong":
      return <b>{draw(token.tokens)}</b>;
    case "em":
      return <em>{draw(token.tokens)}</em>;
    case "codespan":
      return <code>{token.text}</code>;
    case "text":
      return token.tokens ? draw(token.tokens) : token.text;
    case "html": // the markers of the generated parts
    case "space":
      return null;
    default:
      return token.raw;
  }
}

const draw = (tokens: Token[]) => tokens.map((token) => drawOne(token as MarkedToken));

export function Prose({ text }: { text: string }) {
  return <>{useMemo(() => draw(Lexer.lex(text)), [text])}</>;
}

export const Inline = ({ text }: { text: string }) => <>{draw(Lexer.lexInline(text))}</>;
