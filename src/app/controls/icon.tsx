const PATHS = {
  logo: "M1.5 13h2.2L5 3c1 7 4 10 9.5 10",
  file: "M4 1.5h5l3.5 3.5v9.5h-8.5zM9 1.5v3.5h3.5",
  folder: "M1.5 3h4.5l1.5 2h7v8h-13z",
  save: "M8 2v8M4.5 7l3.5 3.5 3.5-3.5M2.5 13.5h11",
  drop: "M8 2v7.5M5 6.5l3 3 3-3M2 9.5v4h12v-4",
  undo: "M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 010 7H6",
  redo: "M10.5 3l3 3-3 3M13.5 6h-7a3.5 3.5 0 000 7H10",
  close: "M4 4l8 8M12 4l-8 8",
  sun: "M8 5.2a2.8 2.8 0 100 5.6 2.8 2.8 0 000-5.6M8 1v1.5M8 13.5V15M1 8h1.5M13.5 8H15M3 3l1.1 1.1M11.9 11.9 13 13M3 13l1.1-1.1M11.9 4.1 13 3",
  moon: "M13.5 9.5a5.8 5.8 0 11-7-7 5 5 0 007 7",
  point: "M8 1.5v4.5M8 10v4.5M1.5 8H6M10 8h4.5",
  rectangle: "M2.5 3.5h11v9h-11z",
  oval: "M8 3.5a6 4.5 0 100 9 6 4.5 0 000-9",
  polygon: "M3 5c1-4 5-1 8-2s3.5 4 1.5 6-1 5-5 4S2 9 3 5",
  fit: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  vessels:
    "M1.5 8c4 0 4-1 6-3s4-2.5 7-2.5M5 7.3c2 2.7 4 3.2 9.5 3.2M9 4c1 2 3 2.5 5.5 2.5M8.5 9.8c0 2 1 3.5 3 4.2",
  course: "M1.5 4.5H4c2.5 0 2 7 4.5 7s2.5-7 6-7M1.5 14h13",
  discs:
    "M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13M5.5 5a1.3 1.3 0 100 2.6 1.3 1.3 0 000-2.6M10.5 5a1.3 1.3 0 100 2.6 1.3 1.3 0 000-2.6M8 9.5a1.3 1.3 0 100 2.6 1.3 1.3 0 000-2.6",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function IconButton(props: {
  icon: IconName;
  label: string;
  isPressed?: boolean;
  isDisabled?: boolean;
  onClick: () => void;
}) {
  const { icon, label, isPressed, isDisabled, onClick } = props;
  return (
    <button
      class="quiet square"
      aria-label={label}
      title={label}
      aria-pressed={isPressed}
      disabled={isDisabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
