// Files in and out of the page.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { Icon } from "./Icon";

export function download(name: string, text: string) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}

export function DropZone({ onFiles, children }: { onFiles(files: File[]): void; children: ComponentChildren }) {
  const over = useSignal(false);
  const hover = (event: DragEvent) => {
    event.preventDefault();
    over.value = event.type === "dragover";
    if (event.type === "drop") onFiles([...(event.dataTransfer?.files ?? [])]);
  };
  return (
    <label class={over.value ? "drop over" : "drop"} onDragOver={hover} onDragLeave={hover} onDrop={hover}>
      <Icon icon="upload" />
      {children}
      <input
        type="file"
        class="unseen"
        onChange={({ currentTarget }) => {
          onFiles([...(currentTarget.files ?? [])]);
          currentTarget.value = ""; // so that the same file can be chosen again
        }}
      />
    </label>
  );
}
