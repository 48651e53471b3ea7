import { Prose } from "../lessons/Prose";

/** Some lines of Go. The fence is of tildes, since Go has backquotes of its own. */
export const Code = ({ text }: { text: string }) => <Prose text={`~~~go\n${text.trimEnd()}\n~~~`} />;
