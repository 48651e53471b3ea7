// The course as the server sends it: the pages of docs/lessons, and the runs of their scenes.
import { fromJson, type JsonObject } from "@bufbuild/protobuf";
import { type Message, MessageSchema } from "../gen/boardd/v1/trace_pb";

export interface Scene {
  name: string;
  lesson: number;
  title: string;
  safeguard?: string;
  game?: JsonObject;
  fault?: JsonObject;
  commands?: string[];
}

export interface Course {
  pages: Record<string, string>;
  scenes: Scene[];
}

export interface Step {
  action: "call" | "deliver" | "delay" | "deadline";
  note?: string;
  method?: string;
  request?: JsonObject;
  message?: Message;
  seen?: Message[];
  held?: Message[];
  stuck?: string[];
  placement: string;
}

export interface Run extends Scene {
  broken: boolean;
  damaged: boolean;
  verdict: string;
  steps: Step[] | null;
}

function revive(key: string, value: JsonObject & JsonObject[]) {
  if (key === "message") return fromJson(MessageSchema, value);
  return key === "seen" || key === "held" ? value.map((message) => fromJson(MessageSchema, message)) : value;
}

async function get<T>(path: string): Promise<T> {
  const response = await fetch(`lessons/${path}`).catch(() => {
    throw new Error("the server cannot be reached");
  });
  const text = await response.text();
  if (!response.ok) throw new Error(text.trim());
  return JSON.parse(text, revive);
}

export const fetchCourse = () => get<Course>("course");
export const fetchRun = (scene: string, broken: boolean) => get<Run>(`scenes/${scene}${broken ? "/broken" : ""}`);
export const playTicTacToe = (commands: readonly string[]) =>
  get<Run>(`tictactoe?${new URLSearchParams(commands.map((command) => ["say", command]))}`);
