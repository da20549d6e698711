export const LAYOUTS = ["folders", "prefix", "files"] as const;

/** What names the person: each subfolder, the start of each file's name, or the whole of it. */
export type Layout = (typeof LAYOUTS)[number];

/** Why labels cannot be guessed. `choices` gives what each layout that would settle it means here. */
export interface Doubt {
  doubt: string;
  choices: Partial<Record<Layout, string>>;
}
