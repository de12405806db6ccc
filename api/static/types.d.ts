// Names that the modules' JSDoc can use without importing. `make lint` writes build/openapi.d.ts from the OpenAPI document.

type Schemas = import("../../build/openapi.js").components["schemas"];

type Me = Schemas["Me"];
type Campaign = Schemas["CampaignView"];
type Listing = Schemas["EncounterEntry"];
type Proposal = Schemas["Proposal"];
type Forecast = Schemas["Forecast"];
type PlannedRoll = Schemas["PlannedRoll"];
type MapLink = ExaltedState["map"]["links"][number];
type Thing = ExaltedState["things"][string];
type Cue = Omit<NonNullable<ExaltedState["cues"]>[string], "when"> & { when: Values };
type Roll = Schemas["Roll"];
type Entry = Schemas["Event"];

/** A command as the pages build it from a schema, in any game. */
type Command = { type: string; actor?: string; actors?: string[]; rolls?: Record<string, Values> } & Values;
type Offer = Omit<Schemas["Exalted3Offer"], "command"> & { command: Command };
type Choice = Schemas["Exalted3Choice"];

/** The table gets only a glimpse of a foe, so whatever else a character has is optional. */
type Exalted = Schemas["Exalted3Glimpse"] & Partial<Schemas["Exalted3CharacterView"]>;
type Aloran = Schemas["SelnaloraGlimpse"] & Partial<Schemas["SelnaloraCharacterView"]>;
type ExaltedState = Omit<Schemas["Exalted3State"], "characters"> & { characters: Record<string, Exalted> };
type AloranState = Omit<Schemas["SelnaloraState"], "characters"> & { characters: Record<string, Aloran> };

/** What both games have is what code outside games/ may read. */
type Character = Pick<Exalted, Exclude<keyof Exalted & keyof Aloran, "offers">> & { offers?: Offer[] };
type ByGame = "ruleset" | "characters" | "offers" | "cues";
type State = Pick<ExaltedState, Exclude<keyof ExaltedState & keyof AloranState, ByGame>> & {
  ruleset: string;
  offers?: Offer[];
  cues?: Record<string, Cue>;
  characters: Record<string, Character>;
};

interface Schema {
  type?: string;
  title?: string;
  description?: string;
  default?: unknown;
  examples?: unknown[];
  enum?: (string | number)[];
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  anyOf?: Schema[];
  $ref?: string;
  $defs?: Record<string, Schema>;
}
type CommandForm = Omit<Schemas["CommandForm"], "schema"> & { schema: Schema };
type Forms = Pick<Schemas["RulesetForms"], "title" | "module" | "events" | "stat_blocks" | "lights" | "heists"> &
  Record<"options" | "traits" | "roll_input", Schema> & { commands: Record<string, CommandForm> };

// biome-ignore lint/suspicious/noExplicitAny: a form's values are whatever its schema says.
type Values = Record<string, any>;
type Query = Record<string, string | string[] | number | boolean | null | undefined>;

type Attributes = Values;
type Child = import("./core/dom.js").Part | string | number | boolean | null | undefined | Child[];
type View = () => Child;
type Typed = Event & { target: HTMLInputElement };

type Live = import("./core/connection/live.js").Live;
type Table = import("./core/table.js").Table;
type Game = typeof import("./games/game.js").PLAIN;

/** What every page is given. */
interface App {
  me: Me;
  rulesets: Record<string, Forms>;
  games: Record<string, Game>;
  /** Aborted when the page is left. */
  signal: AbortSignal;
  /** Loads the page again, and keeps showing it meanwhile. */
  reload(): Promise<void>;
  /** Replaces the page with what went wrong. */
  fail(problem: import("./core/connection/server.js").Problem): void;
}

/** What a campaign's tabs are given. */
interface CampaignContext {
  campaign: Campaign;
  path: string;
  encounters: Listing[];
}
