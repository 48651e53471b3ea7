// Form controls, each bound to a signal.
import type { ComponentChildren } from "preact";
import { notify } from "../state/notice";
import { IconButton } from "./Icon";

/** A signal, or anything else that can be read and set like one. */
interface Bound<T> {
  value: T;
}

interface FieldProps {
  label: string;
  value: Bound<string>;
  /** Keep the label for screen readers only. */
  bare?: boolean;
}

/** An option is its own text, or a value with a text. */
export function Select({
  label,
  value,
  bare,
  options,
}: FieldProps & { options: readonly (string | [string, string])[] }) {
  return (
    <label class="field">
      {!bare && <span>{label}</span>}
      <select
        aria-label={label}
        value={value.value}
        onChange={(event) => {
          value.value = event.currentTarget.value;
        }}
      >
        {options.map((option) => {
          const [key, text] = typeof option === "string" ? [option, option] : option;
          return (
            <option key={key} value={key}>
              {text}
            </option>
          );
        })}
      </select>
    </label>
  );
}

export function Input({
  label,
  value,
  bare,
  ...rest
}: FieldProps & { placeholder?: string; pattern?: string; required?: boolean }) {
  return (
    <label class="field">
      {!bare && <span>{label}</span>}
      <input
        aria-label={label}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        value={value.value}
        onInput={(event) => {
          value.value = event.currentTarget.value;
        }}
        {...rest}
      />
    </label>
  );
}

export function Checkbox({ label, value }: { label: string; value: Bound<boolean> }) {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        aria-label={label}
        checked={value.value}
        onChange={(event) => {
          value.value = event.currentTarget.checked;
        }}
      />
      {label}
    </label>
  );
}

export function Form({
  onSubmit,
  look = "row",
  children,
}: {
  onSubmit(): void;
  look?: string;
  children: ComponentChildren;
}) {
  return (
    <form
      class={look}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

/** Ignores a double click's second click, which would land on whatever the first has put in its place. */
export const once = (act: () => void) => (event: MouseEvent) => {
  if (event.detail <= 1) act();
};

export function Button(props: {
  onClick(event: MouseEvent): void;
  class?: string;
  disabled?: boolean;
  title?: string;
  children: ComponentChildren;
}) {
  return <button type="button" {...props} />;
}

export function Copyable({ label, text }: { label: string; text: string }) {
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      notify(`${label} copied.`);
    } catch {
      notify("The browser keeps the page from the clipboard. Select the text and copy it.");
    }
  };
  return (
    <div class="row tight">
      <label class="field">
        <span>{label}</span>
        <input
          class="mono"
          aria-label={label}
          readOnly
          value={text}
          onFocus={(event) => event.currentTarget.select()}
        />
      </label>
      <IconButton icon="copy" label={`Copy ${label}`} onClick={copy} />
    </div>
  );
}
