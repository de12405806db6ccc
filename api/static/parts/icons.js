// Small pictures, drawn in the colour of the text around them.
import { h } from "../core/dom.js";

const ICONS = {
  lock: "M6 11H18V20H6ZM8.5 11V8a3.5 3.5 0 0 1 7 0V11",
  eye: "M2 12Q12 1 22 12Q12 23 2 12M9.5 12a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0",
  closedEye: "M2 9Q12 19 22 9M5.5 12L3.5 15.5M9.7 14L9 18M14.3 14L15 18M18.5 12L20.5 15.5",
  key: "M3 12a4 4 0 1 0 8 0a4 4 0 1 0-8 0M11 12H21V16M17 12V15",
  quiet: "M3 9H7L12 5V19L7 15H3ZM16 9.5L21 14.5M21 9.5L16 14.5",
  sound: "M3 9H7L12 5V19L7 15H3ZM15.5 9Q17.5 12 15.5 15M18.5 6Q23 12 18.5 18",
  bell: "M4 17Q6.5 14.5 6.5 9.5a5.5 5.5 0 0 1 11 0Q17.5 14.5 20 17ZM10 20.5H14",
  search: "M4 10a6 6 0 1 0 12 0a6 6 0 1 0-12 0M14.5 14.5L21 21",
  sun: "M8 12a4 4 0 1 0 8 0a4 4 0 1 0-8 0M12 2V5M12 19V22M2 12H5M19 12H22M5 5L7 7M17 17L19 19M5 19L7 17M17 7L19 5",
  moon: "M19.5 14.5A8 8 0 1 1 9.5 4.5A7 7 0 0 0 19.5 14.5",
  flag: "M6 21V4H18L15 8.5L18 13H6",
  shield: "M12 3L20 6Q20 17 12 21Q4 17 4 6Z",
  loop: "M19 9A7.5 7.5 0 1 0 19.5 14M20 3.5V9H14.5",
  play: "M8 5L19 12L8 19Z",
  hourglass: "M6 3H18M6 21H18M7.5 3Q7.5 9 12 12Q16.5 15 16.5 21M16.5 3Q16.5 9 12 12Q7.5 15 7.5 21",
  pen: "M4 20L5 15L16 4L20 8L9 19ZM14 6L18 10",
  grip: "M12 3V21M3 12H21M9 6L12 3L15 6M9 18L12 21L15 18M6 9L3 12L6 15M18 9L21 12L18 15",
  closer: "M12 5V19M5 12H19",
  further: "M5 12H19",
  whole: "M4 9V4H9M15 4H20V9M20 15V20H15M9 20H4V15",
  cross: "M6 6L18 18M18 6L6 18",
  spark: "M12 3Q13 11 21 12Q13 13 12 21Q11 13 3 12Q11 11 12 3",
  undo: "M9 5L4 10L9 15M4 10H14a5 5 0 0 1 0 10H11",
  redo: "M15 5L20 10L15 15M20 10H10a5 5 0 0 0 0 10H13",
  person: "M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4.5 21Q5 15 12 15Q19 15 19.5 21",
  notes: "M5 3H19V21H5ZM9 8H15M9 12H15M9 16H12",
  erase: "M9 5H21V19H9L3 12ZM12 9.5L17 14.5M17 9.5L12 14.5",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  h(`svg.icon.icon-${name}`, { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICONS[name] }));
