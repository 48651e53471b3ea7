// Line icons in a box of 24 by 24.
const PATHS = {
  back: "M15 6l-6 6 6 6",
  forward: "M9 6l6 6-6 6",
  first: "M17 6l-6 6 6 6M7 6v12",
  last: "M7 6l6 6-6 6M17 6v12",
  play: "M8 5.5v13l10-6.5z",
  pause: "M9 6v12M15 6v12",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  flip: "M8 20V4L4 8M16 4v16l4-4",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  close: "M6 6l12 12M18 6L6 18",
  key: "M11 13l9-9M17 7l3 3M12 16a4 4 0 1 1-8 0 4 4 0 0 1 8 0",
  theme: "M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10",
  upload: "M12 16V4M7 9l5-5 5 5M4 16v4h16v-4",
};

type Name = keyof typeof PATHS;

export function Icon({ icon }: { icon: Name }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[icon]} />
    </svg>
  );
}

export function IconButton({
  icon,
  label,
  ...rest
}: {
  icon: Name;
  label: string;
  disabled?: boolean;
  onClick(): void;
}) {
  return (
    <button type="button" class="square" aria-label={label} title={label} {...rest}>
      <Icon icon={icon} />
    </button>
  );
}
