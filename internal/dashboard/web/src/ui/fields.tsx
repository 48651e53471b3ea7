// Form controls, each bound to a signal.
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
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
}: FieldProps & { placeholder?: string; pattern?: string; title?: string; required?: boolean }) {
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

export function TextArea({ label, value }: FieldProps) {
  return (
    <label class="field">
      <span>{label}</span>
      <textarea
        aria-label={label}
        rows={3}
        value={value.value}
        onInput={(event) => {
          value.value = event.currentTarget.value;
        }}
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
  /** Until its promise settles, the form cannot be sent again. */
  onSubmit(): unknown;
  look?: string;
  children: ComponentChildren;
}) {
  const sending = useRef(false);
  return (
    <form
      class={look}
      onSubmit={async (event) => {
        event.preventDefault();
        if (sending.current) return;
        sending.current = true;
        try {
          await onSubmit();
        } finally {
          sending.current = false;
        }
      }}
    >
      {children}
    </form>
  );
}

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
